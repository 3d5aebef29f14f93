"""Tables of labels for a treebank's words: arguments, factuality, prepositions' classes and names.

A table has a header, by which its kind is told, and tabs between its cells. A row names its
sentence by ``sent_id`` and its words by their ids there. docs/real-text.md lists the columns.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, get_args

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import read_lines, unquoted
from fairseq_drs.meaning.values import Kind

_SUREST = 4  # The highest confidence of a vote.


class Argument(NamedTuple):
    """A predicate's argument, by word indices from 0. The label ``V`` marks the predicate."""

    predicate: int
    label: str  # Such as ARG0 or ARGM-TMP.
    head: int
    roles: Sequence[str]  # Those that it may have.
    function: str  # PropBank's, such as PAG.


class Factuality(NamedTuple):
    """What people said of whether a word's event happened."""

    word: int
    chance: float
    weight: float


class Supersense(NamedTuple):
    """The class of a preposition or a possessive, such as ``Locus``."""

    word: int
    name: str


class Name(NamedTuple):
    """The first and last word of a name, and the kind of its bearer."""

    first: int
    last: int
    kind: str


@dataclass
class Marks:
    """What the tables say of one sentence."""

    arguments: list[Argument] = field(default_factory=list)
    factuality: list[Factuality] = field(default_factory=list)
    supersenses: list[Supersense] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)


class _Row(NamedTuple):
    place: str  # Its file and line.
    cells: dict[str, str]

    def values(self, column: str, between: str = ",") -> list[str]:
        found = map(str.strip, self.cells.get(column, "").split(between))
        return [each for each in found if each not in ("", "_")]

    def numbers(self, column: str, allowed: range) -> list[int]:
        values = self.values(column)
        if not values or not all(
            e.isdecimal() and len(e) < 9 and int(e) in allowed for e in values
        ):
            raise DrsError(
                f"{self.place}: {column} is {self.cells.get(column, '')[:20]!r}, "
                f"and must be from {allowed[0]} to {allowed[-1]}."
            )
        return list(map(int, values))

    def word(self, column: str, words: int) -> int:
        return self.numbers(column, range(1, words + 1))[0] - 1


def _add_argument(row: _Row, words: int, marks: Marks) -> None:
    predicate, head = row.word("pred", words), row.word("head", words)
    roles, function = row.values("verbnet_roles", "|"), "".join(row.values("function_tag"))
    marks.arguments.append(Argument(predicate, row.cells["label"].upper(), head, roles, function))


def _add_factuality(row: _Row, words: int, marks: Marks) -> None:
    word, votes = row.word("token", words), row.numbers("happened_votes", range(2))
    sure = [_SUREST] * len(votes)
    if row.values("confidences"):
        sure = row.numbers("confidences", range(_SUREST + 1))
    if len(sure) != len(votes):
        raise DrsError(f"{row.place}: there must be as many confidences as votes.")
    if total := sum(sure):
        chance = sum(each for vote, each in zip(votes, sure, strict=True) if vote) / total
        weight = total / len(sure) / _SUREST
        marks.factuality.append(Factuality(word, round(chance, 3), round(weight, 3)))


def _add_supersense(row: _Row, words: int, marks: Marks) -> None:
    word, name = row.word("tokens", words), row.cells["supersense"]
    if name.startswith("p."):
        marks.supersenses.append(Supersense(word, name.removeprefix("p.")))


def _add_name(row: _Row, words: int, marks: Marks) -> None:
    places, kind = row.numbers("tokens", range(1, words + 1)), row.cells["kind"].lower()
    if kind not in get_args(Kind):
        kinds = ", ".join(get_args(Kind))
        raise DrsError(f"{row.place}: kind is {kind[:20]!r}, and must be one of {kinds}.")
    marks.names.append(Name(min(places) - 1, max(places) - 1, kind))


_Adder = Callable[[_Row, int, Marks], None]
_KINDS: dict[tuple[str, ...], _Adder] = {
    ("sent_id", "pred", "label", "head"): _add_argument,
    ("sent_id", "token", "happened_votes"): _add_factuality,
    ("sent_id", "tokens", "supersense"): _add_supersense,
    ("sent_id", "tokens", "kind"): _add_name,
}


class LabelTables:
    """The rows of some tables, by sentence."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._rows: dict[str, list[tuple[_Adder, _Row]]] = defaultdict(list)
        self._taken: set[str] = set()
        for path in paths:
            for add, row in _rows_of(path):
                self._rows[row.cells["sent_id"]].append((add, row))

    def marks(self, name: str, words: int) -> Marks:
        """The labels of the sentence with this id, which must have this many words."""
        marks = Marks()
        for add, row in self._rows.get(name, ()):
            if name in self._taken:
                raise DrsError(f"{row.place}: two of the trees have the sent_id {name[:80]!r}.")
            add(row, words, marks)
        self._taken.add(name)
        return marks

    def require_all_taken(self) -> None:
        for name, ((_, row), *_) in self._rows.items():
            if name not in self._taken:
                raise DrsError(f"{row.place}: none of the trees has the sent_id {name[:80]!r}.")


def _rows_of(path: Path) -> Iterator[tuple[_Adder, _Row]]:
    lines = (
        (f"{path}:{number}", list(map(unquoted, line.split("\t"))))
        for number, line in enumerate(read_lines(path), 1)
        if line.strip()
    )
    place, header = next(lines, (f"{path}:1", []))
    titles = [title.lower() for title in header]
    needed = next((each for each in _KINDS if set(each) <= set(titles)), None)
    if needed is None:
        kinds = "; or ".join(", ".join(each) for each in _KINDS)
        raise DrsError(f"{place}: a table of labels has a header, with tabs between {kinds}.")
    for place, cells in lines:
        row = _Row(place, dict(zip(titles, cells, strict=False)))
        if missing := [column for column in needed if column not in row.cells]:
            raise DrsError(f"{place}: this row has no {missing[0]}.")
        yield _KINDS[needed], row
