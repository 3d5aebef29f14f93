"""The candidate antecedents of each mention, and the features of each pair."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.parsers.anaphora.discourse import Discourse
from fairseq_drs.parsers.anaphora.mentions import Article, Kind, Mention
from fairseq_drs.text.pronouns import may_refer
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.wordnet import lexicon

FEATURE_VALUES = 32  # Each feature is a number below this.
MENTION_FEATURES, PAIR_FEATURES = 17, 15
VECTORS = 3  # Of a mention's own words, of its phrase, and of its verb.
CONTEXT = np.arange(-8, 5)  # The mentions around an anaphor that it attends to.
BOUNDS = (0, 1, 2, 3, 4, 6, 9, 14, 21, 32, 48, 100, 300)  # Counts are told by their steps.
STEPS = np.array(BOUNDS)
# How many earlier mentions each kind looks at. One with "a" is new, unless it is a predicate.
_FOR_PRONOUNS, _FOR_NOUNS, _FOR_INDEFINITES = 40, 24, 6
_NAMES, _REPEATS = 10, 4  # Further off: the latest names, and the latest with each of its words.
_MARKS = {",": 1, "(": 2, "'s": 3, "and": 4}
_AHEAD = 12  # Later mentions that an anaphor looks at.
_WORDS, _DEEPEST = 4, 12  # Compared of a name or a phrase, and of a synset's lineage.


class Window(NamedTuple):
    """Some anaphors with their candidate antecedents, which stand together in text order."""

    rows: np.ndarray  # (rows,): the mentions that take part, by their numbers.
    mention_features: np.ndarray  # (rows, MENTION_FEATURES)
    anaphors: np.ndarray  # (anaphors,): places in `rows`.
    context: np.ndarray  # (anaphors, CONTEXT): places in `rows`.
    owners: np.ndarray  # (pairs,): places in `anaphors`.
    antecedents: np.ndarray  # (pairs,): places in `rows`.
    pair_features: np.ndarray  # (pairs, PAIR_FEATURES)


class _Columns(NamedTuple):
    """What pairs are compared by. Words are numbers, and 0 is none."""

    segment: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    role: np.ndarray
    verb: np.ndarray
    initials: np.ndarray
    lemmas: np.ndarray  # (mentions, _WORDS), as are the next two.
    name: np.ndarray
    modifiers: np.ndarray
    lineage: np.ndarray  # (mentions, _DEEPEST)


class Reading(NamedTuple):
    """A parsed document. `vectors` has each segment's words."""

    discourse: Discourse
    segments: Sequence[Segment]
    mentions: Sequence[Mention]
    vectors: Sequence[np.ndarray]


