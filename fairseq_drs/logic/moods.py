"""Which words of a text stand in a question. The PMB marks only the words that ask, like "who"."""

from __future__ import annotations

import re
from bisect import bisect_right

from fairseq_drs.drs.clauses import Span
from fairseq_drs.text.documents import sentence_spans

_QUOTED = re.compile(r'["“„«][^"“”„«»]*\?[!?]*["”“»]')
_ENDS_ASKING = re.compile(r"\?[!?)\]\s]*$")


class Questions:
    def __init__(self, text: str | None) -> None:
        self.spans: list[Span] = []
        for start, end in sentence_spans(text, "en") if text and "?" in text else ():
            if _ENDS_ASKING.search(text or "", start, end):
                self.spans.append((start, end))
            else:
                self.spans += [found.span() for found in _QUOTED.finditer(text or "", start, end)]

    def __contains__(self, span: Span) -> bool:
        place = bisect_right(self.spans, (span[0] + 1,))
        return place > 0 and span[0] < self.spans[place - 1][1]
