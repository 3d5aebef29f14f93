"""A parse's words and trees as CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterator

from fairseq_drs.corpus.value import Drs
from fairseq_drs.text.spans import one_line
from fairseq_drs.text.words import Text

CONLLU = "conllu"


def as_conllu(drs: Drs, number: int) -> str:
    """The DRS with this number, as a document. One without words gives nothing."""
    lines = list(_lines(Text(drs.text or "", drs.lang, drs.words), number))
    return "\n".join([f"# newdoc id = {number}", *lines, ""]) if lines else ""


def _lines(text: Text, document: int) -> Iterator[str]:
    for number, tokens in enumerate(text.sentences, 1):
        first, last = tokens[0].place, tokens[-1].place
        words = text.words[first : last + 1]
        yield f"# sent_id = {document}-{number}"
        yield f"# text = {one_line(text.shown((words[0].start, words[-1].end)))}"
        for place, word in enumerate(words, 1):
            head = 0 if word.head is None else word.head - first + 1
            touches = place < len(words) and words[place].start == word.end
            other = f"TokenRange={word.start}:{word.end}"
            form, lemma = (" ".join(each.split()) or "_" for each in (word.text, word.lemma))
            columns = (place, form, lemma, word.tag, "_", "_", head, word.relation, "_")
            yield "\t".join(map(str, (*columns, f"SpaceAfter=No|{other}" if touches else other)))
        yield ""
