"""Telling a file whose sentences are broken over lines from one with a document on each."""

from itertools import pairwise

_BLOCK = 40  # Lines that are judged together.
_SHARE = 0.2  # Of them, that must go on in the next.
_ENDINGS = tuple(".?!:;\"')]”’»…")


class WrapWatcher:
    """Watches the lines that are not blank. `line` is the first that seems wrapped."""

    def __init__(self) -> None:
        self.line: int | None = None
        self._block: list[tuple[int, str]] = []

    def see(self, number: int, line: str) -> None:
        if self.line is None:
            self._block.append((number, line.strip()))
            if len(self._block) == _BLOCK:
                self.judge()

    def judge(self) -> None:
        block, self._block = self._block, []
        broken = [
            (number, following.endswith(_ENDINGS))
            for (number, line), (after, following) in pairwise(block)
            if after == number + 1 and following[0].islower()
            if " " in line and not line.endswith(_ENDINGS)
        ]
        # A list of phrases in lower case has such lines too, but none that ends a sentence.
        ends = any(ended for _, ended in broken) or any(". " in line for _, line in block)
        if self.line is None and broken and ends and len(broken) >= _SHARE * len(block):
            self.line = broken[0][0]
