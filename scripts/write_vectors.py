"""Write a spaCy pipeline's vectors of lower-case words as a GloVe file, for `recipe --glove`."""

from argparse import ArgumentParser
from pathlib import Path

import spacy

from fairseq_drs.base.outputs import write_lines


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="such as en_core_web_lg, by name or as a folder")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    vocabulary = spacy.load(args.pipeline).vocab
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    words = sorted(word for word in rows if word.isalnum() and word == word.lower())
    line, table = "%s" + " %.3f" * vocabulary.vectors_length, vocabulary.vectors.data
    write_lines(args.output, (line % (word, *table[rows[word]].tolist()) for word in words))


if __name__ == "__main__":
    main()
