import shutil

import pytest
import torch

from fairseq_drs import DrsError
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.tagging.layers import documents_in, on_our_words
from fairseq_drs.parsers.tagging.tagger import Tagger
from fairseq_drs.text.sentences import tokenize

SENTENCES = [tokenize("Jo isn't in. Go!", "en"), tokenize("Ab zum Tor", "de")]


def conllu(*sentences):
    rows = (
        "{0}\t{1}\t{1}\tU\t{2}\t_\t0\tdep\t_\tSem=S{2}".format(*row.split()) if row else ""
        for sentence in sentences
        for row in (*sentence.split(","), "")
    )
    return "# newdoc\n" + "\n".join(rows)


FIRST = ("1 Jo A,2 is B,3 n't C,4 in D,5 . E", "1 Go F,1.1 you X,2 ! G")
SECOND = "1 Ab H,2-3 zum _,2 zu I,3 dem J,4 Tor K"


def read(tmp_path, text, layer="pos"):
    (tmp_path / "f").write_bytes(text.encode())
    documents = documents_in(tmp_path / "f", layer, SENTENCES)
    return ["".join(tags) for tags in map(on_our_words, documents, SENTENCES)]


@pytest.mark.parametrize(
    "text",
    [
        "A B C D E F G\nH I K\n",
        "\ufeffA\tB C D E F G \r\nH I K\r\n\r\n",
        conllu(*FIRST, SECOND),
        conllu(*FIRST, SECOND).replace("\n", "\r\n"),
        conllu(*FIRST) + conllu(SECOND),
    ],
)
def test_each_layout_gives_a_tag_for_each_of_our_words(text, tmp_path):
    assert read(tmp_path, text) == ["ABCDEFG", "HIK"]


def test_other_layers_of_conllu(tmp_path):
    assert read(tmp_path, conllu(*FIRST, SECOND), "sem")[1] == "SHSISK"
    assert read(tmp_path, conllu(*FIRST, SECOND), "lem")[1] == "AbzuTor"
    with pytest.raises(DrsError, match="f:2: the last column lacks CCG=TAG"):
        read(tmp_path, conllu(*FIRST, SECOND), "ccg")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A B C D E F G\nH I\n", "f:2: has 2 tags for the 3 words of sentence 2, 'Ab zum Tor'"),
        ("A B C D E F G\n", "f: ends before sentence 2"),
        ("A B C D E F G\nH I K\nL\n", "f:3: goes on after the last"),
        (conllu(SECOND, *FIRST), "f:2: these are not the tokens of sentence 1"),
    ],
)
def test_a_mismatch_names_the_sentence(text, message, tmp_path):
    with pytest.raises(DrsError, match=message):
        read(tmp_path, text)


def test_training_sentences_are_tagged_by_a_classifier_that_never_saw_them(encoder, tmp_path):
    sentences = [tokenize(f"the {letter}", "en") for letter in "abcdefghijkl"]
    tags = [["DEF", sentence.words[1].upper()] for sentence in sentences]
    device = torch.device("cpu")
    Tagger.train(sentences * 60, tags * 60, LanguageModel(str(encoder)), 3, device, "sem").save(
        tmp_path / "t"
    )
    tagger = Tagger.load(tmp_path / "t")
    held_out = tagger.tag(sentences, device)
    assert all(ours[0] == "DEF" and ours != gold for ours, gold in zip(held_out, tags, strict=True))


def test_a_parser_gives_the_layers_of_its_trees(cli, data, tmp_path):
    folder = DataFolder.open(shutil.copytree(data, tmp_path / "data"))
    assert cli("tags", folder.path, "dep", "--parser", "en-small")[0] == 0
    for tags, sentence in zip(folder.lines("dev", "dep"), folder.sentences("dev"), strict=True):
        assert len(tags.split()) == len(sentence.words) and "root" in tags.split()
    status, _, message = cli("tags", folder.path, "sem", "--parser", "en-small")
    assert status and "use --tagger" in message
