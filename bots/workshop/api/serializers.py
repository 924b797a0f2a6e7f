import json
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from bots.house.choosing import HOUSE_PLAYERS
from bots.kinds import KINDS
from bots.kinds.answers import VERDICTS
from bots.kinds.house import House
from bots.workshop.models.bot import MOST_MATCHES_AT_ONCE, Bot, Version
from bots.workshop.models.bundle import Bundle
from bots.workshop.models.log import Call, Check
from bots.workshop.queries import readiness
from games.accounts.authentication import viewer
from games.accounts.models import NAME_LENGTH
from games.play.access import match_access
from games.play.api.documents import ObservationSerializer, cards
from games.play.api.fields import LEAST_SECONDS_PER_MOVE, HandleField, SecondsField
from games.play.api.serializers import TermsSerializer
from games.play.models.seat import Fault
from games.play.services.matches import MOST_BOT_SECONDS_PER_MOVE
from games.web.outbound.addresses import URL_LENGTH
from games.web.rest.serializers import Document

MOST_PRACTICE_MATCHES = 30
_HASH = "The SHA-256 of an uploaded file. It is as private as the code."


class FindingSerializer(Document):
    decision = serializers.CharField(
        help_text="A decision type, `wake`, `poll` for a polling bot, or `load` for an upload."
    )
    verdict = serializers.ChoiceField(VERDICTS)
    detail = serializers.CharField()
    elapsed_ms = serializers.IntegerField(allow_null=True)
    output = serializers.CharField(required=False, help_text="What an uploaded bot printed.")
    traceback = serializers.CharField(required=False)


class CheckSerializer(serializers.ModelSerializer[Check]):
    bot_version = serializers.IntegerField(source="version.number", read_only=True)
    findings = FindingSerializer(many=True, read_only=True)
    warnings = serializers.SerializerMethodField(
        help_text="If it passed: the decisions that it got wrong, and the events entered that ask for them."
    )

    class Meta:
        model = Check
        fields = read_only_fields = (
            "id",
            "bot_version",
            "passed",
            "findings",
            "created_at",
            "seconds_per_move",
            "warnings",
        )

    def get_warnings(self, check: Check) -> list[str]:
        return readiness.check_warnings(check)


def _is_owner(context: Any, bot: Bot) -> bool:
    player = viewer(context["request"])
    return player is not None and player.pk == bot.player.owner_id


def _latest_check(context: Any, version: Version | None) -> Any:
    check = version.checks.first() if version and _is_owner(context, version.bot) else None
    return CheckSerializer(check).data if check else None


def _readable_bundle(context: Any, version: Version | None) -> str | None:
    """A hash would tell others that a bot is a file they know, so it is as private as the code."""
    if version is None or version.bundle_id is None:
        return None
    access = match_access(viewer(context["request"]))
    return version.bundle_id if access.may_read_code(version.bot.player, version.number) else None


class BotSerializer(serializers.ModelSerializer[Bot]):
    handle = serializers.CharField(source="player.handle", read_only=True)
    name = serializers.CharField(source="player.name", read_only=True)
    owner = serializers.CharField(source="player.owner.handle", read_only=True, allow_null=True)
    kind = serializers.ChoiceField(list(KINDS), read_only=True)
    status = serializers.ChoiceField(["active", "suspended", "retired"], read_only=True)
    version = serializers.IntegerField(source="current.number", read_only=True, allow_null=True)
    url = serializers.SerializerMethodField(help_text="Only its owner sees it.")
    reason = serializers.SerializerMethodField(
        help_text="Why it cannot play: a house bot's missing extra, or, for its owner, the suspension."
    )

    hash = serializers.SerializerMethodField(help_text=_HASH)

    class Meta:
        model = Bot
        fields = read_only_fields = (
            *("handle", "player_id", "name", "owner", "kind", "description"),
            *("version", "url", "max_matches", "status", "reason", "hash"),
        )

    def get_url(self, bot: Bot) -> str | None:
        return (bot.current.url or None) if bot.current and _is_owner(self.context, bot) else None

    def get_hash(self, bot: Bot) -> str | None:
        return bot.current.bundle_id if bot.current and _is_owner(self.context, bot) else None

    def get_reason(self, bot: Bot) -> str | None:
        if bot.kind == House.name:
            return HOUSE_PLAYERS[str(bot.player.handle)].unavailable()
        return (bot.suspension or None) if _is_owner(self.context, bot) else None


class RegisteredBotSerializer(BotSerializer):
    token = serializers.SerializerMethodField(help_text="Shown this once. A polling bot plays with it.")
    signing_secret = serializers.CharField(
        read_only=True, help_text="Shown this once. It signs webhook calls."
    )
    check = serializers.SerializerMethodField(help_text="An upload's, which starts at once.")

    class Meta:
        model = Bot
        fields = read_only_fields = (*BotSerializer.Meta.fields, "token", "signing_secret", "check")

    @extend_schema_field(CheckSerializer(allow_null=True))
    def get_check(self, bot: Bot) -> Any:
        return _latest_check(self.context, bot.current)

    def get_token(self, bot: Bot) -> str:
        return str(self.context["token"])


class BotChangeSerializer(Document):
    name = serializers.CharField(max_length=NAME_LENGTH, required=False)
    description = serializers.CharField(max_length=500, required=False, allow_blank=True)
    max_matches = serializers.IntegerField(
        min_value=1, max_value=MOST_MATCHES_AT_ONCE, required=False, help_text="How many it plays at once."
    )


