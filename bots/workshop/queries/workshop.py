"""What a bot's workshop page shows its owner about the bot itself."""

from dataclasses import dataclass
from importlib.util import decode_source

from bots.sandbox import bundles
from bots.workshop.models.bot import Bot, Version
from bots.workshop.models.bundle import Bundle
from bots.workshop.queries import bots, logs
from bots.workshop.queries.readiness import usual_clock
from games.accounts.models import Player
from games.play.models.seat import Fault

RECENT = 8
_EDITABLE_BYTES = 200 * 1024


@dataclass(frozen=True)
class Workshop:
    bot: bots.BotDetails
    versions: list[bots.VersionDetails]
    newest: bots.VersionDetails
    check: bots.CheckDetails | None
    """The latest check of the version that plays or of the newest one."""
    usual_clock: float
    timings: logs.Timings
    faults: list[Fault]
    house_bots: list[str]
    own_others: list[str]
    """The handles of the owner's other bots that it can practise against."""
    source: str | None


def get_workshop(viewer: Player | None, bot: Bot) -> Workshop:
    """Return the bot's workshop. Anyone but its owner is refused."""
    checks = bots.list_checks(viewer, bot)[:RECENT]
    details, versions = bots.describe_bot(viewer, bot), list(bot.versions.all()[:RECENT])
    shown = (details.version, versions[0].number)
    described = bots.describe_versions(viewer, versions)
    return Workshop(
        bot=details,
        versions=described,
        newest=described[0],
        check=next((bots.describe_check(check) for check in checks if check.version.number in shown), None),
        usual_clock=usual_clock(bot),
        timings=logs.timings(viewer, bot),
        faults=list(logs.list_faults(viewer, bot)[:RECENT]),
        house_bots=bots.house_bots(),
        own_others=[
            other.handle
            for other in bots.own_bots(viewer)
            if other.status != "retired" and other.player_id != bot.pk
        ],
        source=_editable_source(versions[0]),
    )


def _editable_source(version: Version) -> str | None:
    """Return the version's code, if it is a single Python file that the page's editor can hold."""
    file = Bundle.objects.filter(versions=version, format=bundles.PYTHON, size__lte=_EDITABLE_BYTES).first()
    try:
        return decode_source(file.load().content) if file else None
    except (SyntaxError, UnicodeError, LookupError):
        return None