class Table:
    """The mentions of some documents, numbered through, each with its candidates."""

    def __init__(self, *documents: Reading) -> None:
        self.options: list[list[int]] = []
        mention_rows: list[list[int]] = []
        ahead: list[list[int]] = []
        vectors, bounds, columns = [], [], []
        related, numbers = {-1: 0}, {"": 0}
        total = sum(len(each.mentions) for each in documents)
        for discourse, segments, mentions, words in documents:
            first = len(self.options)
            self.options += [[first + n for n in each] for each in _options(mentions)]
            vectors += [_vectors(each, words[each.segment]) for each in mentions]
            mention_rows += _own_features(mentions, discourse, segments)
            ahead += _ahead(mentions, discourse)
            bounds += [(first, len(self.options) - 1)] * len(mentions)
            columns += _columns(mentions, segments, numbers)
            for (one, other), ways in _related(mentions, discourse).items():
                related[(first + one) * total + first + other] = ways
        self.vectors, self._own = np.array(vectors, np.float16), np.array(mention_rows)
        self._first, self._last = np.array(bounds).T
        self._ahead = np.where((later := np.array(ahead)) < 0, -1, later + self._first[:, None])
        self._columns = _Columns(*map(np.array, zip(*columns, strict=True)))
        self._related = np.array(sorted(related.items())).T.copy()

    def window(self, anaphors: Sequence[int]) -> Window:
        """Each of these mentions must have an option."""
        counts = [len(self.options[each]) for each in anaphors]
        owners, numbers = np.repeat(np.arange(len(anaphors)), counts), np.array(anaphors)
        later, earlier = numbers[owners], np.concatenate([self.options[n] for n in anaphors])
        context = (numbers[:, None] + CONTEXT).clip(
            self._first[numbers, None], self._last[numbers, None]
        )
        rows = np.bincount(np.concatenate([context.ravel(), earlier])).nonzero()[0]
        anaphor_rows, around, antecedents = map(rows.searchsorted, (numbers, context, earlier))
        heads = self.vectors[rows, 0].astype(float)
        heads /= np.linalg.norm(heads, axis=1, keepdims=True) + 1e-6
        # Rounded, so that equal words tie in any batch. Ranked, as each encoder has its own range.
        cosines = (heads[anaphor_rows] @ heads.T)[owners, antecedents].astype(np.float32)
        order = np.lexsort((-cosines, owners))
        likeness = np.argsort(order) - owners.searchsorted(owners)
        features = [STEPS.searchsorted(likeness), *self._compared(later, earlier)]
        return Window(
            rows, self._own[rows], anaphor_rows, around, owners, antecedents, np.stack(features, 1)
        )

    def _compared(self, later: np.ndarray, earlier: np.ndarray) -> Iterator[np.ndarray]:
        one, other = (_Columns(*(c[each] for c in self._columns)) for each in (later, earlier))
        beside = one.segment == other.segment
        yield STEPS.searchsorted(one.segment - other.segment)
        yield STEPS.searchsorted(later - earlier)
        yield beside * (1 + STEPS.searchsorted(one.start - other.stop))
        holds = (other.start <= one.start) & (one.stop <= other.stop)
        is_held = (one.start <= other.start) & (other.stop <= one.stop)
        yield beside * (1 + holds + 2 * is_held)
        yield (one.role == other.role) + 2 * (one.verb == other.verb) * (one.verb > 0)
        yield _overlap(one.lemmas, other.lemmas) + 8 * (one.lemmas[:, 0] == other.lemmas[:, 0])
        abbreviated = (one.initials == other.name[:, 0]) | (other.initials == one.name[:, 0])
        same_end = one.name[:, 0] == other.name[:, 0]
        yield _overlap(one.name, other.name) + 8 * same_end + 16 * abbreviated
        yield _overlap(one.modifiers, other.modifiers)
        crossed = _shared(one.lemmas, other.modifiers), _shared(one.modifiers, other.lemmas)
        yield (crossed[0] > 0) + 2 * (crossed[1] > 0)
        common = ((one.lineage == other.lineage) & (one.lineage > 0)).sum(1)
        yield common
        yield (common == (one.lineage > 0).sum(1)) + 2 * (common == (other.lineage > 0).sum(1))
        keys, relations = self._related
        wanted = later * len(self.options) + earlier
        places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        found = relations[places] * (keys[places] == wanted)
        yield found % 16
        yield found // 16
        # In "Before his death, Jacob wrote", that the next subject is Jacob speaks for Jacob.
        alike = np.zeros(len(later), int)
        for bit, coming in enumerate(self._ahead[later].T):
            names, lemmas = self._columns.name[coming], self._columns.lemmas[coming, 0]
            same = (_shared(names, other.name) > 0) | (lemmas == other.lemmas[:, 0])
            alike |= (same & (coming >= 0)) << bit
        yield alike


def topic_of(lineage: tuple[int, ...]) -> int:
    """WordNet's class of a noun, such as that of animals."""
    return lexicon.topic(lineage[-1]) if lineage else 0


def _options(mentions: Sequence[Mention]) -> Iterator[list[int]]:
    uses: dict[str, list[int]] = defaultdict(list)
    names: list[int] = []
    for number, mention in enumerate(mentions):
        keys = {*mention.lemmas, *mention.name, _initials(mention.name)} - {""}
        keys = {str(mention.agreement)} if mention.is_pronoun else keys
        far = {each for key in keys for each in uses[key][-_REPEATS:]} | set(names[-_NAMES:])
        if mention.is_pronoun:
            near = _FOR_PRONOUNS
        elif mention.article == Article.INDEFINITE:
            near, far = _FOR_INDEFINITES, set()
        else:
            near = _FOR_NOUNS
        yield sorted(far.union(range(max(number - near, 0), number)))
        for key in keys:
            uses[key].append(number)
        names += [number] * bool(mention.name)


def _ahead(mentions: Sequence[Mention], discourse: Discourse) -> Iterator[list[int]]:
    """Of the nouns after each: the first, the first subject, the first that it cannot be, and the
    last. Without one in its sentence, -1."""
    for number, mention in enumerate(mentions):
        near = range(number + 1, min(number + _AHEAD, len(mentions)))
        nouns = [
            n for n in near if mentions[n].segment == mention.segment and not mentions[n].is_pronoun
        ]
        if not nouns:
            yield [-1] * 4
            continue
        apart = discourse.fellows(mention.referent) | discourse.neighbours(mention.referent)
        subjects = [n for n in nouns if mentions[n].is_subject]
        others = [n for n in nouns if mentions[n].referent in apart]
        yield [next(iter(each), -1) for each in (nouns, subjects, others, nouns[::-1])]


def _initials(name: Sequence[str]) -> str:
    long = [word for word in name if may_refer(word, "en")]
    return "".join(word[0] for word in long) if len(long) > 1 else ""


def _vectors(mention: Mention, words: np.ndarray) -> list[np.ndarray]:
    """A segment's last vector is of all of it, and stands in for a verb that is not there."""
    verb = words[-1 if mention.verb is None else mention.verb]
    return [_mean(words, mention.words), _mean(words, mention.phrase), verb]


