import functools
import gc
import json
import os
import shutil
import string

import pytest
import sample_corpus
from commands import binarised, train
from examples import SHARED, write_sbn_release
from hub import skipping_without_the_hub

from fairseq_drs import Parser
from fairseq_drs.cli.main import main
from fairseq_drs.data.folder import DataFolder

# The models are tiny, and some tests run two processes: more threads only get in the way.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# With torch and transformers loaded, a search for cycles walks a million objects.
gc.set_threshold(100_000)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "pmb").is_dir():
        pytest.skip("needs the PMB and the reference scores in ../shared")
    return SHARED


@pytest.fixture
def cli(capfd):
    """Runs fairseq-drs, and returns its status, its output and its messages."""

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def pmb(tmp_path_factory):
    """Ten dev documents, since the forks lose a last batch that is no multiple of eight."""
    folder = tmp_path_factory.mktemp("pmb")
    sample_corpus.write(folder, train=24, dev=10)
    documents = list(sample_corpus.documents())
    sample_corpus.write_split(folder / "en/gold/test.txt", documents[:3])
    sample_corpus.write_split(folder / "en/silver/train.txt", documents[100:108])
    sample_corpus.write_split(folder / "en/bronze/train.txt", documents[200:204])
    return folder


@pytest.fixture
def own_pmb(pmb, tmp_path):
    return shutil.copytree(pmb, tmp_path / "pmb")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A tiny random BERT that spells out its input, and has only 64 positions."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    letters = [*string.ascii_lowercase, *".,'"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "not", *letters]
    pieces += [f"##{letter}" for letter in letters]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 12, "intermediate_size": 16, "max_position_embeddings": 64}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=2, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def data(pmb, tmp_path_factory):
    return binarised(pmb, tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def checkpoint(data, encoder, tmp_path_factory):
    """A model with a frozen encoder, trained until it writes clauses."""
    flags = ["--lm", encoder, "--max-update", 300, "--lr", 0.02, "--warmup-updates", 50]
    flags += ["--encoder-hidden-size", 32, "--max-target-positions", 90, "--batch-size", 12]
    flags += ["--scheduled-sampling", 0, "--dropout", 0, "--encoder-input-size", 16]
    flags += ["--validate-interval", 1000, "--save-interval", 1000]
    return train(data, tmp_path_factory.mktemp("model"), "drs_lstm_bert_char_1enc_small", *flags)


@pytest.fixture(scope="session")
def sbn_pmb(tmp_path_factory):
    return write_sbn_release(tmp_path_factory.mktemp("pmb") / "pmb-5.1.0")


@pytest.fixture(scope="session")
def sbn_data(sbn_pmb, tmp_path_factory):
    settings = {"languages": ["en", "de"], "train_parts": ["gold", "silver"]}
    return binarised(sbn_pmb, tmp_path_factory.mktemp("data"), **settings)


@pytest.fixture(scope="session")
def shipped():
    """Gives a shipped model, whose encoder is downloaded once."""

    @functools.cache
    def load(model, lang="en", notation=None):
        with skipping_without_the_hub():
            return Parser.load(model, lang=lang, notation=notation)

    return load


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs a CUDA GPU")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    return request.param


@pytest.fixture(scope="session")
def distilled_encoder(encoder, tmp_path_factory):
    """Its layers are not where BERT has them, so those above the last one used stay in it."""
    from transformers import DistilBertConfig, DistilBertModel

    folder = shutil.copytree(encoder, tmp_path_factory.mktemp("encoder"), dirs_exist_ok=True)
    size = json.loads((folder / "config.json").read_text())["vocab_size"]
    config = DistilBertConfig(vocab_size=size, n_layers=3, n_heads=2, dim=12, hidden_dim=16)
    DistilBertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def stand_ins(pmb, encoder, tmp_path_factory):
    """A folder with every layer of tags and source subwords, and flags for all other inputs."""
    import h5py
    import numpy as np

    root = tmp_path_factory.mktemp("inputs")
    data = binarised(pmb, root / "data", source_units="wordpiece")
    sentences = {split: DataFolder.open(data).sentences(split) for split in ("train", "dev")}
    for split, each in sentences.items():
        (root / split).write_text("".join(" ".join(w[0] for w in s.words) + "\n" for s in each))
        with h5py.File(root / f"{split}.hdf5", "w") as file:
            for index, sentence in enumerate(each):
                file[str(index)] = np.full((3, len(sentence.words), 5), index, dtype="float32")
    for layer in ("pos", "lem", "dep", "ccg"):
        splits = [word for split in sentences for word in ("--split", split, str(root / split))]
        assert main(["tags", str(data), layer, *splits]) == 0
    gold = [str(root / "train"), str(data / "train.raw")]
    assert main(["tagger", str(root / "tagger"), "--train", *gold, "--lm", str(encoder)]) == 0
    assert main(["tags", str(data), "sem", "--tagger", str(root / "tagger")]) == 0
    vectors = "".join(f"{word} {' '.join(['0.5'] * 16)}\n" for word in ("anna", "door", "agent"))
    (root / "glove").write_text(vectors)
    (root / "fasttext").write_text(f"3 16\n{vectors}")
    flags = ["--lm", encoder, "--elmo", root, "--disable-validation"]
    return data, flags + ["--glove", root / "glove", "--fasttext", root / "fasttext"]
