"""The amounts that a sentence states, with their bounds, ranges, scales and units."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from fairseq_drs.text.calendar import is_year
from fairseq_drs.text.numerals import CARDINAL, ORDINAL, SCALES, numerals_at, spelled
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import members
from fairseq_drs.text.wordnet import lexicon
from fairseq_drs.text.words import Cue, Token

BOUNDS = (Is.AT_MOST, Is.AT_LEAST, Is.LESS_THAN, Is.MORE_THAN, Is.ABOUT)
_FOLLOWING = {Is.OR_MORE: Is.AT_LEAST, Is.OR_LESS: Is.AT_MOST, Is.OR_SO: Is.ABOUT}
_CURRENCIES = {
    sign: concept
    for concept, signs in {
        "dollar.n.01": "$ usd",
        "pound.n.02": "£ gbp",
        "euro.n.01": "€ eur",
        "yen.n.02": "¥ jpy",
        "rupee.n.01": "₹ inr",
    }.items()
    for sign in signs.split()
}
_SYMBOLS = {"ft": "foot.n.02", "lb": "pound.n.01", "lbs": "pound.n.01", "oz": "ounce.n.03"}
_HOUR = "hour.n.01"
_INCH = "inch.n.01"
_NEVER_NUMBERS = ("NOUN", "PROPN", "ADP", "AUX", "PART", "CCONJ", "SCONJ")
_COUNTED = ("NOUN", "PROPN", "SYM", "ADJ")
_MODIFYING = ("nummod", "compound", "flat", "advmod", "amod", "det", "fixed", "conj")
_LONGEST_TIME = 5  # Words before the "uur" of a time of day.
_LONGEST_PREFIX = 3  # Letters before a currency's sign, as in "US$".


class Limit(NamedTuple):
    """A number as the PMB writes it, with its kind of bound. `Is.EXACTLY` is none."""

    kind: Is
    value: str
    words: Sequence[Token]  # Those of the number.


class Amount(NamedTuple):
    """`words` are all that state it. `unit` is the concept of a symbol among them, such as "$".

    A vague amount, such as "thousands", has the least that it can be as its limit.
    """

    words: Sequence[Token]
    limits: Sequence[Limit]
    unit: str = ""
    is_vague: bool = False
    trailing: Sequence[Token] = ()  # A bound after the number or its noun, as in "or more".

    @property
    def head(self) -> Token:
        """The word that the tree takes for the head of its number."""
        return min(self.limits[0].words, key=lambda word: len(word.path()))

    @property
    def counted(self) -> Token | None:
        """The noun that it counts, as "people" in "at most 12 people"."""
        word, last = self.head, self.limits[-1].words[-1]
        while word in self.words and word.head and word.relation in _MODIFYING:
            word = word.head
        if word.place > last.place and word not in self.words and word.tag in _COUNTED:
            return word
        if self.head.form in SCALES[last.text.language] and last.text.language != "en":
            # Italian counts with a preposition, as in "un milione di euro".
            nouns = (noun for word in self.limits[0].words for noun in word.dependents("nmod"))
            return next((noun for noun in nouns if not noun.dependents("det")), None)
        has_total = any(word.is_a(Is.OF) for word in self.limits[0].words)
        following = last.text.tokens[last.place + 1 : last.place + 2]
        is_mistagged = self.head.tag in ("VERB", "ADV")
        counts_next = is_mistagged or has_total or (bool(self.limits[1:]) and not self.unit)
        return next((noun for noun in following if noun.tag == "NOUN" and counts_next), None)

    @property
    def whole(self) -> Token | None:
        """That of which it is a part, as "workers" in "two of the workers"."""
        nouns = (noun for word in self.words for noun in word.dependents("nmod", "obl"))
        parts = (n for n in nouns if n.has(Is.OF, "case") and n.place > self.words[-1].place)
        return None if self.counted else next(parts, None)


def amounts_of(words: Sequence[Token]) -> Iterator[Amount]:
    """The amounts of a sentence, from left to right."""
    reader, place = _Reader(words), 0
    while place < len(words):
        if amount := reader.amount_at(place):
            yield amount
        place = amount.words[-1].place - words[0].place + 1 if amount else place + 1


def _is_vague(word: Token) -> bool:
    """Whether a word is the plural of a scale, as "thousands" is."""
    return word.is_a(*_VAGUE)


_VAGUE = {Is.TENS: 10, Is.DOZENS: 12, Is.HUNDREDS: 100, Is.THOUSANDS: 1000}
_VAGUE |= {Is.MILLIONS: 10**6, Is.BILLIONS: 10**9}


def verb_lasting(unit: Token) -> Token | None:
    """The verb of "slaapt acht uur". A verb's time of day has a preposition, or minutes."""
    if not unit.is_a(Is.CLOCK_OR_LENGTH) or unit.place < 1 or unit.dependents("cop"):
        return None
    number, *before = reversed(unit.text.tokens[max(unit.place - _LONGEST_TIME, 0) : unit.place])
    # The tree often misplaces the preposition of "om ongeveer acht uur".
    opener = next((word for word in before if word.tag not in ("NUM", "ADV", "ADJ", "X")), number)
    is_predicate = "xcomp" in (number.relation, unit.relation)
    if unit.preposition or opener.tag == "ADP" or is_predicate or not number.form.isalnum():
        return None
    governor = next((word for word in unit.path() if word not in (number, unit)), unit)
    return governor if governor.tag == "VERB" else None


