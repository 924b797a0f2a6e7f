"""The interface that every kind of bot offers to the turn loop, the checks and the queues."""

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

_FATAL_VERDICTS = ("timeout", "unreachable", "blocked")


@dataclass(frozen=True, kw_only=True)
class Answer:
    """An answer is the result of asking a bot of any kind for a move."""

    verdict: str = OK
    detail: str = ""
    choice: list[str] | None = None
    note: str = ""
    elapsed_ms: int = 0
    request: str = ""
    """What the bot was sent, for its log."""
    text: str = ""
    """What the bot replied, for its log."""
    status: int | None = None
    """The reply's HTTP status, if it had one."""
    output: str = ""
    """What an uploaded bot printed during the move."""
    traceback: str = ""


@dataclass(frozen=True)
class AnsweredCall:
    """One call to a bot in a match, with its answer, before it is logged."""

    seat: int
    version: int
    decision_type: str | None
    """This is None for a wake-up call."""
    answer: Answer


class Finding(TypedDict):
    """The result of one step of a check."""

    decision: str
    verdict: str
    detail: str
    elapsed_ms: int | None
    output: NotRequired[str]
    traceback: NotRequired[str]


class Host:
    """A host runs a table: it stores the moves, waits for bots and lends them processes.

    This base class stores nothing, waits by blocking, and computes in the calling process.
    """

    async def save(self, within_seconds: float) -> None:
        """Store the moves so far.

        The save may wait up to `within_seconds` for other tables to share its commit.
        """

    async def wait(self, future: Future[T]) -> T:
        return future.result()

    async def think(self, function: Callable[..., T], *args: Any) -> T:
        """Run a function that needs much processor time."""
        return function(*args)

    async def think_in_sandbox(self, function: Callable[..., T], *args: Any) -> T:
        """Run a function as `think` does, but in the same process each time if possible.

        Uploaded bots stay loaded in that process.
        """
        return function(*args)

    def earlier_moves(self) -> list[Mapping[str, Any]]:
        """Return the moves of the rounds that ended before the round at which this table resumed its game."""
        return []


@dataclass(frozen=True)
class MatchInPlay:
    """This holds the whole match, for a kind that must replay a bot's earlier turns to it. No bot sees it."""

    id: str
    seed: str
    game: Game


async def _do_nothing() -> None:
    pass


@dataclass
class Context:
    """What a kind needs in order to ask its bot."""

    host: Host
    caller: Callable[[], Caller]
    rng: random.Random = field(default_factory=random.Random)
    before_waiting: Callable[[], Awaitable[None]] = _do_nothing
    """Await this once slow work has started, so that the table can be saved in the meantime."""
    match: MatchInPlay | None = None


class Kind:
    """A subclass is a kind of bot, and an instance is one bot of that kind, ready to play."""

    name: ClassVar[str]
    """The name that is stored on a version and shown by the API."""
    driven: ClassVar[bool] = True
    """If true, a worker asks the bot for its moves. If not, they come through the API."""
    timed: ClassVar[bool] = True
    """If true, the bot has a clock and a call log, and can commit faults."""
    remote: ClassVar[bool] = True
    """If true, the bot runs elsewhere.

    Its matches then go to a queue that waits, not to a queue that computes.
    """
    sleeps: ClassVar[bool] = False
    """If true, the bot gets a wake-up call before a match."""
    metered: ClassVar[bool] = False
    """If true, the bot's clock counts instructions, out of the match's `think_ms`, instead of real time."""

    skip_forced: bool = False
    """Whether a move with only one legal choice is made for this bot, without asking it."""

    @classmethod
    def accepts(cls, url: str) -> bool:
        """Return whether a new version with this URL is of this kind."""
        return False

    @classmethod
    def validate(cls, url: str, networks: Iterable[Network]) -> None:
        """Raise ValueError, with a message for the author, if a version with this URL could never play."""

    @classmethod
    def of(cls, version: "Version") -> Self:
        return cls()

    async def ask(self, observation: Observation, seconds: float, context: Context) -> Answer:
        """Return the bot's answer within `seconds`. A failure is reported in the verdict, never raised."""
        raise NotImplementedError

    def wake(
        self, observation: Observation, seconds: float, context: Context
    ) -> Callable[[], Awaitable[Answer]]:
        """Start waking a bot that `sleeps`, and return the function that waits for the outcome."""
        raise NotImplementedError

    async def check(self, seconds: float, wake_seconds: float, context: Context) -> list[Finding]:
        """Wake the bot, send it a position of each decision type, and return what was found."""
        positions: list[Observation] = [each | {"match": str(uuid.uuid4())} for each in positions_to_check()]
        findings = []
        if self.sleeps:
            woken = self.wake(positions[0] | {"decision": None}, wake_seconds, context)
            findings.append(finding("wake", await woken()))
        for position in positions:
            if findings and findings[-1]["verdict"] in _FATAL_VERDICTS and not is_optional(findings[-1]):
                break
            findings.append(finding(position["decision"]["type"], await self.ask(position, seconds, context)))
            if findings[-1]["verdict"] == "timeout":
                findings[-1]["detail"] += " If it needs longer, check it with more seconds_per_move."
        return findings


def positions_to_check() -> list[Observation]:
    """Return the sample positions.

    Positions of the decision types that all rules ask for come first, so that a dead bot fails early.
    """
    return sorted(sample_positions(), key=lambda each: each["decision"]["type"] not in ALWAYS_ASKED)


def is_optional(found: Finding) -> bool:
    """Return whether the finding is about a decision that only some rules ask for."""
    return found["decision"] in DECISION_TYPES and found["decision"] not in ALWAYS_ASKED


def judge_json(observation: Observation, text: bytes | str) -> Answer:
    """Parse a bot's `{"choice": …, "note": …}`, and check the choice against the observation."""
    document = _json_object(text)
    note = storable(document["note"], NOTE_LENGTH) if isinstance(document.get("note"), str) else ""
    if "choice" not in document:
        return Answer(
            verdict="garbled", detail='The reply must be JSON such as {"choice": ["KS"]}.', note=note
        )
    try:
        decision = Decision.from_observation(observation)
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
