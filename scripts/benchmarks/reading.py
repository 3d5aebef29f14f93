"""For each format, the time of reading as a share of that of parsing, and its memory."""

import argparse
import csv
import gzip
import html
import json
import tempfile
import time
import tracemalloc
from collections import deque
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

import docx
import openpyxl

import fairseq_drs
from fairseq_drs.base.textfiles import read_lines

STREAMED = ("txt", "csv", "csv.gz", "jsonl", "xlsx")
Article = Sequence[str]  # Its sentences.


def write_table(path: Path, articles: Sequence[Article]) -> None:
    texts = [" ".join(each) for each in articles]
    if path.suffix == ".xlsx":
        sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
        for text in ("text", *texts):
            sheet.append([text.lstrip("=")])
        book.save(path)
        return
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
        if ".csv" in path.name:
            csv.writer(file).writerows([text] for text in ("text", *texts))
        elif path.suffix == ".json":
            json.dump([{"text": text} for text in texts], file)
        else:
            lines = texts if path.suffix == ".txt" else (json.dumps({"text": t}) for t in texts)
            file.writelines(f"{line}\n" for line in lines)


def write_article(path: Path, article: Article) -> None:
    if path.suffix == ".docx":
        document = docx.Document()
        for sentence in article:
            document.add_paragraph(sentence)
        document.save(str(path))
        return
    cue = "00:00:01{0}000 --> 00:00:02{0}000".format("," if path.suffix == ".srt" else ".")
    block = {".html": "<p>{1}", ".md": "{1}"}.get(path.suffix, f"{{0}}\n{cue}\n{{1}}")
    blocks = [block.format(n, html.escape(each)) for n, each in enumerate(article, 1)]
    path.write_text("\n\n".join(["WEBVTT"] * (path.suffix == ".vtt") + blocks), "utf-8")


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def reading(path: Path) -> Callable[[], object]:
    return lambda: deque(fairseq_drs.read(path), 0)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("text", type=Path, help="running text, with a sentence on each line")
    lines = cycle(filter(None, read_lines(arguments.parse_args().text)))
    articles, parser = [list(islice(lines, 25)) for _ in range(20)], fairseq_drs.Parser.load()
    parsing = seconds(lambda: parser.parse([" ".join(each) for each in articles]))
    for kind in (*STREAMED, "json", "html", "md", "docx", "srt", "vtt"):
        with tempfile.TemporaryDirectory() as folder:
            if kind in (*STREAMED, "json"):
                write_table(path := Path(folder, f"a.{kind}"), articles)
            else:
                for number, article in enumerate(articles):
                    write_article((path := Path(folder)) / f"{number}.{kind}", article)
            reading(path)()  # Imports are not timed, as loading the model is not.
            print(f"{kind}: {seconds(reading(path)) / parsing:.2%} of parsing", end="")
            for count in (1000, 10000) if kind in STREAMED else ():
                write_table(path, [list(islice(lines, 5)) for _ in range(count)])
                tracemalloc.start()
                reading(path)()
                print(f", {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB for {count}", end="")
                tracemalloc.stop()
            print(flush=True)


if __name__ == "__main__":
    main()
