from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from bots.kinds import KINDS
from bots.kinds.answers import VERDICTS
from bots.kinds.house import House
from bots.workshop.models.bot import MOST_MATCHES_AT_ONCE
from bots.workshop.models.log import Call
from games.accounts.models import NAME_LENGTH
from games.play.api.documents import ObservationSerializer
from games.play.api.fields import LEAST_SECONDS_PER_MOVE, HandleField, SecondsField
from games.play.api.serializers import TermsSerializer
from games.play.models.seat import Fault
from games.play.services.matches import MOST_BOT_SECONDS_PER_MOVE
from games.web.outbound.addresses import URL_LENGTH
from games.web.rest.serializers import Document

MOST_PRACTICE_MATCHES = 30
_SKIP_FORCED = "A webhook is not called when it has only one legal choice. The server makes that move."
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


class CheckSerializer(Document):
    id = serializers.IntegerField(read_only=True)
    bot_version = serializers.IntegerField(read_only=True)
    passed = serializers.BooleanField(
        read_only=True,
        allow_null=True,
        help_text="Under the standard rules, or those of an event that the bot entered.",
    )
    findings = FindingSerializer(many=True, read_only=True)
    created_at = serializers.DateTimeField(read_only=True)
    seconds_per_move = serializers.FloatField(
        read_only=True, allow_null=True, help_text="The clock that it was held to."
    )
    warnings = serializers.ListField(
        child=serializers.CharField(),
        read_only=True,
        help_text="If it passed: the decisions that it got wrong, and the events entered that ask for them.",
    )


def _text_or_null(help_text: str) -> serializers.CharField:
    return serializers.CharField(read_only=True, allow_null=True, help_text=help_text)


class BotSerializer(Document):
    handle = serializers.CharField(read_only=True)
    player_id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(read_only=True)
    owner = serializers.CharField(read_only=True, allow_null=True)
    kind = serializers.ChoiceField(list(KINDS), read_only=True)
    description = serializers.CharField(read_only=True)
    version = serializers.IntegerField(read_only=True, allow_null=True)
    url = _text_or_null("Only its owner sees it.")
    max_matches = serializers.IntegerField(read_only=True, help_text="How many matches it plays at once.")
    skip_forced = serializers.BooleanField(read_only=True, help_text=_SKIP_FORCED)
    status = serializers.ChoiceField(["active", "suspended", "retired"], read_only=True)
    reason = _text_or_null(
        "Why it cannot play: a house bot's missing extra, or, for its owner, the suspension."
    )
    hash = _text_or_null(_HASH)
    on_ladder = serializers.BooleanField(read_only=True, help_text="It is switched on for the ladder.")


class RegisteredBotSerializer(BotSerializer):
    token = serializers.CharField(read_only=True, help_text="Shown this once. A polling bot plays with it.")
    signing_secret = serializers.CharField(
        read_only=True, help_text="Shown this once. It signs webhook calls."
    )
    check = CheckSerializer(read_only=True, allow_null=True, help_text="An upload is checked at once.")


class LadderChoiceSerializer(Document):
    on_ladder = serializers.BooleanField(
        required=False,
        allow_null=True,
        help_text="Whether the site plays it on the ladder. Null, the default, means yes for an upload, "
        "unless it or its owner's club has an open members-only or hidden contest; otherwise no.",
    )


class BotDetailsSerializer(LadderChoiceSerializer):
    name = serializers.CharField(max_length=NAME_LENGTH, required=False)
    description = serializers.CharField(max_length=500, required=False, allow_blank=True)
    max_matches = serializers.IntegerField(
        min_value=1, max_value=MOST_MATCHES_AT_ONCE, required=False, help_text="How many it plays at once."
    )
    skip_forced = serializers.BooleanField(required=False, help_text=_SKIP_FORCED)


class BotChangeSerializer(BotDetailsSerializer):
    version = serializers.IntegerField(
        min_value=1, max_value=10**9, required=False, help_text="Go back to this earlier version."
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


class NewBotSerializer(BotDetailsSerializer, NewVersionSerializer):
    name = serializers.CharField(max_length=NAME_LENGTH, help_text="Its handle too, or made into one.")


class VersionSerializer(Document):
    number = serializers.IntegerField(read_only=True)
    label = serializers.CharField(read_only=True)  # type: ignore[assignment]
    kind = serializers.ChoiceField([name for name in KINDS if name != House.name], read_only=True)
    url = _text_or_null("Only the bot's owner sees it.")
    created_at = serializers.DateTimeField(read_only=True)
    hash = _text_or_null(_HASH)
    format = _text_or_null("The type of an uploaded file: `py`, `js`, `zip` or `wasm`.")
    check = CheckSerializer(
        read_only=True, allow_null=True, help_text="Its latest check. Only the bot's owner sees it."
    )


class NewCheckSerializer(Document):
    version = serializers.IntegerField(
        min_value=1,
        max_value=10**9,
        required=False,
        help_text="By default the latest, even if it does not play.",
    )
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
        return call.observation


class FaultSerializer(serializers.ModelSerializer[Fault]):
    match = serializers.UUIDField(read_only=True)
    round = serializers.IntegerField(read_only=True)
    bot_version = serializers.IntegerField(read_only=True)

    class Meta:
        model = Fault
        fields = read_only_fields = (
            *("id", "created_at", "bot_version", "match", "match_version"),
            *("round", "cause", "detail"),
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
        help_text="House bots, your own, or any uploaded bot on the ladder.",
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
