"""Flags that several subcommands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from fairseq_drs.base.textfiles import STANDARD_STREAM
from fairseq_drs.corpus.files import INPUT_LAYOUTS
from fairseq_drs.corpus.layouts import LAYOUTS
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.releases import RELEASE_NAMES
from fairseq_drs.text.word_classes import LANGUAGES


def add_release(parser: ArgumentParser, default: str) -> None:
    """The PMB release. `default` says, for the help, how it is otherwise found."""
    parser.add_argument(
        "--release", choices=RELEASE_NAMES, help=f"the PMB release (default: {default})"
    )


def at_least(minimum: int) -> Callable[[str], int]:
    """An argument type for whole numbers."""

    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < minimum:
            raise ArgumentTypeError(f"{text!r} is not a whole number of at least {minimum}")
        return int(text)

    return whole_number


def add_output(parser: ArgumentParser) -> None:
    """The file to write."""
    explanation = "default: standard output"
    parser.add_argument("-o", "--output", default=STANDARD_STREAM, metavar="FILE", help=explanation)


def add_sbn_style(parser: ArgumentParser) -> None:
    """How SBN is written."""
    add = parser.add_argument
    add("--layout", choices=LAYOUTS, default="line", help="of SBN (default: one DRS a line)")
    add("--old-sbn", action="store_true", help="convert clauses to the SBN of PMB 4.0.0, not 5")


def add_plain(parser: ArgumentParser) -> None:
    """How boxes are drawn."""
    parser.add_argument("--plain", action="store_true", help="draw boxes as a textbook does")


def add_model(parser: ArgumentParser) -> None:
    """Which model parses, and how it runs."""
    add = parser.add_argument
    add("--model", help="en, en-small, multilingual or a folder (default: the one for --lang)")
    add("--lang", choices=LANGUAGES, help="the language (default: the model's first)")
    add("--device", help="such as cpu or cuda:1 (default: a GPU if any, but the CPU for ONNX)")
    add("--exact", action="store_true", help="compute in 32 bits, even with an encoder of 8")
    add("--bf16", action="store_true", help="use 16 bits where faster; parses then vary by batch")
    add(
        "--no-anaphora",
        dest="anaphora",
        action="store_false",
        help="only join a document's sentences, and link no pronoun or name between them",
    )


def add_json(parser: ArgumentParser) -> None:
    """Results for programs."""
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def add_smatch_rules(parser: ArgumentParser) -> None:
    """How SBN is scored."""
    explanation = "score SBN without the accidents of the reference Smatch"
    parser.add_argument("--corrected", action="store_true", help=explanation)
    explanation = "multiply repeated constants as the reference Smatch does; F1 can then pass 100"
    parser.add_argument("--count-repeats", action="store_true", help=explanation)


def add_train(parser: ArgumentParser) -> None:
    """The training set that scores by sense need."""
    parser.add_argument("--train", metavar="FILE", help="training DRSs, for the infrequent senses")


def add_language(parser: ArgumentParser) -> None:
    """One language."""
    parser.add_argument(
        "--lang", choices=LANGUAGES, default="en", help="the language (default: en)"
    )


def add_languages(parser: ArgumentParser) -> None:
    """One language or several."""

    def languages(text: str) -> list[str]:
        names = list(dict.fromkeys(text.split(",")))
        if unknown := [name for name in names if name not in LANGUAGES]:
            raise ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(LANGUAGES)}")
        return names

    explanation = f"one or more of {','.join(LANGUAGES)}, with commas (default: en)"
    parser.add_argument("--lang", type=languages, default=["en"], help=explanation)


def add_notation(parser: ArgumentParser) -> None:
    """Which notation to take from a release that has both."""
    explanation = "which to take from PMB 4.0.0, which has both (default: clauses)"
    parser.add_argument("--notation", choices=(CLAUSES, SBN), help=explanation)


def add_input_layout(parser: ArgumentParser, with_gold: bool = False) -> None:
    """The layout of files whose content leaves it in doubt."""
    explanation = "how {} laid out (default: told from the content)"
    read = "the predictions are" if with_gold else "the input is"
    parser.add_argument("--input-layout", choices=INPUT_LAYOUTS, help=explanation.format(read))
    if with_gold:
        gold = explanation.format("the gold is")
        parser.add_argument("--gold-layout", choices=INPUT_LAYOUTS, help=gold)


def add_score_ill_formed(parser: ArgumentParser) -> None:
    """Whether an ill-formed DRS scores zero."""
    explanation = "score what can be read of an ill-formed DRS, such as one with a new role"
    parser.add_argument("--score-ill-formed", action="store_true", help=explanation)


def add_long_ids(parser: ArgumentParser) -> None:
    """The silver documents that make the long evaluation set."""
    explanation = (
        "hold out the long silver documents with these ids, one a line, and no random ones"
    )
    parser.add_argument("--long-ids", type=Path, metavar="FILE", help=explanation)


def add_reserved(parser: ArgumentParser) -> None:
    """The texts that no model may learn from."""
    parser.add_argument(
        "--reserved", type=Path, metavar="FILE", help="the keys of texts to keep out of training"
    )


def add_training_text(parser: ArgumentParser) -> None:
    """The corpora that a pointer learns from besides the PMB."""
    add_reserved(parser)
    add = parser.add_argument_group("more English training text, for drs_pointer").add_argument
    add("--second-release", type=Path, metavar="PMB", help="a release in the other notation")
    add("--teacher", metavar="MODEL", help="a model that labels --unlabelled, and the trees' text")
    for flag, explanation in (
        ("--unlabelled", "plain text for the teacher, a document a line"),
        ("--drss", "DRSs that a model made, with their texts"),
        ("--trees", "dependency trees, as CoNLL-U"),
        ("--labels", "tables of the trees' arguments, factuality, prepositions or names"),
        ("--senses", "text with WordNet senses"),
        ("--names", "text with tagged names, as in CoNLL 2003"),
        ("--coreference", "documents with coreference: CoNLL-U, CoNLL-2012 or GAP's table"),
    ):
        add(
            flag,
            type=Path,
            action="extend",
            nargs="+",
            default=[],
            metavar="FILE",
            help=explanation,
        )
