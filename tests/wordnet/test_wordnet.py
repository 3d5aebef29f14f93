import gzip
from pathlib import Path

import pytest
from commands import process

from fairseq_drs.text.wordnet import lexicon
from fairseq_drs.text.wordnet.lexicon import LEXICON
from fairseq_drs.text.wordnet.synsets import TABLE, synset
from fairseq_drs.text.wordnet.translations import TRANSLATIONS


def test_synonyms_share_a_synset_and_unknown_senses_stay():
    assert synset("auto.n.01") == synset("car.n.01") == "car.n.01"
    assert [synset(s) for s in ("car.n.99", "!.n.01", "żż.n.01")] == [
        "car.n.99",
        "!.n.01",
        "żż.n.01",
    ]


def test_every_line_of_the_table_is_found():
    pairs = [line.split() for line in Path(TABLE).read_text().splitlines()]
    assert [sense for sense, name in pairs if synset(sense) != name] == []


def test_the_script_rebuilds_the_lexicon(tmp_path):
    if not Path("/usr/share/wordnet/index.sense").exists():
        pytest.skip("needs WordNet 3.0, from Debian's wordnet-base and wordnet-sense-index")
    process("python", "scripts/build_lexicon.py", "/usr/share/wordnet", "--output", tmp_path / "x")
    assert gzip.decompress((tmp_path / "x").read_bytes()) == gzip.decompress(LEXICON.read_bytes())


def test_the_script_rebuilds_the_shipped_files(tmp_path):
    if not Path("/usr/share/wordnet/index.noun").exists():
        pytest.skip("needs WordNet 3.0, from Debian's wordnet-base")
    process("python", "scripts/build_synsets.py", "/usr/share/wordnet", "--output", tmp_path)
    for name in ("synsets.txt", "LICENSE"):
        assert (tmp_path / name).read_bytes() == Path(TABLE).with_name(name).read_bytes()


def test_the_script_rebuilds_the_translations(tmp_path, shared):
    if not Path("/usr/share/wordnet/index.sense").exists():
        pytest.skip("needs WordNet 3.0, from Debian's wordnet-base and wordnet-sense-index")
    sources = ["/usr/share/wordnet", *sorted(shared.glob("corpora/wordnets/*.tab"))]
    process(
        "python", "scripts/build_translations.py", *sources, "--output", built := tmp_path / "x"
    )
    assert gzip.decompress(built.read_bytes()) == gzip.decompress(TRANSLATIONS.read_bytes())


def test_the_lemmas_are_in_the_order_that_the_search_needs():
    lines = gzip.decompress(LEXICON.read_bytes()).decode().split("\n\n")[1].split("\n")
    assert lines == sorted(lines)
    assert lexicon.has("dog", "n") and not lexicon.has("do", "a") and not lexicon.has("żż", "n")
    assert lexicon.lemmas("male_ch") == [
        "male_chauvinism",
        "male_chauvinist",
        "male_chest",
        "male_child",
    ]
