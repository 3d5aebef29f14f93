"""The concepts and constants that a sentence's own words propose, each with its features."""

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import filterfalse

from fairseq_drs.parsers.pointer.candidates.candidate import (
    Candidate,
    CandidateRules,
    Proposal,
    magnitude,
)
from fairseq_drs.parsers.pointer.labels import CONCEPT, CONSTANT, Label
from fairseq_drs.text.numerals import numerals_at
from fairseq_drs.text.values import may_begin_value, with_later_half
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import members
from fairseq_drs.text.wordnet import lexicon

_LONGEST_LEMMA = 4
_LONGEST_NAME = 10
_PARTICLE_REACH = 6
_LENGTHS = [(f"length {more_words}",) for more_words in range(5)]
_REMEMBERED = 1 << 11  # In each cache. A bound keeps the memory level in a long run.
_PARTICLES, _POSSESSIVES = members("en", Is.VERB_PARTICLE), members("en", Is.POSSESSIVE)
_CONTRACTED = {"'s": "be have", "'m": "be", "'re": "be", "'ve": "have", "'d": "have", "ain": "be"}
_CONTRACTED |= {"isn": "be", "aren": "be", "wasn": "be", "weren": "be", "hasn": "have"}
_CONTRACTED |= {"haven": "have", "hadn": "have", "needn": "need"}
UNITS = {"%": "percent", "$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "°": "degree"}
_LATE_CAPITAL = re.compile(r"('|[ae]l-)[A-Z][a-z]")  # As in "O'Brien" and "al-Sadr".
_UNWRITABLE = re.compile(r'["\s\x00-\x1f\x7f-\x9f]')  # In a field of a clause.


Found = dict[tuple[int, str], Proposal]  # By how many more words each takes, and by its label.


def propose(
    words: Sequence[str], spaced: Sequence[bool], rules: CandidateRules, language: str | None = None
) -> list[Candidate]:
    """An English sentence's candidates. `spaced` says which words have white space before them.

    Given a `language`, even English, only its constants.
    """
    candidates = []
    for first, others in enumerate(in_context(words, spaced, rules, language)):
        remembered = _remembered_concepts(words[first].lower()) if language is None else {}
        found = remembered | {key: each for key, each in others.items() if key not in remembered}
        candidates += [Candidate(first, first + more, *each) for (more, _), each in found.items()]
    return candidates


def in_context(
    words: Sequence[str], spaced: Sequence[bool], rules: CandidateRules, language: str | None = None
) -> Iterator[Found]:
    """The candidates that depend on a word's neighbours, unlike its `own_concepts`."""
    lower, cases = [word.lower() for word in words], "".join(map(_case, words))
    written = [word if word.isalpha() else _UNWRITABLE.sub("", word) for word in lower]
    english = language is None
    for first, word in enumerate(lower):
        proposed = _phrases(lower, first) if english else []
        if word in rules.unit_signs:
            proposed += _symbols(lower, first)
        for last, kind, value in rules.values_at(lower, first, language or "en"):
            proposed.append((last, _of_value(kind, value)))
        for read in rules.split_values if english else ():
            proposed += read(lower, first)
        proposed += _names(words, written, spaced, cases, first)
        found: Found = {}
        for last, (label, features) in proposed:
            more = last - first
            found.setdefault(
                (more, label.text), (label, features + _LENGTHS[more if more < 4 else 4])
            )
        yield found


def own_concepts(word: str) -> Found:
    """The candidate concepts of a lower-case word, whatever stands beside it."""
    found: Found = {}
    for label, features in _concepts_of(word):
        found.setdefault((0, label.text), (label, features + _LENGTHS[0]))
    return found


_remembered_concepts = lru_cache(_REMEMBERED)(own_concepts)


def _phrases(words: Sequence[str], first: int) -> list[tuple[int, Proposal]]:
    found: list[tuple[int, Proposal]] = []
    word, following = words[first], words[first + 1 : first + _PARTICLE_REACH]
    if not word[0].isalnum() or not following:
        return found
    if following[0][-1].isalnum() and _may_join(word, following[0]):
        for last, other in enumerate(following[: _LONGEST_LEMMA - 1], first + 1):
            if (
                not other[-1].isalnum()
                or last == first + 2
                and not _begin_lemma(word, following[0])
            ):
                break
            found += [(last, each) for each in _phrase_senses(tuple(words[first : last + 1]))]
    for other in filter(_PARTICLES.__contains__, following[1:]):
        for label, features in _phrase_senses((word, other)) if _may_join(word, other) else ():
            if label.pos == "v":
                found.append((first, (label, (*features, "distant particle"))))
    return found


def _concepts_of(word: str) -> list[Proposal]:
    """A word's senses. For a part of speech in which WordNet lacks it, it is its own lemma."""
    found = [p for lemma in _CONTRACTED.get(word, "").split() for p in senses(lemma, "v", "short")]
    if not word[0].isalnum() or _UNWRITABLE.search(word):
        return found
    bare = "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFD", word)))
    spellings = word, bare, word.rstrip("."), word.replace("-", "_"), word.replace("-", "")
    forms = [word] if len(set(spellings)) == 1 else spellings
    for pos in lexicon.PARTS_OF_SPEECH:
        stems = {s: how for form in forms for s, how in lexicon.stems(form, pos).items()}
        for stem, how in stems.items():
            found += senses(stem, pos, how)
    known = {label.pos for label, _ in found}
    for pos in "nva":
        guesses = lexicon.stems(word, pos)
        for stem, how in guesses.items() if not known else [(word, "")] * (pos not in known):
            features = (f"unlisted {pos} {how}", f"unlisted {pos} beside {''.join(sorted(known))}")
            found.append((Label(f"{stem}.{pos}.01", CONCEPT, stem, pos, "01"), features))
    if "-" in word.rstrip("-") and not known:
        found += [(s, (*f, "last part")) for s, f in _concepts_of(word.rstrip("-").split("-")[-1])]
    return found


