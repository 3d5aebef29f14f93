import re

import numpy as np
import pytest
import resolving
from coreference import CONLL_2012, CONLLU, GAP
from examples import said

from fairseq_drs import DrsError, loads
from fairseq_drs.data.coreference import read_coreference
from fairseq_drs.parsers.anaphora.examples import MarkedDocument, as_line, from_line
from fairseq_drs.parsers.anaphora.pmb_links import links_of


def read(content, folder):
    (path := folder / "file").write_bytes(content.encode())
    return list(read_coreference(path))


THINGS = {
    "Ann Lee": 'female.n.02 Name "Ann Lee"',
    "Bo": 'male.n.02 Name "Bo"',
    "Tom": 'male.n.02 Name "Tom"',
    "her": "female.n.02",
    "himself": "male.n.02",
    "him": "male.n.02",
    "dog": "dog.n.01",
    "It": "entity.n.01",
}


def antecedents(source):
    """Each pronoun that is trained, with the mentions that are right for it."""
    words = re.findall(rf"\b(?:{'|'.join(THINGS)})\b", source.text)
    drs = said(source.text, " | ".join(f"{word}: {THINGS[word]}" for word in words))
    _, segments, mentions = resolving.read(drs)
    vectors = [np.zeros((len(each.words), 2), np.float32) for each in segments]
    labelled, found = MarkedDocument(from_line(as_line(source)), drs.graph, segments, vectors), {}
    for window, _, right, _ in labelled.examples():
        own = [mentions[number] for number in window.rows]
        for owner, option, is_right in zip(window.owners, window.antecedents, right, strict=True):
            if (anaphor := own[window.anaphors[owner]]).is_pronoun:
                found.setdefault(anaphor.lemmas[0], []).extend(
                    [source.text[slice(*own[option].span)]] * bool(is_right)
                )
    return found


@pytest.mark.parametrize("content", [CONLLU, CONLL_2012])
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_mention_is_its_head_or_its_whole_name(content, saved, tmp_path):
    (story,) = read(saved(content), tmp_path)
    assert antecedents(story) == {"her": ["Ann Lee"], "it": ["dog"]}


def test_gap_teaches_only_its_pronoun(tmp_path):
    assert antecedents(*read(GAP, tmp_path)) == {"her": ["Ann Lee"]}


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
    [("Tom hurt himself.", " ANA -2", {"himself": ["Tom"]}), ("Tom hurt him.", "", {"him": []})],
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


def mentions(words, folder, header=""):
    """Each word is its id, form, tag, head and marks."""
    rows = (each.split() for each in words.split(";"))
    lines = (f"{n}\t{w}\t_\t{tag}\t_\t_\t{head}\tdep\t_\tEntity={m}" for n, w, tag, head, m in rows)
    (story,) = read(header + "\n".join(lines).replace("Entity=_", "_"), folder)
    return [(story.text[start:end], entity) for start, end, entity in story.mentions]


@pytest.mark.parametrize("header", ["# global.Entity = entity-GRP-identity\n", ""])
@pytest.mark.parametrize("end", ["person-2)", "2)"])
def test_the_id_is_where_the_header_has_it(header, end, tmp_path):
    words = "1 Ann PROPN 2 (person-1-A2); 2 met VERB 0 _; 3 a DET 4 (person-2; "
    words += f"4 man NOUN 2 {end}"
    assert mentions(words, tmp_path, header) == [("Ann", "1"), ("man", "2")]


def test_a_header_without_an_id_is_refused(tmp_path):
    with pytest.raises(DrsError, match="file:1: global.Entity names no field"):
        mentions("1 Ann PROPN 0 (person)", tmp_path, "# global.Entity = entity\n")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("1 Ann PROPN 2 (e1); 2 sang VERB 0 _; 2.1 _ PRON _ (e1)", [("Ann", "e1")]),
        ("0.1 _ PRON _ (e1; 1 dogs NOUN 2 e1); 2 bark VERB 0 _", [("dogs", "e1")]),
        (
            "1 Men NOUN 2 (e1[1/2]); 2 came VERB 0 _; 3 in ADP 4 (e1[2/2]; 4 it PRON 1 e1[2/2])",
            [("Men", "e1")],
        ),
        ("1 the DET 3 (e1; 2 dog NOUN 3 e1); 3 house NOUN 0 _", [("dog", "e1")]),
    ],
)
def test_mentions_that_are_no_subtree(words, expected, tmp_path):
    assert mentions(words, tmp_path) == expected
