"""What a parser says of a word beyond its nodes."""

from typing import Literal, NamedTuple

from fairseq_drs.text.spans import Span


class Form(NamedTuple):
    """The grammatical form of the words in `span`. A field that does not apply is None."""

    span: Span
    phrase: Span  # A noun with its determiners and modifiers, or a predicate's clause.
    happened: float | None = None  # The chance that its event has happened or is happening.
    mood: Literal["statement", "question", "command"] | None = None
    aspect: Literal["simple", "progressive", "perfect", "perfect progressive"] | None = None
    voice: Literal["active", "passive"] | None = None
    definite: bool | None = None
    plural: bool | None = None
    tag: str | None = None  # The universal part of speech, such as VERB.
    gender: Literal["masculine", "feminine", "neuter", "common"] | None = None  # Grammatical.
