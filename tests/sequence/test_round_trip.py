import random
from collections import Counter

import pytest
from examples import GOLD, drs, random_drs, two

from fairseq_drs import score
from fairseq_drs.drs.releases import RELEASES
from fairseq_drs.parsers.sequence import relative
from fairseq_drs.parsers.sequence.subwords import SUBWORDS
from fairseq_drs.parsers.sequence.target import TargetCodec


def test_the_notation():
    assert " ".join(relative.encode(two()[0], RELEASES["3.0.0"])) == (
        '$NEW REF *** $0 Name @0 "zoë" *** $0 female "n.02" @0 *** $0 PRESUPPOSITION $NEW *** '
        '$0 NEGATION $NEW *** $0 REF *** $0 sneeze "v.01" @0 *** $0 Agent @0 @-1'
    )


def test_random_drss_survive_in_any_order():
    generator = random.Random(8)
    for _ in range(200):
        original = random_drs(generator)
        clauses = generator.sample(original.clauses, len(original.clauses))
        tokens = relative.encode(type(original)(tuple(clauses)), RELEASES["3.0.0"])
        assert score(relative.decode(tokens), original, "3.0.0").f1 == 100


@pytest.mark.parametrize("units", SUBWORDS)
def test_words_that_look_like_the_notation_survive(units, tmp_path):
    lemmas = ["***", "$NEW", "@0", "<unk>", "##a", "\\", "REF", "ŋ"]
    concepts = "; ".join(f'b1 {lemma} "n.01" x1; b1 Name x1 "{lemma}"' for lemma in lemmas)
    original = drs(f"b1 REF x1; {concepts}; b1 NOT b2; b2 REF x1")
    tokens = relative.encode(original, RELEASES["2.2.0"])
    SUBWORDS[units].train(Counter(tokens), 400, tmp_path / "model")
    subwords = SUBWORDS[units](tmp_path / "model")
    assert relative.decode(subwords.join(subwords.split(tokens))) == original


def test_characters_spell_only_lemmas_and_constants():
    pieces = SUBWORDS["char"](None).split('$0 cat "n.01" @0 *** $0 Name @0 "x"'.split())
    assert " ".join(pieces) == '$0 c ##a ##t "n.01" @0 *** $0 Name @0 " ##x ##"'


@pytest.mark.parametrize("units", ["wordpiece", "sentencepiece"])
def test_learning_subwords_is_repeatable(units, tmp_path):
    generator = random.Random(9)
    counts = Counter("".join(generator.choices("abcde", k=5)) for _ in range(900))
    for name in "ab":
        SUBWORDS[units].train(counts, 330, tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    ("release", "units"),
    [(release, "wordpiece") for release in GOLD] + [("2.2.0", "sentencepiece"), ("2.2.0", "char")],
)
def test_gold_survives_subwords_and_binarisation(release, units, shared, tmp_path):
    from commands import binarised

    from fairseq_drs.data.folder import DataFolder
    from fairseq_drs.parsers.sequence.dictionaries import DrsDictionary
    from fairseq_drs.tasks.dataset import load_binarised

    gold = tmp_path / "pmb/en/gold"
    gold.mkdir(parents=True)
    for split in ("train", "dev"):
        origin = GOLD[release] / f"{split}.txt"
        origin = origin if origin.exists() else GOLD["3.0.0"] / "train.txt"  # 4.0.0 has only dev.
        for suffix in ("", ".raw"):
            (gold / f"{split}.txt{suffix}").symlink_to(f"{origin}{suffix}")
    data = binarised(tmp_path / "pmb", tmp_path / "data", release=release, target_units=units)
    folder, dictionary = DataFolder.open(data), DrsDictionary.read(data / "dict.tgt.txt")
    codec = TargetCodec.of(folder)
    for split in ("train", "dev") if (GOLD[release] / "train.txt").exists() else ("dev",):
        targets = load_binarised(folder, split)[2]
        decoded = [codec.decode(dictionary.string(ids.tolist()).split()) for ids in targets]
        assert score(decoded, gold / f"{split}.txt", release).f1 >= 99.9
