import json
import re

import pytest
from real_text import SENSES, conllu

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.names import read_names
from fairseq_drs.data.reserved import key_of
from fairseq_drs.data.senses import read_senses
from fairseq_drs.data.treebanks import read_trees


def saved(tmp_path, text, name="file"):
    (path := tmp_path / name).write_bytes(text.encode())
    return path


def test_a_tree_has_its_text_and_spans(tmp_path):
    ((_, text, tokens),) = read_trees(saved(tmp_path, conllu("report")))
    assert text == "Cisco CEO Chuck Robbins said prices didn't rise."
    assert [text[each.start : each.end] for each in tokens[6:]] == ["did", "n't", "rise", "."]
    assert (tokens[5].head, tokens[5].relation, tokens[4].head) == (8, "nsubj", -1)


def test_contractions_and_empty_nodes(tmp_path):
    rows = [("1-2", "won't", "_"), (1, "will", 3), (2, "not", 3), (3, "go", 0), ("3.1", "go", "_")]
    lines = "".join(f"{n}\t{form}\t_\tX\t_\t_\t{head}\tdep\t3.1:dep\t_\n" for n, form, head in rows)
    ((_, text, tokens),) = read_trees(saved(tmp_path, lines))
    assert (text, [each[:2] for each in tokens]) == ("won't go", [(0, 5), (0, 5), (6, 8)])


@pytest.mark.parametrize(("read", "text"), [(read_trees, conllu()), (read_senses, SENSES)])
def test_a_file_from_windows_reads_alike(read, text, tmp_path):
    odd = saved(tmp_path, "\ufeff" + text.replace("\n", "\r\n").rstrip(), "odd")
    assert list(read(odd)) == list(read(saved(tmp_path, text)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tcats\t", " cats ", ":4: CoNLL-U has an id"),
        ("\t2\tobj", "\t9\tobj", ":4: the head '9'"),
        ("\t0\troot", "\t3\troot", "cycle"),
    ],
)
def test_a_damaged_tree_is_named_by_its_line(old, new, message, tmp_path):
    with pytest.raises(DrsError, match=message):
        list(read_trees(saved(tmp_path, conllu("list").replace(old, new))))


def test_senses_point_into_their_text(tmp_path):
    found = list(read_senses(saved(tmp_path, SENSES)))
    assert found == [("The bank didn't give up.", [(4, "bank.n.02"), (16, "give_up.v.02")], [])]
    with pytest.raises(DrsError, match=":2: a token has five columns"):
        list(read_senses(saved(tmp_path, SENSES.replace("\tDT", ""))))


def test_semcor_s_names_have_kinds_unless_they_may_begin_with_a_title(tmp_path):
    rows = [("Mayor_Hartsfield", "person"), ("Magpie_Press", "group"), ("Torrio", "person")]
    table = "".join(f"{form}\t{lemma}\tNNP\t1\t00007846-n\n" for form, lemma in rows)
    ((text, _, names),) = read_senses(saved(tmp_path, table + "group\tgroup\tNN\t1\t00031264-n\n"))
    found = [(text[start:end], kind) for start, end, kind in names]
    assert found == [("Magpie Press", "organisation"), ("Torrio", "person")]


@pytest.mark.parametrize(
    "tags",
    ["I-MISC I-PER I-PER I-ORG O I-LOC", "B-language B-person I-person B-group O B-location"],
)
def test_tagged_names_point_into_their_text(tags, tmp_path):
    rows = zip("Dutch Ann Lee Acme in Leeds".split(), tags.split(), strict=True)
    lines = "-DOCSTART- -X- O\n\n" + "".join(f"{word} NNP {tag}\n" for word, tag in rows)
    ((text, names),) = read_names(saved(tmp_path, lines))
    found = [(text[start:end], kind) for start, end, kind in names]
    assert found == [("Ann Lee", "person"), ("Acme", "organisation"), ("Leeds", "place")]
    with pytest.raises(DrsError, match=":7: a line has a token and a tag"):
        list(read_names(saved(tmp_path, lines.replace("in NNP O", "in NNP"))))


