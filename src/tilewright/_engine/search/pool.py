"""Threads that share one search and deliver its solutions in the order of a single thread.

The unsearched tree is a list of pieces in search order. A free thread takes the first piece
that nobody has, and a busy one puts the pieces that it gives up right after its own.
"""

import atexit
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from tilewright._engine.batch import Batch
from tilewright._engine.running.run import POLL_SECONDS
from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._engine.search.searcher import Searcher

_BUFFER_BYTES = 1 << 23
_JOIN_SECONDS = 0.1

# A listing splits all along, to keep every thread close to the front, where the next solution to
# be delivered lies.
_SPLIT_LEVELS = 32
_MOST_PIECES = 4096


@dataclass(eq=False)
class _Piece:
    subproblem: Subproblem
    share_left: float
    claimed: bool = False
    finished: bool = False
    batches: deque[Batch] = field(default_factory=deque)
    found: int = 0  # in those batches
    size: int = 0  # their bytes


class ListingPool:
    """Takes over a running searcher. Close it to stop the threads."""

    def __init__(self, plan: Plan, first: Searcher, threads: int, wanted: int) -> None:
        self._plan = plan
        self._wanted = wanted
        self._changed = threading.Condition()
        self._pieces = [_Piece(plan.root, first.share_left(), claimed=True)]
        self._idle = 0
        self._closed = False
        self._error: BaseException | None = None
        starts = [(first, self._pieces[0])] + [(None, None)] * (threads - 1)
        self._threads = [
            threading.Thread(target=self._work, args=start, name="tilewright-search", daemon=True)
            for start in starts
        ]

    def start(self) -> None:
        atexit.register(self.close)
        # The lock holds each thread back, or the first ones would slow the start of the rest.
        with self._changed:
            self._threads[0].start()
            # If the system allows no more threads, fewer give the same result.
            with suppress(RuntimeError):
                for thread in self._threads[1:]:
                    thread.start()

    def collect(self) -> Batch | None:
        """Wait briefly for the next solutions in order. Return None when the search is over."""
        with self._changed:
            front = self._pieces[0] if self._pieces else None
            if front and not front.batches and not front.finished:
                self._changed.wait(POLL_SECONDS)
            if self._error is not None:
                raise self._error
            while self._pieces and self._pieces[0].finished and not self._pieces[0].batches:
                del self._pieces[0]
            if self._pieces and self._pieces[0].batches:
                front = self._pieces[0]
                batch = front.batches.popleft()
                front.found -= batch.found
                front.size -= len(batch.packed)
                self._wanted -= batch.found
                self._changed.notify_all()
                return batch
            return Batch(0, b"") if self._pieces else None

    def share_left(self) -> float:
        with self._changed:
            return sum(piece.share_left for piece in self._pieces)

    def close(self) -> None:
        self._closed = True
        # The garbage collector may close an abandoned listing at exit, or in one of its threads.
        if sys.is_finalizing() or threading.current_thread() in self._threads:
            return
        atexit.unregister(self.close)
        with self._changed:
            self._changed.notify_all()
        # A slice of a huge problem may take longer. Its thread then ends by itself.
        deadline = time.monotonic() + _JOIN_SECONDS
        for thread in self._threads:
            if thread.is_alive():
                thread.join(max(0.0, deadline - time.monotonic()))

    def _work(self, searcher: Searcher | None, piece: _Piece | None) -> None:
        try:
            while piece := piece or self._claim():
                searcher = searcher or Searcher(self._plan)
                if searcher.finished:
                    searcher.start(piece.subproblem)
                while not searcher.finished:
                    wanted = self._wait_for_room(piece)
                    if self._closed:
                        return
                    self._deliver(piece, searcher, searcher.run(wanted))
                piece = None
        except BaseException as error:
            with self._changed:
                self._error, self._closed = error, True
                self._changed.notify_all()

    def _claim(self) -> _Piece | None:
        with self._changed:
            self._idle += 1
            while not self._closed:
                for piece in self._pieces:
                    if not piece.claimed:
                        piece.claimed = True
                        self._idle -= 1
                        return piece
                self._changed.wait()
            return None

    def _wait_for_room(self, piece: _Piece) -> int:
        """Wait until a piece's solutions are wanted and fit in memory; return how many are.

        The first unfinished piece always has a thread, and waits only for the consumer.
        """
        with self._changed:
            while not self._closed:
                ahead = self._pieces[: self._pieces.index(piece) + 1]
                wanted = self._wanted - sum(other.found for other in ahead)
                in_front = all(other.finished for other in ahead[:-1])
                held = sum(other.size for other in (ahead if in_front else self._pieces))
                if wanted > 0 and held < _BUFFER_BYTES:
                    return wanted
                self._changed.wait()
            return 0

    def _deliver(self, piece: _Piece, searcher: Searcher, batch: Batch) -> None:
        is_wanted = self._idle or (len(self._threads) > 1 and len(self._pieces) < _MOST_PIECES)
        parts = searcher.split(_SPLIT_LEVELS) if is_wanted and not searcher.finished else []
        share_left = searcher.share_left()
        with self._changed:
            place = self._pieces.index(piece) + 1
            self._pieces[place:place] = [_Piece(part, part.share) for part in parts]
            piece.share_left, piece.finished = share_left, searcher.finished
            if batch.packed:
                piece.batches.append(batch)
                piece.found += batch.found
                piece.size += len(batch.packed)
            if piece.finished and not piece.batches:
                self._pieces.remove(piece)
            if parts or batch.packed or piece.finished:
                self._changed.notify_all()
