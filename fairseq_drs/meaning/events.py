"""The events of a DRS, and what the text makes of each."""

from collections import defaultdict
from collections.abc import Iterator

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.graph import Graph
from fairseq_drs.logic import word_classes
from fairseq_drs.logic.index import NOW
from fairseq_drs.logic.scopes import Complex, Operator, Scope
from fairseq_drs.meaning.entities import Entities
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.phrases import phrase_at
from fairseq_drs.meaning.values import Entity, Event, Status, Tense
from fairseq_drs.text.spans import Span

# A status that stands earlier here hides those after it.
_STATUSES: dict[Operator, Status] = {
    Operator.IMPLIES: "conditional",
    Operator.NOT: "negated",
    Operator.POSSIBLY: "possible",
    Operator.OR: "possible",
    Operator.NECESSARILY: "necessary",
}
_SPEAKERS = ("Agent", "Experiencer", "Pivot", "Causer", "Attribute", "Theme")
_CIRCUMSTANCES = ("Time", "Location", "TIN", "Participant", "EQU", "Degree")


def events_of(graph: Graph) -> list[Event]:
    """The events of a graph of clauses, in the order of the text."""
    return list(_Events(Facts(graph)))


class _Events:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._entities = facts, Entities(facts)
        self._within: dict[Scope, tuple[Complex, Scope]] = {}
        self._contents: dict[str, Scope] = {}
        for scope in facts.reading.top.walk():
            for condition in scope.complexes:
                self._within |= dict.fromkeys(condition.scopes, (condition, scope))
                if condition.holder and condition.operator is Operator.CONTENT:
                    self._contents[condition.holder] = condition.scopes[0]

    def __iter__(self) -> Iterator[Event]:
        facts = self._facts
        names = filter(facts.is_event, facts.concepts)
        for name in sorted(names, key=lambda name: facts.spans[name][:1]):
            if not is_constant(name) and (concept := facts.concept(name)):
                word = facts.between(facts.spans[name][:1]) or concept.lemma
                places = [self._phrase(each, name) for each in facts.targets(name, "Location")]
                yield Event(
                    name,
                    word,
                    str(concept),
                    *self._status(name),
                    self._tense(name),
                    self._time(name),
                    ", ".join(filter(None, places)) or None,
                    self._participants(name),
                )

    def _status(self, name: str) -> tuple[Status, str | None]:
        """Only what stands within the nearest report counts: "did not say" denies nothing said."""
        facts, operators, holder = self._facts, [], None
        scope, reported = facts.reading.homes[name], False
        while scope in self._within and not reported:
            condition, scope = self._within[scope]
            if reported := condition.operator is Operator.CONTENT:
                holder = self._attitude(condition.holder)
            operators.append(condition.operator)
        modifiers = (facts.concept(each) for each in facts.targets(name, "Manner", "Degree"))
        lemmas = {each.lemma for each in modifiers if each}
        verb = facts.concept(holder or "")
        attitude = verb.lemma if verb else ""
        operators += [Operator.NOT] * bool(
            lemmas & word_classes.PRIVATIVE or attitude in word_classes.COUNTERFACTIVE
        )
        operators += [Operator.POSSIBLY] * bool(lemmas & word_classes.NONCOMMITTAL)
        if operators.count(Operator.NOT) % 2 == 0:
            operators = [each for each in operators if each is not Operator.NOT]
        source = self._speaker(holder) if holder else None
        asked = any(facts.text.word_at(start).is_questioned for start, _ in facts.spans[name])
        if asked or any('"?"' in self._values(each) for _, each in facts.roles(name)):
            return "questioned", source
        if self._is_command(name):
            return "negated" if Operator.NOT in operators else "commanded", source
        if found := [status for operator, status in _STATUSES.items() if operator in operators]:
            return found[0], source
        if reported and not facts.targets(name, "Time"):
            return "possible", source  # As in "wants to leave".
        if holder and attitude in word_classes.FACTIVE | word_classes.VERIDICAL:
            outer = self._status(holder)[0]
            if outer == "asserted" or (attitude in word_classes.FACTIVE and outer != "reported"):
                return "asserted", source
        return "reported" if reported else "asserted", source

    def _values(self, name: str) -> list[str]:
        return [name, *self._facts.targets(name, "EQU", "Name", "Quantity")]

    def _is_command(self, name: str) -> bool:
        facts = self._facts
        governed = any(facts.is_event(other) for _, other in facts.roles_to(name))
        subjects = (v for each in facts.targets(name, *_SPEAKERS) for v in self._values(each))
        modal = self._within.get(facts.reading.homes[name])
        plain = modal is None or modal[0].operator is Operator.NOT
        return plain and not governed and not facts.targets(name, "Time") and '"hearer"' in subjects

    def _attitude(self, holder: str | None) -> str | None:
        """The verb of a report. In PMB 3.0.0 it has a proposition, and that has the content."""
        if holder is None or not self._facts.is_a(holder, "proposition.n.01"):
            return holder
        return next((other for _, other in self._facts.roles_to(holder)), None)

    def _speaker(self, verb: str) -> str | None:
        roles = self._participants(verb, clauses=False)
        members = next((roles[role] for role in _SPEAKERS if role in roles), ())
        return " and ".join(each.phrase for each in members) or None

    def _tense(self, name: str) -> Tense | None:
        for time in self._facts.targets(name, "Time"):
            if ("TPR", NOW) in (roles := self._facts.roles(time)):
                return "past"
            if ("TPR", NOW) in self._facts.roles_to(time):
                return "future"
            if ("EQU", NOW) in roles:
                return "present"
        return None

    def _time(self, name: str) -> str | None:
        facts, spans = self._facts, []
        if not facts.spans[name]:
            return None
        here = facts.around(facts.spans[name][0])  # Other sentences may speak of the same day.
        times = [each for each in facts.targets(name, "Time") if not facts.is_event(each)]
        for time in times:
            roles = here.roles(time) + here.roles_to(time)
            tense = any(other == NOW and role in ("TPR", "EQU") for role, other in roles)
            spans += [] if tense else [phrase_at(facts, time, span) for span in here.spans[time]]
            for role, other in roles:
                if is_constant(other):
                    spans += here.value_spans[time, other] if other != NOW or not tense else []
                elif role != "Time" and other not in times and not facts.is_event(other):
                    times.append(other)
        return facts.between(spans)

    def _phrase(self, name: str, event: str) -> str | None:
        entity = self._entities.of.get(name)
        return entity.phrase if entity else self._facts.between(self._extent(name, event))

    def _participants(self, name: str, clauses: bool = True) -> dict[str, tuple[Entity, ...]]:
        facts, found = self._facts, defaultdict(list)
        roles = [each for each in facts.roles(name) if each[0] not in _CIRCUMSTANCES]
        # In clauses, a thing has its adjective as an attribute.
        roles += [
            ("Theme", other)
            for other in facts.sources(name, "Attribute", "Colour")
            if not facts.is_event(other)
        ]
        roles.sort(key=lambda each: (facts.start(each[1]) or 0, each[0]))
        for role, target in roles:
            for member in self._entities.members(target):
                if entity := self._entities.of.get(member):
                    found[role].append(entity)
                elif clauses and not is_constant(member) and (concept := facts.concept(member)):
                    phrase = facts.between(self._extent(member, name)) or concept.lemma
                    found[role].append(Entity(member, phrase, str(concept)))
        content = self._contents.get(name)
        if clauses and content and not any(each in content.referents for _, each in roles):
            phrase = facts.between(self._extent(name, name)) or "proposition"
            found["Topic"].append(Entity(f"{name}-content", phrase, "proposition.n.01"))
        return {role: tuple({e.id: e for e in members}.values()) for role, members in found.items()}

    def _extent(self, name: str, governor: str) -> list[Span]:
        """The spans of a clause or a modifier, on its own side of the verb that governs it."""
        facts = self._facts
        content = self._contents.get(name)
        names = [] if content and not facts.is_event(name) or name == governor else [name]
        names += [each for scope in content.walk() for each in scope.referents] if content else []
        if not names or not facts.spans[governor]:
            return []
        here = facts.around(facts.spans[governor][0])
        heads = [(each, span) for each in names for span in here.spans[each][:1]]
        own = [span if facts.is_event(n) else phrase_at(facts, n, span) for n, span in heads]
        verb = facts.spans[governor][0][0]
        after = not own or max(own)[0] > verb
        parts = []
        for event in filter(facts.is_event, names):
            for _, other in facts.roles(event):
                spans = here.value_spans[event, other] if is_constant(other) else here.spans[other]
                if spans and facts.spans[event] and other != governor:
                    near = min(spans, key=lambda span: abs(span[0] - facts.spans[event][0][0]))
                    parts.append(phrase_at(facts, other, near))
        return [span for span in own + parts if (span[0] > verb) == after and span[0] != verb]
