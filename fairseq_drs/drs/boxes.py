"""How the boxes of a DRS lie above one another. A box may use the referents of those above it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from fairseq_drs.drs.clauses import Clause
from fairseq_drs.drs.releases import NESTING, Release
from fairseq_drs.drs.syntax import syntax_of


class BoxOrder:
    """The "above" relation of clauses whose syntax is right. A set of boxes is a bit mask.

    `uses` stands for more clauses: it pairs a box with one whose referent it uses.
    """

    def __init__(
        self, clauses: Iterable[Clause], release: Release, uses: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.unbound: dict[str, int] = {}  # Referents without a REF, and where each is first used.
        self._nested: list[tuple[str, str]] = []
        self._segments: set[str] = set()
        self._parents: dict[str, set[str]] = {}
        self._read(clauses, release)
        for box, home in uses:
            self._parents.setdefault(home, set())
            self._parents.setdefault(box, set()).add(home)
        # Each box's bit, in order of first mention.
        self.boxes = {box: 1 << number for number, box in enumerate(self._parents)}
        self._names = list(self.boxes)
        self._above: dict[str, int] = {}
        self.loop = self._close()  # A box that is above itself, if there is one.
        while self.loop is None and self._lift():
            self.loop = self._close()

    def _read(self, clauses: Iterable[Clause], release: Release) -> None:
        parents = self._parents
        homes: dict[str, list[str]] = {}
        uses: dict[tuple[str, str], int] = {}
        for index, clause in enumerate(clauses):
            _, boxes, referents = syntax_of(clause, release)
            box, operator = clause[0], clause[1]
            if box not in parents:
                parents[box] = set()
            if operator == "REF" and len(clause) == 3:
                homes.setdefault(clause[2], []).append(box)
                continue
            for referent in referents:
                uses.setdefault((box, referent), index)
            if len(boxes) > 1:
                for inner in boxes[1:]:
                    self._link(box, operator, inner, release)
                if operator in ("IMP", "DUP"):
                    self._link(clause[2], operator, clause[3], release)
        for (box, referent), index in uses.items():
            if referent not in homes:
                self.unbound.setdefault(referent, index)
            elif box not in homes[referent]:
                parents[box].update(homes[referent])

    def _link(self, outer: str, operator: str, inner: str, release: Release) -> None:
        parents = self._parents.setdefault(inner, set())
        if operator.removesuffix("Of") in NESTING:
            self._nested.append((outer, inner))
            parents.add(outer)
        elif release.segmented:
            self._segments.add(inner)
        else:
            parents.add(outer)

    def _close(self) -> str | None:
        """Take the transitive closure, or return a box on a loop."""
        above: dict[str, int] = {}
        for start in self._parents:
            if start in above:
                continue
            path = {start: iter(sorted(self._parents[start]))}
            while path:
                box = next(reversed(path))
                parent = next((p for p in path[box] if p not in above), None)
                if parent is None:
                    mask = 0
                    for parent in self._parents[box]:
                        mask |= above[parent] | self.boxes[parent]
                    above[box] = mask
                    del path[box]
                elif parent in path:
                    return parent
                else:
                    path[parent] = iter(sorted(self._parents[parent]))
        self._above = above
        return None

    def _lift(self) -> bool:
        """Put what is above a nested box above its container too. Returns whether any was."""
        lifted = False
        for outer, inner in self._nested:
            news = self._above[inner] & ~self._above[outer] & ~self.boxes[outer]
            for box in self._members(news):
                if not self._above[box] & self.boxes[outer]:
                    self._parents[outer].add(box)
                    lifted = True
        return lifted

    def _members(self, mask: int) -> Iterator[str]:
        while mask:
            lowest = mask & -mask
            yield self._names[lowest.bit_length() - 1]
            mask ^= lowest

    def tangles(self) -> dict[str, int]:
        """Number the boxes so that those on one loop of subordination share a number."""
        numbers: dict[str, int] = {}
        unnumbered: dict[str, int] = {}  # Gabow's two stacks. This one has each box's place in it.
        starts: list[int] = []
        path = [("", iter(self._parents))]
        while path:
            box = next((each for each in path[-1][1] if each not in numbers), None)
            if box is None:
                if (done := path.pop()[0]) and unnumbered[done] == starts[-1]:
                    size = len(unnumbered) - starts.pop()
                    members = [unnumbered.popitem()[0] for _ in range(size)]
                    numbers |= dict.fromkeys(members, len(numbers))
            elif box in unnumbered:
                del starts[bisect_right(starts, unnumbered[box]) :]
            else:
                starts.append(unnumbered.setdefault(box, len(unnumbered)))
                path.append((box, iter(self._parents[box])))
        return numbers

    def main_candidates(self) -> list[str]:
        """The outermost boxes that are above no other outermost box. PMB 2.2.0 wants just one."""
        inner = self._segments.union(box for _, box in self._nested)
        outermost = [box for box in self.boxes if box not in inner]
        presupposed = 0
        for box in outermost:
            presupposed |= self._above[box]
        return [box for box in outermost if not presupposed & self.boxes[box]]

    def islands(self) -> list[str]:
        """The first box of each connected group. Boxes with no links at all count as one group."""
        if not any(self._above.values()):
            return list(self.boxes)[:1]
        groups: list[int] = []
        for box, bit in self.boxes.items():
            merged = self._above[box] | bit
            apart = []
            for group in groups:
                if group & merged:
                    merged |= group
                else:
                    apart.append(group)
            groups = [*apart, merged]
        return [next(self._members(group)) for group in sorted(groups, key=lambda g: g & -g)]
