"""A figure as nested LaTeX tables, which need no package."""

import unicodedata

from fairseq_drs.drs.drawing.figure import IMPLIES, NECESSARILY, NOT, OR, POSSIBLY, Frame, Line, Row
from fairseq_drs.drs.drawing.text import printable

_MATH = {NOT: r"\neg", POSSIBLY: r"\diamondsuit", IMPLIES: r"\Rightarrow", OR: r"\vee"}
_MATH |= {"≠": r"\neq", "≈": r"\approx", "≤": r"\leq", "≺": r"\prec", "<": "<", ">": ">", "|": "|"}
_CHARACTERS = {character: f"${command}$" for character, command in _MATH.items()}
_CHARACTERS |= {character: f"\\{character}" for character in "#$%&_{}"}
_CHARACTERS |= {character: f"{{{character}}}" for character in "-[]*`'"}  # No ligature or option.
_CHARACTERS |= {
    NECESSARILY: r"{\fboxsep=0.6ex\fbox{}}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
}
_PLAIN_LETTERS = "ßæÆøØœŒłŁ"
_FOREIGN = r"\drschar"
_PREAMBLE = rf"\providecommand{{{_FOREIGN}}}[2]{{[U+#1]}}%" + "\n"


def draw(rows: list[Row]) -> str:
    table = f"\\begin{{tabular}}{{@{{}}l@{{}}}}\n{_rows(rows)}\\end{{tabular}}\n"
    return self_contained(table)


def self_contained(latex: str) -> str:
    """Put the definition of any command that `escaped` has used before the LaTeX."""
    return _PREAMBLE + latex if _FOREIGN in latex else latex


def _rows(rows: list[Row]) -> str:
    return "".join(f"{' '.join(map(_cell, row))} \\\\\n" for row in rows)


def _cell(cell: Line | Frame) -> str:
    if isinstance(cell, Line):
        return escaped(cell.text)
    title = rf"\hfill\quad{{\scriptsize {escaped(cell.title)}}}" if cell.title else ""
    head = " \\\\\n".join(map(escaped, cell.head)) + rf"{title} \\ \hline"
    table = f"\\begin{{tabular}}{{|l|}}\\hline\n{head}\n{_rows(cell.rows)}\\hline\\end{{tabular}}"
    return rf"$\vcenter{{\kern2pt\hbox{{{table}}}\kern2pt}}$"


def escaped(text: str) -> str:
    """Text that LaTeX prints as it is."""
    return "".join(map(_character, printable(text)))


def _character(character: str) -> str:
    """pdfLaTeX stops at a character that it lacks, so such a one is wrapped in a command."""
    if character in _CHARACTERS or character.isascii() or character in _PLAIN_LETTERS:
        return _CHARACTERS.get(character, character)
    base, *marks = list(unicodedata.normalize("NFD", character))
    if ord(character) < 0x100 and base.isascii() and marks:
        return character
    return rf"{_FOREIGN}{{{ord(character):04X}}}{{{character}}}"
