"""The report's main table, for a spreadsheet and for a paper."""

import csv
import io

from fairseq_drs.drs.drawing import latex
from fairseq_drs.drs.drawing.text import as_cell
from fairseq_drs.scoring.details import Json
from fairseq_drs.scoring.report.page import score_rows

_FIGURES = ("precision", "recall", "f1")


def as_csv(report: Json) -> str:
    """Figures are unrounded, and one that is missing leaves its cell empty."""
    table = csv.writer(text := io.StringIO(), lineterminator="\n")
    spread = ("deviation", "interval_low", "interval_high")
    table.writerow(["system", "runs", *_FIGURES, *spread, "published_f1"])
    for system in report["systems"]:
        f1, name = system["f1"], as_cell(system["name"])
        means = [system[figure]["mean"] for figure in _FIGURES]
        interval = f1["interval"] or (None, None)
        table.writerow(
            [name, len(f1["runs"]), *means, f1["deviation"], *interval, system["published"]]
        )
    return text.getvalue().rstrip("\n")


def as_latex(report: Json) -> str:
    """A ``tabular`` that needs no package."""
    header, *rows = score_rows(report)

    def line(cells: list[str]) -> str:
        return " & ".join("--" if c == "–" else latex.escaped(c) for c in cells) + r" \\"

    columns = "l" + "r" * (len(header) - 1)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", line(header), r"\hline"]
    lines += [*map(line, rows), r"\hline", r"\end{tabular}"]
    return latex.self_contained("\n".join(lines))