def test_keys_ignore_case_and_punctuation():
    assert key_of("Dalí, a painter!") == key_of("dalí a painter") != key_of("Dal, a painter!")


def test_the_keys_are_those_of_the_published_list(shared):
    keys = set((shared / "pmb/extra-en/reserved.txt").read_text().split())
    texts = (shared / "pmb/pmb_exp_data_3.0.0/en/gold/dev.txt.raw").read_text().splitlines()
    assert set(map(key_of, texts)) <= keys


def test_reserved_and_held_out_texts_reach_no_part(cli, own_pmb, sbn_pmb, tmp_path):
    first = (own_pmb / "en/gold/train.txt.raw").read_text().splitlines()[0]
    dev = (own_pmb / "en/gold/dev.txt.raw").read_text().splitlines()[0]
    reserved = [first, "She fed cats and dogs."]
    flags = ["--reserved", saved(tmp_path, "\n".join(map(key_of, reserved)), "keys")]
    drss = f"{dev.upper()}\tcat.n.01\nA new cat.\tcat.n.01\n"
    flags += ["--drss", saved(tmp_path, drss, "more.sbn"), "--second-release", sbn_pmb]
    flags += ["--trees", saved(tmp_path, conllu()), "--lower-case", 1]
    assert cli("prepare", own_pmb, tmp_path / "data", *flags)[0] == 0
    folder = DataFolder.open(tmp_path / "data")
    keys = set(map(key_of, folder.lines("train", "raw")))
    assert keys.isdisjoint(map(key_of, [*reserved, dev])) and key_of("A new cat.") in keys
    parts = [(part.name, part.added) for part in folder.manifest.splits["train"].parts]
    names = ["gold", "labelled", "trees", "lowered"]
    assert parts == [("gold", False), *((name, True) for name in names)]
    assert [release.name for release in folder.releases] == ["3.0.0", "5.1.0"]
    assert all(map(json.loads, folder.added_labels()))


@pytest.mark.parametrize(
    ("flag", "content", "message"),
    [
        ("--reserved", "A whole text.", "x.sbn:1: is no key"),
        ("--drss", "A cat.\tcat.n.01\n", "--second-release"),
        ("--trees", "# only a comment\n", "no new document"),
    ],
)
def test_bad_additions_leave_no_folder(flag, content, message, cli, pmb, tmp_path):
    path = saved(tmp_path, content, "x.sbn")
    status, _, messages = cli("prepare", pmb, tmp_path / "data", flag, path)
    assert status == 2 and message in messages and not (tmp_path / "data").exists()


SEMCOR = """<contextfile concordance=brown>
<context filename=br-a01 paras=yes>
<p pnum=1>
<s snum=1>
<wf cmd=ignore pos=DT>The</wf>
<wf cmd=done pos=NN lemma=bank wnsn=2 lexsn=1:14:00::>bank</wf>
<wf cmd=done pos=VBD ot=notag>did</wf>
<wf cmd=done pos=RB lemma=not wnsn=0 lexsn=4:02:00::>n't</wf>
<wf cmd=done pos=VB lemma=give_up wnsn=2 lexsn=2:40:01::>give_up</wf>
<punc>.</punc>
</s>
<s snum=2>
<wf cmd=done pos=JJ lemma=fine wnsn=1;2 lexsn=5:00:00:satisfactory:00>Fine</wf>
</s>
</p>
</context>
</contextfile>
"""


@pytest.mark.parametrize("markup", [SEMCOR, re.sub(r"=([^\s>]+)", r'="\1"', SEMCOR)])
def test_semcor_as_it_is_released_gives_what_its_table_gives(markup, tmp_path):
    (file := tmp_path / "semcor3.0/brown1/tagfiles/br-a01").parent.mkdir(parents=True)
    file.write_text(markup)
    (tmp_path / "table").write_text(SENSES)
    expected = [("The bank didn't give up.", [(4, "bank.n.02"), (16, "give_up.v.02")], [])]
    for path in (tmp_path / "table", file, tmp_path / "semcor3.0"):
        assert list(read_senses(path)) == expected
