"""Time shipped models beside a sequence-to-sequence baseline, on the same cores.

The baseline is the 2023 paper's best shape under Transformers' `generate`: bert-base-cased and a
12x768 decoder, in 32 bits, greedy, for 62 tokens. Its weights are random, which changes no time.
"""

import argparse
import compileall
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

import fairseq_drs
from fairseq_drs.base.overlap import uncollected
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.base.version import PACKAGE
from fairseq_drs.corpus.value import with_text
from fairseq_drs.data.treebanks import read_documents
from fairseq_drs.parsers.model_folders.description import choose
from fairseq_drs.parsers.pointer.candidates import english
from fairseq_drs.parsers.pointer.traced.runtime import load_onnx
from fairseq_drs.text import numerals, values
from fairseq_drs.text.segments import segments_of
from fairseq_drs.text.sentences import BY_SENTENCE, tokenize
from fairseq_drs.text.wordnet import lexicon

BATCH, TOKENS = 64, 62
IMPORTS = "import torch; from transformers import RobertaModel"
OURS = """import fairseq_drs; parser = fairseq_drs.Parser.load({!r}, device="cpu")
parse = lambda texts: [drs.events() for drs in parser.parse(texts)]"""
SPACY = "import spacy; nlp = spacy.load({!r}); parse = lambda texts: list(nlp.pipe(texts))"
TIMING = """import json, sys, time
{}
texts = json.load(sys.stdin)
parse(["Tom is here."])
start = time.perf_counter()
parse(texts)
print(time.perf_counter() - start)"""
Parse = Callable[[Sequence[str]], object]
Speeds = tuple[float, float]


def baseline() -> Parse:
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained("google-bert/bert-base-cased")
    encoder = transformers.BertConfig(vocab_size=len(tokenizer))
    decoder = transformers.BertConfig(vocab_size=3328)
    config = transformers.EncoderDecoderConfig.from_encoder_decoder_configs(encoder, decoder)
    model = transformers.EncoderDecoderModel(config).eval()

    def parse(texts: Sequence[str]) -> object:
        batch = tokenizer(
            list(texts), padding=True, return_tensors="pt", return_token_type_ids=False
        )
        lengths = {"min_new_tokens": TOKENS, "max_new_tokens": TOKENS}
        return model.generate(**batch, **lengths, decoder_start_token_id=1, pad_token_id=0)

    return parse


def seconds(parse: Parse, texts: Sequence[str]) -> float:
    start = time.perf_counter()
    parse(texts)
    return time.perf_counter() - start


def speeds(name: str, parse: Parse, texts: Sequence[str], singles: int) -> Speeds:
    """Sentences a second in batches, and the median seconds for one."""
    parse(["Tom is here."])
    rate = len(texts) / seconds(parse, texts)
    single = statistics.median(seconds(parse, [text]) for text in texts[:singles])
    print(f"{name}: {rate:.1f} sentences a second, and {1000 * single:.1f} ms for one", flush=True)
    return rate, single


def run(name: str, command: Sequence[str]) -> None:
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{name} failed.")
    took = time.perf_counter() - start
    print(f"{name}: {took:.2f} s, {usage.ru_maxrss / 1024:,.0f} MB", flush=True)


def whole_process(model: str, lang: str, texts: Sequence[str], lines: int) -> None:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(f"{text}\n" for text in itertools.islice(itertools.cycle(texts), lines))
        file.flush()
        command = [str(Path(sys.executable).with_name("fairseq-drs")), "parse", file.name]
        flags = ["--model", model, "--lang", lang, "--device", "cpu"]
        run(f"{model}, {lines:,} lines as a process", command + flags)


def forget_words() -> None:
    """Empty the caches of candidates, which an earlier model has filled with these very words."""
    for module in (english, lexicon, numerals, values):
        for each in vars(module).values():
            if getattr(each, "cache_info", None) and each.cache_info().maxsize:
                each.cache_clear()