@lru_cache(maxsize=_REMEMBERED)
def _beginnings(word: str) -> list[str]:
    """The ways in which a word can begin a lemma of several."""
    forms = {form: lexicon.lines_from(form) for form in lexicon.stems(_as_in_lemmas(word), "v")}
    return [
        form + joint
        for form, lines in forms.items()
        if lines
        for joint in "_-'"
        if lexicon.begins_lemma(form + joint, lines)
    ]


@lru_cache(maxsize=_REMEMBERED)
def _openings(word: str) -> set[str]:
    """The first three letters of each stem that the word may have."""
    forms = (form for pos in "na" for form in lexicon.stems(_as_in_lemmas(word), pos))
    return {form[:3] for form in (*forms, *lexicon.stems(word, "r"))}


@lru_cache(maxsize=_REMEMBERED)
def _stretches(word: str) -> list[tuple[str, range]]:
    """Each way in which a word can begin a lemma, with the lines of the lexicon that begin so."""
    heads = (*_beginnings(word), *lexicon.stems(_as_in_lemmas(word), "v"))
    return [(head, lines) for head in heads if (lines := lexicon.lines_from(head))]


def _may_join(one: str, other: str) -> bool:
    """Most pairs of words begin no lemma, however they are inflected and joined."""
    for head, lines in _stretches(one):
        for rest in _openings(other):
            if lexicon.begins_lemma(head + rest, lines):
                return True
    return False


def _begin_lemma(one: str, other: str) -> bool:
    """Whether these two words begin a lemma of three words or more."""
    rest = _as_in_lemmas(other).removeprefix("'")
    return any(lexicon.begins_lemma(each + rest) for each in _beginnings(one))


def _as_in_lemmas(word: str) -> str:
    return "one's" if word in _POSSESSIVES else word


@lru_cache(maxsize=_REMEMBERED)
def _phrase_senses(words: tuple[str, ...]) -> list[Proposal]:
    """The senses of a lemma of several words, of which the first or the last may be inflected."""
    found = []
    words = tuple(map(_as_in_lemmas, words))
    joints = ["_", "-"] * bool(_beginnings(words[0])) + [""] * (len(words) == 2)
    for pos, place in (("n", -1), ("v", 0), ("a", -1), ("r", -1)):
        for stem, how in lexicon.stems(words[place], pos).items():
            parts = list(words)
            parts[place] = stem
            for joint in joints:
                lemma = joint.join(parts).replace(f"{joint}'", "'")
                if lexicon.has(lemma, pos):
                    found += [(s, (*f, f"joint {joint}")) for s, f in senses(lemma, pos, how)]
    return found


