"""What the turn loop, the checks and the queues need of any kind of bot."""

import json
import random
import uuid
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NotRequired, Self, TypedDict, TypeVar

from bots.kinds.answers import NOTE_LENGTH, OK, storable, verdict_on_refused
from bots.kinds.asked import ALWAYS_ASKED
from bots.kinds.positions import sample_positions
from games.rules.decisions import DECISION_TYPES, Decision, check_choice
from games.rules.errors import ChoiceError
from games.rules.game import Game
from games.rules.observation import Observation
from games.web.outbound.addresses import Network
from games.web.outbound.client import Caller

if TYPE_CHECKING:
    from bots.workshop.models.bot import Version

T = TypeVar("T")

_NO_POINT_GOING_ON = ("timeout", "unreachable", "blocked")


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What came of asking a bot, whatever its kind."""

    verdict: str = OK
    detail: str = ""
    choice: list[str] | None = None
    note: str = ""
    elapsed_ms: int = 0
    request: str = ""
    """What the bot was sent, for its log."""
    text: str = ""
    """What it said, for its log."""
    status: int | None = None
    """A number that came with that, such as an HTTP status."""
    output: str = ""
    """What an uploaded bot printed meanwhile."""
    traceback: str = ""


@dataclass(frozen=True)
class AnsweredCall:
    """One call to a bot in a match, with its answer, before it is logged."""

    seat: int
    version: int
    decision_type: str | None
    """None for a wake-up call."""
    answer: Answer


class Finding(TypedDict):
    """One line of a check."""

    decision: str
    verdict: str
    detail: str
    elapsed_ms: int | None
    output: NotRequired[str]
    traceback: NotRequired[str]


class Host:
    """Whoever runs a table: it stores the moves, waits for bots and lends them processes.

    This base class stores nothing, waits by blocking, and computes in the calling process.
    """

    async def save(self, within_seconds: float) -> None:
        """Store the moves so far. It may wait this long for other tables to share the commit."""

    async def wait(self, future: Future[T]) -> T:
        return future.result()

    async def think(self, function: Callable[..., T], *args: Any) -> T:
        """Run a function that needs much processor time."""
        return function(*args)

    async def think_in_sandbox(self, function: Callable[..., T], *args: Any) -> T:
        """Like `think`, but in the same process each time if possible, since uploaded bots stay loaded."""
        return function(*args)

    def earlier_moves(self) -> list[Mapping[str, Any]]:
        """Those of the rounds before the one at which the table's game was resumed."""
        return []


@dataclass(frozen=True)
class MatchInPlay:
    """For a kind that must be able to give a bot its earlier turns again. No bot sees it."""

    id: str
    seed: str
    game: Game


async def _do_nothing() -> None:
    pass


@dataclass
class Context:
    """What a bot may use to reach its answer."""

    host: Host
    caller: Callable[[], Caller]
    rng: random.Random = field(default_factory=random.Random)
    before_waiting: Callable[[], Awaitable[None]] = _do_nothing
    """Call it once slow work is under way, so that the table can save meanwhile."""
    match: MatchInPlay | None = None


class Kind:
    """A subclass is a kind of bot, and an instance is one bot of that kind, ready to play."""

    name: ClassVar[str]
    """As stored on a version, and shown by the API."""
    driven: ClassVar[bool] = True
    """A worker asks it for its moves. Otherwise they come through the API."""
    timed: ClassVar[bool] = True
    """It has a clock and a log, and can fault."""
    remote: ClassVar[bool] = True
    """Which queue serves its matches: one with a thread for each waiting table, or else one that computes."""
    sleeps: ClassVar[bool] = False
    """It gets a wake-up call before a match."""
    metered: ClassVar[bool] = False
    """Its clock counts the work that it does, out of the match's `think_ms`, and not the time that passes."""

    @classmethod
    def accepts(cls, url: str) -> bool:
        """Whether a new version with this URL is of this kind."""
        return False

    @classmethod
    def validate(cls, url: str, networks: Iterable[Network]) -> None:
        """Raise ValueError, in words for the author, for a version that could never play."""

    @classmethod
    def of(cls, version: "Version") -> Self:
        return cls()

    async def ask(self, observation: Observation, seconds: float, context: Context) -> Answer:
        """Its answer within `seconds`. A failure is a verdict, never an exception."""
        raise NotImplementedError

    def wake(
        self, observation: Observation, seconds: float, context: Context
    ) -> Callable[[], Awaitable[Answer]]:
        """Start waking it, and return the function that waits for the outcome. See `sleeps`."""
        raise NotImplementedError

    async def check(self, seconds: float, wake_seconds: float, context: Context) -> list[Finding]:
        """Wake it, and put a position of each decision type to it."""
        positions: list[Observation] = [each | {"match": str(uuid.uuid4())} for each in positions_to_check()]
        findings = []
        if self.sleeps:
            woken = self.wake(positions[0] | {"decision": None}, wake_seconds, context)
            findings.append(finding("wake", await woken()))
        for position in positions:
            if findings and findings[-1]["verdict"] in _NO_POINT_GOING_ON and not is_optional(findings[-1]):
                break
            findings.append(finding(position["decision"]["type"], await self.ask(position, seconds, context)))
        return findings


def positions_to_check() -> list[Observation]:
    """The sample positions, starting with those that all rules ask, so that a dead bot is soon given up."""
    return sorted(sample_positions(), key=lambda each: each["decision"]["type"] not in ALWAYS_ASKED)


def is_optional(found: Finding) -> bool:
    """Whether it is of a decision that only some rules ask for."""
    return found["decision"] in DECISION_TYPES and found["decision"] not in ALWAYS_ASKED


def judge_json(observation: Observation, text: bytes | str) -> Answer:
    """Read a bot's `{"choice": …, "note": …}`."""
    document = _json_object(text)
    note = storable(document["note"], NOTE_LENGTH) if isinstance(document.get("note"), str) else ""
    if "choice" not in document:
        return Answer(
            verdict="garbled", detail='The reply must be JSON such as {"choice": ["KS"]}.', note=note
        )
    try:
        decision = Decision(observation["seat"], **observation["decision"])
        return Answer(choice=check_choice(decision, document["choice"], observation["hand"]), note=note)
    except ChoiceError as error:
        return Answer(verdict=verdict_on_refused(document["choice"]), detail=str(error), note=note)


def finding(decision: str, answer: Answer) -> Finding:
    found = Finding(
        decision=decision, verdict=answer.verdict, detail=answer.detail, elapsed_ms=answer.elapsed_ms
    )
    if answer.output or answer.traceback:
        found["output"], found["traceback"] = answer.output, answer.traceback
    return found


def _json_object(text: bytes | str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}