def _mean(words: np.ndarray, places: range) -> np.ndarray:
    inside = words[places.start : places.stop]
    mean: np.ndarray = inside[0] if len(inside) == 1 else inside.sum(0, np.float32) / len(inside)
    return mean


def _own_features(
    mentions: Sequence[Mention], discourse: Discourse, segments: Sequence[Segment]
) -> Iterator[list[int]]:
    phrases: dict[int, list[Mention]] = defaultdict(list)
    for mention in mentions:
        phrases[mention.segment].append(mention)
    uses: dict[str, int] = defaultdict(int)
    for group in phrases.values():
        words = segments[group[0].segment].words
        subjects = [m.words[0] for m in group if m.is_subject and not m.is_pronoun]
        for place, each in enumerate(group):
            first, word = each.words[0], words[each.words[0]]
            aside = words[:first].count("(") > words[:first].count(")")
            around = (words[n : n + 1] for n in (each.phrase.start - 1, each.words.stop))
            before, after = (_MARKS.get("".join(mark), 0) for mark in around)
            holders = [m.words[0] for m in group if first in m.phrase and m is not each]
            shielded = bool(each.thing and discourse.position(each.thing))
            counts = (place, first, len(each.phrase), uses[each.lemmas[0]], each.segment)
            yield [
                each.kind,
                each.agreement,
                each.article,
                (None, False, True).index(each.plural),
                topic_of(each.lineage),
                each.role,
                (each.verb is not None) + each.is_subject,
                min(len(holders), 3) + 4 * any(holder > first for holder in holders),
                each.quoted + 2 * shielded,
                word[0].isupper() + 2 * min(len(each.name), 3),
                before + 5 * after,
                aside + 2 * any(n < first for n in subjects) + 4 * any(n > first for n in subjects),
                *[bisect_left(BOUNDS, count) for count in counts],
            ]
            uses[each.lemmas[0]] += 1


def _columns(
    mentions: Sequence[Mention], segments: Sequence[Segment], numbers: dict[str, int]
) -> list[tuple[object, ...]]:
    """Each mention's row of `_Columns`."""

    def numbered(words: Iterable[str]) -> list[int]:
        word_numbers = [numbers.setdefault(word, len(numbers)) for word in dict.fromkeys(words)]
        return (word_numbers + [0] * _WORDS)[:_WORDS]

    rows: list[tuple[object, ...]] = []
    for each in mentions:
        words, _, _, language = segments[each.segment]
        around = (words[n].lower() for n in each.phrase if n not in each.words)
        verb = "" if each.verb is None else words[each.verb].lower()
        initials = _initials(each.name)
        rows.append(
            (
                *(each.segment, each.phrase.start, each.phrase.stop, each.role),
                numbered([verb])[0],
                numbered([initials])[0] if initials else -1,
                numbered(each.lemmas),
                numbered(word.replace(".", "") for word in reversed(each.name)),
                numbered(w for w in around if may_refer(w, language) or w[0].isdigit()),
                [*(synset + 1 for synset in each.lineage), *[0] * _DEEPEST][:_DEEPEST],
            )
        )
    return rows


def _related(mentions: Sequence[Mention], discourse: Discourse) -> dict[tuple[int, int], int]:
    """The pairs that the graph relates, with a bit for each way in which it does."""
    numbers = {each.referent: n for n, each in enumerate(mentions) if each.thing}
    guesses = {link.anaphor: link.antecedent for link in discourse.graph.links}
    at = {each.thing.span: each.referent for each in mentions if each.thing}
    found: dict[tuple[int, int], int] = defaultdict(int)
    for referent, number in numbers.items():
        mention = mentions[number]
        verbs = {role.source for role in discourse.parts(referent)}
        linked = {each for verb in verbs for each in discourse.neighbours(verb)}
        ways = (
            discourse.predicated(referent),
            discourse.fellows(referent),
            discourse.neighbours(referent),
            {e for n in discourse.neighbours(referent) | linked for e in discourse.neighbours(n)},
            {at.get(guesses.get(mention.span, (0, 0)), "")} if mention.kind != Kind.NOUN else (),
        )
        for bit, others in enumerate(ways):
            for other in filter(numbers.__contains__, others):
                found[number, numbers[other]] |= 1 << bit
    return found


def _shared(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    equal = np.logical_or.reduce([one == column[:, None] for column in other.T])
    counts: np.ndarray = (equal & (one > 0)).sum(1)
    return counts


def _overlap(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Whether they share a word, and whether each has one that the other lacks."""
    shared = _shared(one, other)
    extra = [(each > 0).sum(1) > shared for each in (one, other)]
    cases: np.ndarray = (shared > 0) + 2 * extra[0] + 4 * extra[1]
    return cases
