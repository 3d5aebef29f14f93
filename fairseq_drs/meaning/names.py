"""Joins the named entities of a corpus into its people, organisations and places.

Two full names that differ stay apart. A short name joins a full one only where no other is meant.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_drs.meaning.values import Kind
from fairseq_drs.text.names import words_of_name
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import in_any_language

_Key = tuple[str, ...]  # The words of a name, in a spelling in which its variants are equal.
_SEXES = {"male.n.02": Is.MALE_TITLE, "female.n.02": Is.FEMALE_TITLE}
_SAMPLES = 20  # The most spellings, and the most titles, that are kept for a name.


class Bearer(NamedTuple):
    """An entity with a name, in one document."""

    name: str
    kind: Kind
    concept: str
    spellings: Sequence[str]
    titles: Sequence[str]
    mentions: int

    @property
    def key(self) -> _Key:
        return _key(self.name)

    @property
    def title_sex(self) -> Is | None:
        words = {word for title in self.titles for word in _key(title)[:1]}
        return next((sex for sex in _SEXES.values() if words & in_any_language(sex)), None)


@dataclass(slots=True)
class Name:
    """A person, an organisation or a place of the whole corpus. `number` counts from 1."""

    number: int
    name: str
    kind: Kind
    spellings: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    documents: int = 0
    mentions: int = 0


class Names:
    """Takes each document's bearers twice: first all of them here, and then each to `join`."""

    def __init__(self, documents: Iterable[Sequence[Bearer]]) -> None:
        votes = Counter[tuple[_Key, Kind]]()
        self._sexes: dict[_Key, set[Is]] = defaultdict(set)
        for bearer in (bearer for bearers in documents for bearer in bearers):
            # A parser's "other" says little, so any other kind outvotes it.
            votes[key := bearer.key, bearer.kind] += bearer.mentions * (bearer.kind != "other")
            if sex := bearer.title_sex or _SEXES.get(bearer.concept):
                self._sexes[key].add(sex)
        self._kinds = {key: kind for (key, kind), _ in reversed(votes.most_common())}
        self._fuller = self._shortened(self._kinds, near=False)
        self._rows: dict[Hashable, Name] = {}
        self._documents = 0

    @property
    def all(self) -> list[Name]:
        return list(self._rows.values())

    def join(self, bearers: Sequence[Bearer]) -> list[Name | None]:
        """The name of each of a document's bearers, or None for one that is of no kind."""
        self._documents += 1
        near = self._shortened(dict.fromkeys(bearer.key for bearer in bearers), near=True)
        names = [self._name(bearer, near) for bearer in bearers]
        for name in {each.number: each for each in names if each}.values():
            name.documents += 1
        return names

    def _shortened(self, keys: Iterable[_Key], near: bool) -> dict[_Key, list[_Key]]:
        fuller = defaultdict(list)
        for key in keys:
            for short in dict.fromkeys(_short_forms(key, self._kinds[key], near)):
                fuller[short].append(key)
        return fuller

    def _name(self, bearer: Bearer, near: dict[_Key, list[_Key]]) -> Name | None:
        key, sex = bearer.key, bearer.title_sex
        kind = "person" if sex else self._kinds[key]
        # A document's own full name settles the kind, unless this is a place there.
        rivals = near.get(key, []) if bearer.kind != "place" else []
        candidates = rivals or self._fuller.get(key, [])
        candidates = [each for each in candidates if not sex or sex in self._sexes.get(each, {sex})]
        row: Hashable = key
        if len(candidates) == 1 and self._may_join(key, kind, candidates[0], bool(rivals)):
            row = key = candidates[0]
            kind = self._kinds[key]
        elif kind == "person" and len(key) == 1:
            # Where several people have this surname, each document may mean another.
            row = key, sex, self._documents * (len(candidates) > 1)
        if kind == "other" or not key:
            return None
        name = self._rows.setdefault(row, Name(len(self._rows) + 1, bearer.name, kind))
        # The parser can take two people for one. Only the name's own forms are its spellings.
        forms = {key, *_short_forms(key, kind, near=True)}
        spellings = [name.name, *name.spellings, bearer.name]
        spellings += [each for each in bearer.spellings if _key(each) in forms]
        name.name = max(spellings, key=lambda each: (_key(each) == key, not each.isupper()))
        name.spellings = [each for each in dict.fromkeys(spellings) if each != name.name][:_SAMPLES]
        name.titles = list(dict.fromkeys([*name.titles, *bearer.titles]))[:_SAMPLES]
        name.mentions += bearer.mentions
        return name

    def _may_join(self, short: _Key, kind: Kind, full: _Key, is_near: bool) -> bool:
        """ "York" is not "New York", and "Ford" is "Henry Ford" only in a text about him."""
        if full[: len(short)] == short and self._kinds[full] == "organisation":
            return is_near or kind == "organisation"
        if self._kinds[full] == "person":
            return is_near or kind == "person"
        return is_near and short == _initials(full)


def _key(name: str) -> _Key:
    words = words_of_name(name)
    return tuple(words[1:] if words[:1] == ["the"] else words)


def _initials(key: _Key) -> _Key:
    return ("".join(word[0] for word in key if word not in in_any_language(Is.FUNCTION_WORD)),)


def _short_forms(key: _Key, kind: Kind, near: bool) -> Iterator[_Key]:
    """How a name can be shortened. `near` adds the forms that hold only within its document."""
    if len(key) < 2:
        return
    if key[-1] in in_any_language(Is.LEGAL_FORM):
        yield (key := key[:-1])
    elif key[-1] in in_any_language(Is.GENERATION):
        key = key[:-1]
    # Any name that ends so is a rival for a surname, which may start with a particle.
    has_particle = len(key) > 2 and key[-2] in in_any_language(Is.FUNCTION_WORD)
    if kind == "person" or not near:
        yield from (key[-1:], key[-1 - has_particle :])
    if near:
        yield key[:1] if kind == "person" else _initials(key)
