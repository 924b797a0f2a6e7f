"""Saving many tables in one transaction, since a commit for each would cost more than the calls to bots."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from uuid import UUID

from django.db import connection, transaction

from games.play import sql
from games.play.models.match import Match
from games.play.services.progress import StaleMatchError, save_moves
from games.rules.game import Game

_PAUSE_FOR_A_LOCK = 0.01


@dataclass(eq=False)
class _Save:
    match_id: UUID
    write: Callable[[], None] | tuple[Match, Game]
    """A function that writes, or a match with only moves to save. All such matches share two statements."""
    alone: bool
    due: float = 0
    """The save may wait until this `time.monotonic` for other saves to share its commit."""
    done: Future[None] = field(default_factory=Future)


_thread = ThreadPoolExecutor(1, "saver")
_lock = threading.Condition()
_waiting: list[_Save] = []


def save_soon(match_id: UUID, write: Callable[[], None], *, alone: bool) -> Future[None]:
    """Queue `write`, and return a future for its commit.

    Set `alone` if `write` locks anything besides its own match.
    """
    return _start(_Save(match_id, write, alone))


def save_moves_soon(match: Match, game: Game, *, within: float = 0) -> Future[None]:
    """Queue a save of moves only; see `save_moves`. Change neither argument until the future is done."""
    return _start(_Save(match.pk, (match, game), alone=False, due=time.monotonic() + within))


def _start(save: _Save) -> Future[None]:
    save.done.set_running_or_notify_cancel()
    _add(save)
    return save.done


def _add(save: _Save) -> None:
    with _lock:
        if not _waiting:
            _thread.submit(_save_waiting)
        elif save.due < min(each.due for each in _waiting):
            _lock.notify()
        _waiting.append(save)


def _save_waiting() -> None:
    with _lock:
        while (left := min(each.due for each in _waiting) - time.monotonic()) > 0:
            _lock.wait(left)
        saves = _waiting[:]
        _waiting.clear()
    groups = [[each for each in saves if not each.alone], *([each] for each in saves if each.alone)]
    try:
        held_up = [each for group in groups if group for each in _commit(group)]
    finally:
        if not _waiting:
            connection.close()
    if len(held_up) == len(saves):
        time.sleep(_PAUSE_FOR_A_LOCK)
    for each in held_up:
        _add(each)


def _commit(saves: list[_Save]) -> list[_Save]:
    """Commit the saves, and return those that were skipped because someone else has locked their match.

    Waiting for the lock could deadlock, or stall the other saves.
    """
    try:
        with transaction.atomic():
            busy = sql.lock_matches_or_skip([each.match_id for each in saves])
            free = [each for each in saves if each.match_id not in busy]
            errors = _write(free)
    except Exception as error:
        connection.close()
        for each in saves:
            each.done.set_exception(error)
        return []
    for each in free:
        if each in errors:
            each.done.set_exception(errors[each])
        else:
            each.done.set_result(None)
    return [each for each in saves if each.match_id in busy]


def _write(saves: list[_Save]) -> dict[_Save, Exception]:
    """Write the saves, and return the error of each that failed. A failed save does not undo the others."""
    errors, only_moves = {}, {}
    for each in saves:
        if isinstance(each.write, tuple):
            only_moves[each] = each.write
            continue
        try:
            with transaction.atomic():
                each.write()
        except Exception as error:
            errors[each] = error
    return errors | _write_moves(only_moves) if only_moves else errors


def _write_moves(played: dict[_Save, tuple[Match, Game]]) -> dict[_Save, Exception]:
    """Save the moves together or, if that fails, match by match. Return the error of each that failed."""
    try:
        with transaction.atomic():
            saved = save_moves(list(played.values()))
    except Exception as error:
        if len(played) == 1:
            return dict.fromkeys(played, error)
        errors: dict[_Save, Exception] = {}
        for each, moves in played.items():
            errors |= _write_moves({each: moves})
        return errors
    return {
        each: StaleMatchError() for each, (match, _) in played.items() if (match.pk, match.fence) not in saved
    }
