"""What is said in a text, and by whom. These are the sources of its events, seen by speaker."""

from fairseq_drs.meaning.entities import VAGUE, Entities
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.values import Entity, Quote
from fairseq_drs.text.syntax.speech import speeches


def quotes_of(facts: Facts, entities: Entities) -> list[Quote]:
    """The quotes of a graph, in the order of its text."""
    quotes = []
    for speech in speeches(facts.stances):
        speakers = entities.speakers(speech.speaker)
        phrase, key = (
            " and ".join(getattr(e, part) for e in speakers) for part in ("phrase", "id")
        )
        speaker = Entity(key, phrase, VAGUE[0]) if speakers[1:] else next(iter(speakers), None)
        cue, text = speech.cue and facts.text.shown(speech.cue), facts.text.shown(speech.span)
        quotes.append(Quote(speaker, cue, text, *speech.span, speech.direct))
    return quotes