def _written(value: Decimal) -> str:
    return f"{value.normalize():f}"


class _Reader:
    def __init__(self, words: Sequence[Token]) -> None:
        self._words, self._language = words, words[0].text.language
        self._forms = [word.form or " " for word in words]
        if self._forms[-1][0].isdigit():  # The full stop of "$1.2B." stays on its word.
            self._forms[-1] = self._forms[-1].rstrip(".")
        self._last: Amount | None = None

    def _at(self, place: int) -> Token:
        return self._words[place] if 0 <= place < len(self._words) else self._words[0].text.nothing

    def amount_at(self, first: int) -> Amount | None:
        """The amount whose first number starts here."""
        if (word := self._words[first]).tag in _NEVER_NUMBERS and word.form.isalpha():
            if not word.is_a(Is.HALF, Is.NUMBER, *_VAGUE):
                return None
        vague = self._vague(first)
        if not (limit := vague or self._fraction(first) or self._number(first)):
            return None
        limits = [limit] if vague else self._range(limit) or [self._with_total(limit)]
        limit = limits[0]
        end = self._place(limits[-1].words[-1]) + 1
        start, end, unit = self._with_unit(self._place(limit.words[0]), end)
        trailing: Sequence[Token] = ()
        if limits[1:]:
            start -= self._at(start - 1).is_a(Is.BETWEEN)
        elif not vague and (cue := self._bound(start, limit) or self._bound_after(end, limit)):
            limits = [limit._replace(kind=_FOLLOWING.get(cue.kind, cue.kind))]
            trailing = cue.words if cue.kind in _FOLLOWING else ()
            start = min(start, self._place(cue.words[0]))
        self._last = Amount(self._words[start:end], limits, unit, bool(vague), trailing)
        return self._last

    def _place(self, word: Token) -> int:
        return word.place - self._words[0].place

    def _number(self, first: int) -> Limit | None:
        word, form = self._at(first), self._forms[first] if first < len(self._forms) else " "
        following = self._at(first + 1)
        scaled = following.form in SCALES[self._language]
        is_half = word.is_a(Is.HALF) and self._at(first + 2).form in SCALES[self._language]
        # A long numeral in one word can look like an adjective.
        is_numeral = word.tag in ("NUM", "VERB", "ADV", "X") or self._compound(form)
        if not (form[0].isdigit() or is_numeral or scaled or is_half):
            return None
        if word.tag in ("VERB", "ADV") and not form[0].isdigit() and self._language == "en":
            return None
        numerals = [
            n for n in numerals_at(self._forms, first, self._language) if n.kind == CARDINAL
        ]
        if not numerals:
            value = self._compound(form)
            return Limit(Is.EXACTLY, _written(value), [word]) if value else None
        last, value, _ = max(numerals)
        # In "a million and a half", the half is one of the scale before it.
        scales = map(SCALES[self._language].get, self._forms[max(last - 3, first) : last - 1])
        scale = max(filter(None, scales), default=None)
        if scale and value % 1 and self._at(last).is_a(Is.HALF):
            value = int(value) + Decimal(scale) / 2
        return Limit(Is.EXACTLY, _written(value), self._words[first : last + 1])

    def _compound(self, form: str) -> Decimal | None:
        """Dutch writes 108 as one word, "honderdacht"."""
        for name, scale in SCALES[self._language].items() if self._language != "en" else ():
            times, found, rest = form.partition(name)
            parts = [spelled(part, self._language) for part in (times, rest) if found and part]
            if found and rest and all(part and part.kind == CARDINAL for part in parts):
                values = [Decimal(1), *(part.value for part in parts if part)]
                return values[-2] * scale + values[-1]
        return None

    def _vague(self, first: int) -> Limit | None:
        """The least that "thousands", "tens of thousands" or "several hundred" can be."""
        scale = SCALES[self._language].get(self._at(first).form)
        if scale and (cue := self._at(first - 1).ending(Is.SOME, Is.MANY)):
            return Limit(Is.MORE_THAN, str(2 * scale), [*cue.words, self._at(first)])
        if not _is_vague(self._at(first)) or self._at(first - 1).is_number:
            return None
        if any(word.tag == "NUM" for word in self._at(first).children):
            return None
        last = first + 2 * (self._at(first + 1).is_a(Is.OF) and _is_vague(self._at(first + 2)))
        words, least = self._words[first : last + 1], 2
        for word in words:
            least *= next((size for kind, size in _VAGUE.items() if word.is_a(kind)), 1)
        return Limit(Is.MORE_THAN, str(least), words)

    def _fraction(self, first: int) -> Limit | None:
        """As in "two thirds", "by a third" and "one in five". "A third was hurt" is no fraction."""
        word, (top, _, bottom) = self._at(first), self._forms[first].partition("-")
        if not (word.is_number or word.is_a(Is.INDEFINITE_ARTICLE) or (bottom and top.isalpha())):
            return None
        _, slash, size_word, after = (self._at(first + step) for step in range(4))
        if slash.form == "/" and top.isdecimal() and size_word.form.isdecimal():
            # "The 9/11 attacks" and "on 3/4" have dates.
            before = self._at(first - 1)
            counts = after.tag == "NOUN" and not before.is_a(Is.DETERMINER, Is.PLACING)
            is_proper = int(top) < int(size_word.form) and not is_year(size_word.form)
            if (counts or after.is_a(Is.OF)) and is_proper and before.form != "/":
                return Limit(Is.EXACTLY, f"{top}/{size_word.form}", [word, slash, size_word])
        if word.is_number and (per := self._at(first + 1).within(Is.PER)):
            parts = self._number(first), self._number(first + 1 + len(per.words))
            if parts[0] and parts[1] and not is_year(parts[1].value):
                if Decimal(parts[0].value) < Decimal(parts[1].value):
                    last = self._place(parts[1].words[-1])
                    value = f"{parts[0].value}/{parts[1].value}"
                    return Limit(Is.EXACTLY, value, self._words[first : last + 1])
        last = first if bottom else first + 1 + (self._at(first + 1).form == "-")
        part = bottom or self._at(last).form
        ordinal = spelled(part.removesuffix("s"), self._language)
        size = ordinal.value if ordinal and ordinal.kind == ORDINAL and ordinal.value > 2 else 0
        size = 4 if part in members(self._language, Is.QUARTER) else size
        count = spelled(top, self._language)
        is_part = self._at(last + 1).is_a(Is.OF) or self._at(first - 1).is_a(Is.AGENT_PREPOSITION)
        is_plural = part.endswith("s") and part not in members(self._language, Is.QUARTER)
        if not size or not (is_part or is_plural) or self._at(last).relation == "amod":
            return None
        if (numerator := count.value if count else word.is_a(Is.INDEFINITE_ARTICLE)) in (0, size):
            return None
        return Limit(Is.EXACTLY, f"{int(numerator)}/{size}", self._words[first : last + 1])

    def _range(self, low: Limit) -> list[Limit]:
        """As in "10 to 20 workers". "From 10 to 20" may be a change, and "3 to 0" a score."""
        first, link = self._place(low.words[0]), self._place(low.words[-1]) + 1
        before = self._at(first - 1 - (self._at(first - 1).form in _CURRENCIES))
        joins = self._at(link).is_a(Is.RANGING) and not before.is_a(Is.FROM)
        if "/" in low.value or not (
            joins or (self._at(link).is_a(Is.AND) and before.is_a(Is.BETWEEN))
        ):
            return []
        is_money = self._at(link + 1).form in _CURRENCIES or self._at(first - 1).form in _CURRENCIES
        if not (high := self._number(link + 1 + (self._at(link + 1).form in _CURRENCIES))):
            return []
        scale = SCALES[self._language].get(high.words[-1].form, 1)
        least = Decimal(low.value)
        least *= scale if not low.words[1:] and least * scale < Decimal(high.value) else 1
        noun = self._at(self._place(high.words[-1]) + 1)
        counts = is_money or noun.tag in ("NOUN", "ADJ", "SYM") or before.is_a(Is.BETWEEN)
        is_period = is_year(low.value) and is_year(high.value) and not is_money
        if not counts or is_period or least >= Decimal(high.value):
            return []
        return [Limit(Is.AT_LEAST, _written(least), low.words), high._replace(kind=Is.AT_MOST)]

    def _with_total(self, part: Limit) -> Limit:
        """ "3 of 12 pumps" are three pumps, also where the tree misses that they are a part."""
        link = self._place(part.words[-1]) + 1
        total = self._number(link + 1) if self._at(link).is_a(Is.OF) else None
        noun = self._at(self._place(total.words[-1]) + 1) if total else None
        if not total or not noun or noun.tag != "NOUN" or noun.head in part.words:
            return part
        return part._replace(words=[*part.words, self._at(link), *total.words])

    def _with_unit(self, start: int, end: int) -> tuple[int, int, str]:
        before, after = self._at(start - 1), self._at(end)
        if unit := _CURRENCIES.get(before.form):
            prefix = self._at(start - 2)
            touches = prefix.span[1] == before.span[0] and prefix.form.isalpha()
            return start - 1 - (touches and len(prefix.form) <= _LONGEST_PREFIX), end, unit
        follows_feet = self._last and self._last.unit == _SYMBOLS["ft"]
        if after.form == "in" and follows_feet and self._last and before is self._last.words[-1]:
            return start, end + 1, _INCH
        unit = _HOUR if verb_lasting(after) else _SYMBOLS.get(after.form, "")
        if after.form in _CURRENCIES and not self._at(end + 1).is_number:
            unit = _CURRENCIES[after.form]
        return start, end + bool(unit), unit

    def _bound(self, start: int, limit: Limit) -> Cue | None:
        if not (cue := self._at(start - 1).ending(*BOUNDS)):
            return None
        # The "about" of "talked about 40 people" is a preposition, unless the phrase has another.
        first, noun = cue.words[0], cue.words[0].head
        if first.relation == "case" and not cue.words[1:] and noun and noun not in limit.words:
            is_price = first.is_a(Is.UNDER) and noun.form in _CURRENCIES
            is_oblique = noun.relation in ("obl", "nmod") and not noun.dependents("case")[1:]
            if is_oblique and not is_price:
                return None
        verb = noun if first.relation == "compound" and noun and noun.is_verbal else None
        is_unknown = (
            verb and self._language == "en" and not lexicon.has(f"{verb.lemma}_{first.form}", "v")
        )
        # The "over" of "took over 12 firms" is a particle, but there is no verb "lose up".
        return cue if not verb or is_unknown else None

    def _bound_after(self, end: int, limit: Limit) -> Cue | None:
        """As in "12 or more people", and in "20 dollars at most", after the noun."""
        for place in (end, end + 1):
            if cue := self._at(place).within(*_FOLLOWING):
                is_comparative = self._at(self._place(cue.words[-1]) + 1).is_number
                if cue.words[0] is self._at(place) and not is_comparative:
                    return cue
        return None
