"""Reading ahead, so that lines are parsed in batches, yet a typed line is answered at once."""

from collections.abc import Iterable, Iterator
from queue import Empty, Queue
from threading import Thread
from typing import Generic, TypeVar

Item = TypeVar("Item")
_PATIENCE = 0.05  # Seconds to wait for one more item.


class Chunks(Generic[Item]):
    """Starts reading at once. An error in reading is raised after the items before it."""

    def __init__(self, items: Iterable[Item], size: int, may_stall: bool) -> None:
        self._size = size
        self._patience = _PATIENCE if may_stall else None
        self._queue: Queue[list[Item]] = Queue(size)
        self._error: Exception | None = None
        Thread(target=self._read, args=(items,), daemon=True).start()

    def _read(self, items: Iterable[Item]) -> None:
        try:
            for item in items:
                self._queue.put([item])
        except Exception as error:
            self._error = error
        self._queue.put([])

    def __iter__(self) -> Iterator[list[Item]]:
        chunk: list[Item] = []
        while True:
            try:
                found = self._queue.get(timeout=self._patience if chunk else None)
            except Empty:
                found = None
            chunk += found or ()
            if chunk and (not found or len(chunk) == self._size):
                yield chunk
                chunk = []
            if found == []:
                break
        if self._error:
            raise self._error
