"""The stored dev outputs of the papers' systems score what the manual says."""

import gzip
import re

import pytest
from examples import GOLD, ROOT

from fairseq_drs import loads, score


@pytest.mark.parametrize(
    ("name", "architecture"),
    [("lstm", "drs_lstm_bert_char_2enc"), ("transformer", "drs_transformer_8x512")],
)
def test_an_output_scores_its_published_figures(name, architecture, shared):
    output = gzip.decompress((ROOT / f"docs/results/{name}-3.0.0-dev.txt.gz").read_bytes())
    found = score(loads(output.decode()), GOLD["3.0.0"] / "dev.txt")
    row = re.search(rf"^\| `{architecture}` .*", (ROOT / "docs/figures.md").read_text(), re.M)[0]
    assert f"| {found.precision:.1f} | {found.recall:.1f} | {found.f1:.1f} |" in row
