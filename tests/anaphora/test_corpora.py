import pytest
from coreference import CONLL_2012, CONLLU, GAP

from fairseq_drs import DrsError, loads
from fairseq_drs.anaphora.examples import Labelled, as_line, from_line
from fairseq_drs.anaphora.pmb_links import links_of
from fairseq_drs.data.coreference import read_coreference


def read(content, folder):
    (path := folder / "file").write_bytes(content.encode())
    return list(read_coreference(path))


def antecedents(source):
    """Each anaphor that is trained, with the words that are right for it."""
    labelled, found = Labelled(from_line(as_line(source)), 160), {}
    for pairs, right, _ in labelled.examples():
        words = [labelled.document.words[number].text for number in pairs.words]
        for owner, antecedent, is_right in zip(pairs.owners, pairs.antecedents, right, strict=True):
            found.setdefault(words[pairs.anaphors[owner]], []).extend(
                [words[antecedent]] * bool(is_right)
            )
    return found


@pytest.mark.parametrize("content", [CONLLU, CONLL_2012])
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_mention_is_its_head_or_its_whole_name(content, saved, tmp_path):
    (story,) = read(saved(content), tmp_path)
    assert antecedents(story) == {"her": ["ann", "lee"], "it": ["dog"]}


def test_gap_teaches_only_its_pronoun(tmp_path):
    assert antecedents(*read(GAP, tmp_path)) == {"her": ["ann", "lee"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CONLLU.replace("Entity=(1-person-new", "_"), "file:3: the mention '1' ends"),
        (CONLL_2012.replace("story 0 2 fed - -", "fed"), "file:4: CoNLL-2012 has"),
        (GAP.replace("23", "22"), "file:2: Pronoun does not stand"),
        ("Ann fed her dog.", "file:1: CoNLL-U has"),
    ],
)
def test_a_damaged_file_is_named_with_its_line(content, message, tmp_path):
    with pytest.raises(DrsError, match=message):
        read(content, tmp_path)


@pytest.mark.parametrize(
    ("text", "last", "expected"),
    [("Tom hurt himself.", " ANA -2", {"himself": ["tom"]}), ("Tom hurt him.", "", {"him": []})],
)
def test_the_pmb_teaches_links_and_their_absence(text, last, expected):
    (drs,) = loads(f'male.n.02 Name "Tom" hurt.v.02 Agent -1 Patient +1 male.n.02{last}')
    assert antecedents(links_of(text, drs, "en")) == expected


@pytest.mark.parametrize(
    ("file", "count"),
    [("gum/dev.conllu", 22), ("litbank/coref.conll", 100), ("gap/validation.tsv", 454)],
)
def test_real_corpora_are_read_whole(file, count, shared):
    documents = list(read_coreference(shared / "corpora" / file))
    assert len(documents) == count
    assert all(
        each.text[start:end].strip() for each in documents for start, end, _ in each.mentions
    )