def senses(lemma: str, pos: str, how: str) -> list[Proposal]:
    """Each WordNet sense of a lemma. `how` says how the lemma was got from its word."""
    if not (listed := lemma[0].isalnum() and lexicon.senses(lemma, pos)):
        return []
    found, total = [], sum([uses for _, uses in listed]) + len(listed)
    for number, (synset, uses) in enumerate(listed, 1):
        sense, of_sense = _of_sense(pos, how, number, magnitude(uses), 5 * (uses + 1) // total)
        label = Label(f"{lemma}.{pos}.{sense}", CONCEPT, lemma, pos, sense)
        found.append((label, of_sense + _of_synset(synset)))
    return found


@lru_cache(maxsize=_REMEMBERED)
def _of_sense(pos: str, how: str, rank: int, uses: int, share: int) -> tuple[str, tuple[str, ...]]:
    """A sense's number as a label has it, and its features."""
    features = f"form {pos} {how}", f"rank {pos} {min(rank, 9)}", f"uses {uses}", f"share {share}"
    return f"{rank:02}", features


@lru_cache(maxsize=4 * _REMEMBERED)
def _of_synset(synset: int) -> tuple[str, ...]:
    topic, proper, parent, frames, _, _ = lexicon.fields(synset)
    above, itself = _ancestry(parent), f"under {synset}"
    if itself in above:  # WordNet has a loop.
        above = above[: above.index(itself)]
    return (*_of_kind(topic, proper, frames), itself, *above)


@lru_cache(maxsize=_REMEMBERED)
def _of_kind(topic: str, proper: str, frames: str) -> tuple[str, ...]:
    of_verb = (f"frame {frame}" for frame in frames.split(",") if frame)
    return f"topic {topic}", *["proper"] * int(proper), *of_verb


@lru_cache(maxsize=2 * _REMEMBERED)
def _ancestry(synset: str) -> tuple[str, ...]:
    ancestors = lexicon.lineage(int(synset)) if synset else ()
    return tuple([sys.intern(f"under {ancestor}") for ancestor in ancestors])


def _symbols(words: Sequence[str], first: int) -> Iterator[tuple[int, Proposal]]:
    """A unit's sign gives its word: a concept in SBN, and a constant in clauses."""
    unit = UNITS[words[first]]
    yield first, (Label.of(f'"{unit}"'), ("symbol",))
    yield from ((first, proposal) for proposal in senses(unit, "n", "symbol"))


def units(words: Sequence[str], first: int) -> Iterator[tuple[int, Proposal]]:
    """A unit of two words after a number, as a constant."""
    if first and _is_number(words[first - 1]):
        for last, (label, _) in _phrases(words, first):
            if label.pos == "n" and last == first + 1:
                yield last, (Label.of(f'"{label.name.replace("_", "~")}"'), ("unit of two words",))


def with_half(words: Sequence[str], first: int) -> Iterator[tuple[int, Proposal]]:
    """A number whose half comes after its unit."""
    for last, value in (
        with_later_half(words, first) if "half" in words[first + 4 : first + 8] else ()
    ):
        yield last, (Label.of(f'"{value}"'), ("reading half later", "reading numbers"))


@lru_cache(maxsize=_REMEMBERED)
def _is_number(word: str) -> bool:
    return may_begin_value(word, "en") and any(numerals_at([word], 0, "en"))


def _of_value(kind: str, value: str) -> Proposal:
    shape = re.sub(r"\d", "0", value)[:6]
    features = (f"reading {kind}", f"reading {kind.split()[0]}s", f"shape {shape}")
    hour = [f"hour {value[:2]}"] if kind.startswith("clock") else []
    return Label.of(f'"{value}"'), (*features, *hour)


def _names(
    words: Sequence[str], written: Sequence[str], spaced: Sequence[bool], all_cases: str, first: int
) -> Iterator[tuple[int, Proposal]]:
    """`written` has each word as a constant would."""
    if not (words[first].isalnum() or any(map(str.isalnum, words[first]))):
        return
    if words[first][0] == "'" and all_cases[first] == "A":  # It only ends a name.
        return
    quoted = first > 0 and words[first - 1] == '"' and not spaced[first]
    name, glued = "", True
    for last in range(first, min(first + _LONGEST_NAME, len(words))):
        parted = spaced[last] and last > first
        glued &= not parted
        cases = all_cases[first : last + 1]
        capitalised = cases[0] in "A0" and "aaa" not in cases
        if not (capitalised or quoted or glued or cases == "aa"):
            break
        name += "~" * parted + written[last]
        closed = quoted and words[last + 1 : last + 2] == ['"']
        likely = capitalised and cases[-1] in "A0"
        if likely or closed or (cases[-1] != "." and glued) or cases == "aa":
            features = _of_name(cases[:4], cases[-1], all_cases[last + 1 : last + 2], closed)
            yield last, (Label(f'"{name}"', CONSTANT, name), features)
    for proposal in _derived_names(words[first].lower()):
        yield first, proposal


@cache
def _of_name(cases: str, last: str, following: str, closed: bool) -> tuple[str, ...]:
    return "name", f"name {cases}", f"name {last} before {following}", *["name in quotes"] * closed


def _case(word: str) -> str:
    if word[0].isupper() or _LATE_CAPITAL.match(word):
        return "A"
    return "a" if word[0].isalpha() else ".0"[word[0].isdigit()]


@lru_cache(maxsize=_REMEMBERED)
def _derived_names(word: str) -> list[Proposal]:
    """A unit in the singular, and the country that a word like "Austrians" points to."""
    found: list[Proposal] = []
    for stem in lexicon.stems(word, "n"):
        if stem != word and lexicon.has(stem, "n"):
            found.append((Label.of(f'"{stem}"'), ("singular",)))
        for rank, sense in enumerate(lexicon.senses(stem, "a")):
            for name in lexicon.describe(sense.synset).names:
                features = ("pertains", f"pertains {min(rank, 2)} {name[:3] == word[:3]}")
                found.append((Label.of(f'"{name.replace("_", "~")}"'), features))
    return found
