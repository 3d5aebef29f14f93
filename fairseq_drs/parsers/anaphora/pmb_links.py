"""The PMB's own anaphora, as documents with coreference. SBN has no anchors, so few are clear."""

import re

from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.coreference import Coreferent, Coverage, MarkedMention
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.sbn.items import read
from fairseq_drs.text.pronouns import PRONOUNS, Agreement
from fairseq_drs.text.sentences import tokenize

_GENDERED = ("male.n.02", "female.n.02")


def links_of(text: str, drs: Drs, language: str) -> Coreferent | None:
    """For an SBN with at most one ``ANA``, whose words can be told from the text."""
    graph, sentence = read(drs.clauses), tokenize(text, language).readable
    words = zip(sentence.spans, map(str.lower, sentence.words), strict=True)
    pronouns = {span: PRONOUNS[language][w] for span, w in words if w in PRONOUNS[language]}
    links = [role for role in graph.roles if role.label == "ANA"]
    if not pronouns or len(links) > 1 or len(pronouns) > 2:
        return None
    anaphor = MarkedMention(*max(pronouns), "linked")
    if not links:
        # The PMB leaves "it" and "they" open, and writes "he himself" with EQU.
        gendered = pronouns[max(pronouns)].agreement in (Agreement.MALE, Agreement.FEMALE)
        equal = any(r.label == "EQU" and isinstance(r.target, int) for r in graph.roles)
        mentions = [MarkedMention(*span, str(n)) for n, span in enumerate(pronouns)]
        clear = gendered and not equal and language == "en"
        return Coreferent(sentence.text, mentions, Coverage.PRONOUN, language) if clear else None
    if not isinstance(target := links[0].target, int):
        return None
    spelled = [str(r.target).strip('"') for r in graph.roles if r[:2] == (target, "Name")]
    if len(pronouns) == 2:
        span = min(pronouns) if not spelled and graph.nodes[target].label in _GENDERED else None
    else:
        roles = [r.target for r in graph.roles if r[:2] == (target, "Role")]
        nouns = (graph.nodes[n].label for n in (*roles, target) if isinstance(n, int))
        word = re.escape(
            [*spelled, *(Concept.of(noun).lemma for noun in nouns if "." in noun), "?"][0]
        )
        found = re.search(rf"\b{word}s?\b", sentence.text[: anaphor.start], re.IGNORECASE)
        span = found.span() if found else None
    if span is None:
        return None
    return Coreferent(
        sentence.text, [MarkedMention(*span, "linked"), anaphor], Coverage.PRONOUN, language
    )
