"""Reading ahead, so that lines are parsed in batches, yet a typed line is answered at once."""

from collections.abc import Callable, Iterable, Iterator
from queue import Empty, SimpleQueue
from threading import Condition, Thread
from typing import Generic, TypeVar

Item = TypeVar("Item")
_PATIENCE = 0.05  # Seconds to wait for one more item.


class Chunks(Generic[Item]):
    """Starts reading at once. An error in reading is raised after the items before it.

    A chunk is full when its items weigh `size`, and as much is read ahead.
    """

    def __init__(
        self,
        items: Iterable[Item],
        size: float,
        may_stall: bool,
        weight: Callable[[Item], float] = lambda item: 1,
    ) -> None:
        self._size, self._weight = size, weight
        self._patience = _PATIENCE if may_stall else None
        self._queue: SimpleQueue[list[Item]] = SimpleQueue()
        self._ahead, self._taken = 0.0, Condition()
        self._error: Exception | None = None
        Thread(target=self._read, args=(items,), daemon=True).start()

    def _read(self, items: Iterable[Item]) -> None:
        try:
            for item in items:
                self._queue.put([item])
                with self._taken:
                    self._ahead += self._weight(item)
                    self._taken.wait_for(lambda: self._ahead < self._size)
        except Exception as error:
            self._error = error
        self._queue.put([])

    def _next(self, patience: float | None) -> list[Item] | None:
        """One item, none at the end, or None if it takes too long."""
        try:
            found = self._queue.get(timeout=patience)
        except Empty:
            return None
        with self._taken:
            self._ahead -= sum(map(self._weight, found))
            self._taken.notify()
        return found

    def one_by_one(self) -> Iterator[Item]:
        """Each item as soon as it is read."""
        while found := self._next(None):
            yield from found
        if self._error:
            raise self._error

    def __iter__(self) -> Iterator[list[Item]]:
        chunk: list[Item] = []
        filled = 0.0
        while True:
            found = self._next(self._patience if chunk else None)
            chunk += found or ()
            filled += sum(map(self._weight, found or ()))
            if chunk and (not found or filled >= self._size):
                yield chunk
                chunk, filled = [], 0
            if found == []:
                break
        if self._error:
            raise self._error