class NewVersionSerializer(Document):
    url = serializers.CharField(
        max_length=URL_LENGTH,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Empty or null makes a polling bot. Left out, the current version's URL or file is kept.",
    )
    label = serializers.CharField(max_length=100, required=False, allow_blank=True)  # type: ignore[assignment]

    def validate_url(self, url: str | None) -> str:
        return url or ""


class NewBotSerializer(BotChangeSerializer, NewVersionSerializer):
    name = serializers.CharField(max_length=NAME_LENGTH, help_text="Its handle too, or made into one.")


class VersionSerializer(serializers.ModelSerializer[Version]):
    kind = serializers.ChoiceField([name for name in KINDS if name != House.name], read_only=True)
    url = serializers.SerializerMethodField(help_text="Only the bot's owner sees it.")
    hash = serializers.SerializerMethodField(help_text=_HASH)
    format = serializers.SerializerMethodField(help_text="Of an uploaded file: `py`, `zip` or `wasm`.")
    check = serializers.SerializerMethodField(help_text="Its latest. Only the bot's owner sees it.")

    class Meta:
        model = Version
        fields = read_only_fields = (
            "number",
            "label",
            "kind",
            "url",
            "created_at",
            "hash",
            "format",
            "check",
        )

    def get_hash(self, version: Version) -> str | None:
        return _readable_bundle(self.context, version)

    def get_format(self, version: Version) -> str | None:
        return Bundle.objects.only("format").get(pk=version.bundle_id).format if version.bundle_id else None

    @extend_schema_field(CheckSerializer(allow_null=True))
    def get_check(self, version: Version) -> Any:
        return _latest_check(self.context, version)

    def get_url(self, version: Version) -> str | None:
        return (version.url or None) if _is_owner(self.context, version.bot) else None


class NewCheckSerializer(Document):
    seconds_per_move = SecondsField(
        min_value=LEAST_SECONDS_PER_MOVE,
        max_value=MOST_BOT_SECONDS_PER_MOVE,
        allow_null=True,
        default=None,
        help_text="Null is the clock of its last ranked match, or else an arena's usual 2 seconds.",
    )


class OutcomeSerializer(Document):
    reply = serializers.CharField()
    status = serializers.IntegerField(allow_null=True)
    elapsed_ms = serializers.IntegerField()
    verdict = serializers.ChoiceField(VERDICTS)
    detail = serializers.CharField()
    note = serializers.CharField()
    output = serializers.CharField()
    traceback = serializers.CharField()


class CallSerializer(serializers.ModelSerializer[Call]):
    bot_version = serializers.IntegerField(source="version.number", read_only=True)
    verdict = serializers.ChoiceField(VERDICTS, read_only=True)
    request = serializers.SerializerMethodField()

    class Meta:
        model = Call
        fields = read_only_fields = (
            *("id", "created_at", "bot_version", "match", "match_version", "decision"),
            *("verdict", "detail", "status", "elapsed_ms", "note", "reply", "request", "output", "traceback"),
        )

    @extend_schema_field(ObservationSerializer(allow_null=True))
    def get_request(self, call: Call) -> Any:
        return json.loads(call.request) if call.request else None


class FaultSerializer(serializers.ModelSerializer[Fault]):
    match = serializers.UUIDField(source="seat.match_id", read_only=True)
    round = serializers.IntegerField(source="round_number", read_only=True)
    bot_version = serializers.IntegerField(source="seat.pin.version.number", read_only=True)

    class Meta:
        model = Fault
        fields = read_only_fields = (
            "id",
            "created_at",
            "bot_version",
            "match",
            "match_version",
            "round",
            "cause",
            "detail",
        )


class TimingsSerializer(Document):
    calls = serializers.IntegerField()
    median_ms = serializers.IntegerField(allow_null=True)
    p95_ms = serializers.IntegerField(allow_null=True)
    max_ms = serializers.IntegerField(allow_null=True)


class PracticeSerializer(TermsSerializer):
    seconds_per_move = SecondsField(
        min_value=LEAST_SECONDS_PER_MOVE,
        allow_null=True,
        default=None,
        help_text="Null is an arena's usual clock: 2 seconds, with a bank of 10.",
    )
    opponents = serializers.ListField(
        child=serializers.CharField(max_length=NAME_LENGTH),
        min_length=2,
        max_length=2,
        default=["house-heuristic", "house-heuristic"],
        help_text="House bots or your own.",
    )
    matches = serializers.IntegerField(min_value=1, max_value=MOST_PRACTICE_MATCHES, default=1)

    def validate_opponents(self, handles: list[str]) -> list[Any]:
        return [HandleField().to_internal_value(handle) for handle in handles]


class MatchIdsSerializer(Document):
    matches = serializers.ListField(child=serializers.UUIDField())


class BotTokenSerializer(Document):
    token = serializers.CharField()


class SigningSecretSerializer(Document):
    signing_secret = serializers.CharField()


class ValueSerializer(Document):
    choice = cards()
    worth = serializers.FloatField(
        help_text="The expected score for the round, signed so that more is better."
    )


class HintSerializer(Document):
    version = serializers.IntegerField()
    choice = cards()
    adviser = serializers.CharField(help_text="The house bot whose choice this is.")
    values = ValueSerializer(
        many=True, help_text="As a review gives them, highest first. Empty if the move is forced or unjudged."
    )
