"""Time a shipped model beside a sequence-to-sequence baseline, on the same cores.

The baseline is the 2023 paper's best shape under Transformers' `generate`: bert-base-cased and a
12x768 decoder, in 32 bits, greedy, for 62 tokens. Its weights are random, which changes no time.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import fairseq_drs

BATCH, TOKENS = 64, 62
Parse = Callable[[Sequence[str]], object]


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


def speeds(name: str, parse: Parse, texts: Sequence[str], singles: int) -> tuple[float, float]:
    """Sentences a second in batches, and the median seconds for one."""
    parse(["Tom is here."])
    rate = len(texts) / seconds(parse, texts)
    single = statistics.median(seconds(parse, [text]) for text in texts[:singles])
    print(f"{name}: {rate:.1f} sentences a second, and {1000 * single:.0f} ms for one", flush=True)
    return rate, single


def whole_process(flags: Sequence[str], texts: Sequence[str], lines: int) -> None:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(f"{text}\n" for text in itertools.islice(itertools.cycle(texts), lines))
        file.flush()
        command = [str(Path(sys.executable).with_name("fairseq-drs")), "parse", file.name, *flags]
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("fairseq-drs parse failed.")
    took = time.perf_counter() - start
    print(
        f"{lines:,} lines as a process: {took:.1f} s, {usage.ru_maxrss / 1024:,.0f} MB", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="sentences, one a line")
    parser.add_argument("--model", default="en")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--lines", type=int, nargs="*", default=[1, 2000, 20000])
    parser.add_argument("--no-baseline", action="store_true")
    args = parser.parse_args()
    texts = args.text.read_text("utf-8").splitlines()
    for lines in args.lines:  # First, since a child's peak memory starts from its parent's.
        whole_process(["--model", args.model, "--lang", args.lang, "--device", "cpu"], texts, lines)
    ours = fairseq_drs.Parser.load(args.model, lang=args.lang, device="cpu")
    rate, single = speeds(args.model, ours.parse, texts, 100)
    if not args.no_baseline:
        their_rate, their_single = speeds("baseline", baseline(), texts[:BATCH], 5)
        print(f"{rate / their_rate:.1f} times batched, {their_single / single:.1f} times for one")


if __name__ == "__main__":
    main()