def in_process(model: str, lang: str, texts: Sequence[str], rounds: int) -> Speeds:
    """The median round. In each, the parser is new and has seen none of the words."""
    found = []
    for _ in range(rounds):
        forget_words()
        ours = fairseq_drs.Parser.load(model, lang=lang, device="cpu")
        found.append(speeds(model, ours.parse, texts, 100))
    print(f"{model}, once it knows their words: {len(texts) / seconds(ours.parse, texts):.1f}")
    return statistics.median_low(found)


def encoder_share(model: str, name: str, texts: Sequence[str], events: bool) -> None:
    """Both are timed on one thread."""
    folder, about, _ = choose(model, "en")
    if not about.graphs:
        return
    forget_words()
    ours = load_onnx(folder, about, exact=False)
    with threadpool_limits(1), uncollected():
        start = time.perf_counter()
        parses = ours.parse(read := [tokenize(text, "en", BY_SENTENCE) for text in texts])
        for drs in map(with_text, parses, texts) if events else ():
            drs.events()
        whole, longest = time.perf_counter() - start, ours.setup.thresholds.longest_segment
        words = [each.words for text in read for each in segments_of(text, longest)]
        share = seconds(lambda _: ours.runtime.embed(words)(), texts) / whole
    print(f"{model}: the encoder has {share:.0%} of the work on {name}", flush=True)


def running_text(program: str, documents: Sequence[str], folder: Path | None) -> float:
    """Words a second, in a process that starts in `folder` and so imports its package."""
    command = [sys.executable, "-c", TIMING.format(program)]
    took = subprocess.check_output(command, input=json.dumps(documents), text=True, cwd=folder)
    return sum(len(each.split()) for each in documents) / float(took)


def beside_peers(args: argparse.Namespace) -> None:
    """A treebank's documents through to their events. The parsers take turns."""
    documents, ours = list(read_documents(args.trees)), OURS.format(args.model[0])
    parsers = {args.model[0]: (ours, None)}
    parsers |= {str(args.against): (ours, args.against)} if args.against else {}
    parsers |= {args.spacy: (SPACY.format(args.spacy), None)} if args.spacy else {}
    rounds = [
        [running_text(program, documents, folder) for program, folder in parsers.values()]
        for _ in range(args.rounds)
    ]
    for name, rates in zip(parsers, zip(*rounds, strict=True), strict=True):
        print(f"{name}: {statistics.median(rates):,.0f} words a second", flush=True)
    encoder_share(args.model[0], args.trees.name, documents, events=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="sentences, one a line")
    parser.add_argument("--model", nargs="+", default=["en-small"])
    parser.add_argument("--lang", default="en")
    parser.add_argument("--lines", type=int, nargs="*", default=[2000, 20000])
    parser.add_argument("--corpus", type=Path, help="other text, for the first model's --lines")
    parser.add_argument("--trees", type=Path, help="a treebank, whose documents are timed too")
    parser.add_argument("--against", type=Path, help="another checkout, to time on those")
    parser.add_argument("--spacy", help="a spaCy pipeline, to time on those")
    parser.add_argument("--rounds", type=int, default=3, help="of each timing of a shipped model")
    parser.add_argument("--no-baseline", action="store_true")
    args = parser.parse_args()
    texts = args.text.read_text("utf-8").splitlines()
    compileall.compile_dir(PACKAGE, quiet=1)  # As pip does, and did for torch.
    # First, since a child's peak memory starts from its parent's.
    for _ in range(args.rounds):
        run("importing torch and transformers", [sys.executable, "-c", IMPORTS])
        for model in args.model:
            whole_process(model, args.lang, texts, 1)
    corpus = list(
        itertools.islice(read_lines(args.corpus or args.text), max(args.lines, default=1))
    )
    for lines in args.lines:
        whole_process(args.model[0], args.lang, corpus, lines)
    if args.trees:
        beside_peers(args)
    found = {model: in_process(model, args.lang, texts, args.rounds) for model in args.model}
    encoder_share(args.model[0], args.text.name, texts, events=False)
    if not args.no_baseline:
        their_rate, their_single = speeds("baseline", baseline(), texts[:BATCH], 5)
        for model, (rate, single) in found.items():
            ratios = rate / their_rate, their_single / single
            print("{}: {:.0f} times batched, {:.0f} times for one".format(model, *ratios))


if __name__ == "__main__":
    main()
