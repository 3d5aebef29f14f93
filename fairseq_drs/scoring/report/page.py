"""A comparison as one HTML page, which needs no other file and runs no script."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from fairseq_drs.base.markup import Markup, join, table, tag
from fairseq_drs.scoring.details import Json
from fairseq_drs.scoring.report.plot import length_plot
from fairseq_drs.scoring.report.statistics import SIGNIFICANCE_LEVEL

_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
_DOCUMENT_COUNTS = {
    "ill_formed": "ill-formed, mean",
    "perfect": "perfect, mean",
    "perfect_in_all_runs": "perfect in all runs",
    "zero": "zero, mean",
    "zero_in_all_runs": "zero in all runs",
    "same_in_all_runs": "same F1 in all runs",
}


def render(report: Json) -> str:
    """A report as one HTML page that needs no other file."""
    sections = {
        "Scores": _scores,
        "Significance": _significance,
        "Kinds": _kinds,
        "Phenomena": _phenomena,
        "Length": _lengths,
        "Confusions": _confusions,
        "Documents": _documents,
    }
    title = "DRS parsing report"
    body = [
        tag("h1", title),
        _note(f"{report['documents']:,} documents of {report['gold']}, PMB {report['release']}."),
        *map(_note, report["notes"]),
        *(tag("p", warning, class_="warning") for warning in report["warnings"]),
        tag("nav", *(join([tag("a", name, href=f"#{name.lower()}"), " "]) for name in sections)),
        *(
            tag("section", tag("h2", name), *section(report), id=name.lower())
            for name, section in sections.items()
        ),
        _note(report["signature"]),
    ]
    style = Markup(Path(__file__).with_suffix(".css").read_text("utf-8"))
    head = tag("head", _HEAD, tag("title", title), tag("style", style))
    return "<!doctype html>\n" + tag("html", head, tag("body", *body), lang="en") + "\n"


def figure(value: float | None, digits: int = 1) -> str:
    return "–" if value is None else f"{value:.{0 if isinstance(value, int) else digits}f}"


def score_rows(report: Json) -> list[list[str]]:
    """The main table, with its header first."""
    published = any(system["published"] is not None for system in report["systems"])
    rows = [["system", "runs", "precision", "recall", "F1", "deviation", "95% interval"]]
    rows[0] += ["published F1"] * published
    for system in report["systems"]:
        f1 = system["f1"]
        rows.append(
            [
                system["name"],
                str(len(f1["runs"])),
                *(figure(system[name]["mean"]) for name in ("precision", "recall", "f1")),
                figure(f1["deviation"], 2),
                " to ".join(map(figure, f1["interval"] or [None])),
                *[figure(system["published"], 2)] * published,
            ]
        )
    return rows


def significance_rows(report: Json) -> list[list[str]]:
    """A header, and a row for each pair of systems."""
    return [["first", "second", "second − first", "p", "significant"]] + [
        [
            *c["systems"],
            f"{c['difference']:+.2f}",
            f"{c['p']:.3f}",
            "yes" if c["significant"] else "no",
        ]
        for c in report["comparisons"]
    ]


def _note(text: str) -> Markup:
    return tag("p", text, class_="note")


def _names(report: Json) -> list[str]:
    return [system["name"] for system in report["systems"]]


def _scores(report: Json) -> Iterator[Markup]:
    header, *rows = score_rows(report)
    # F1 comes first, so that a narrow screen shows it.
    header, *rows = ([row[0], row[4], *row[5:], *row[2:4], row[1]] for row in (header, *rows))
    yield table(header, rows, "scores")
    yield _note("Means over runs. The deviation and Student's interval are those of F1 over runs.")
    counts = (
        [label, *(figure(system[key]) for system in report["systems"])]
        for key, label in _DOCUMENT_COUNTS.items()
    )
    yield table(["documents", *_names(report)], counts)


def _significance(report: Json) -> Iterator[Markup]:
    header, *rows = significance_rows(report)
    if not rows:
        yield _note("This needs two systems.")
        return
    yield table(header, rows, "pairs")
    yield _note(
        f"Two-sided approximate randomisation of the difference in F1: {report['trials']:,} "
        f"trials, seed {report['seed']}, significant below {SIGNIFICANCE_LEVEL}."
    )


def _kinds(report: Json) -> Iterator[Markup]:
    def cell(figures: Json) -> Markup:
        detail = f" ({figure(figures['precision'])} / {figure(figures['recall'])})"
        return join([figure(figures["f1"]), tag("span", detail, class_="note")])

    systems = report["systems"]
    rows = (
        [kind.replace("_", " "), *(cell(system["by_kind"][kind]) for system in systems)]
        for kind in systems[0]["by_kind"]
    )
    yield table(["F1 (precision / recall)", *_names(report)], rows)


def _groups(title: str, groups: Sequence[Json], report: Json) -> Markup:
    rows = ([g["name"], g["documents"], *map(figure, g["f1"].values())] for g in groups)
    return table([title, "documents", *_names(report)], rows)


def _phenomena(report: Json) -> Iterator[Markup]:
    if report["phenomena"]:
        yield _groups("F1 on sentences with", report["phenomena"], report)
    else:
        yield _note("This needs the sentences' semantic tags: give --tags.")


def _lengths(report: Json) -> Iterator[Markup]:
    if report["lengths"]:
        yield length_plot(report["lengths"])
        yield tag(
            "details", tag("summary", "As a table"), _groups("words", report["lengths"], report)
        )
        yield from _regressions(report)
    else:
        yield _note("This needs the sentences: give --text.")


def _regressions(report: Json) -> Iterator[Markup]:
    slopes = [(system["name"], system["slope"]) for system in report["systems"]]
    slopes += [(" − ".join(pair["systems"][::-1]), pair["slope"]) for pair in report["comparisons"]]
    rows = [
        [name, f"{fit['per_word']:+.2f}", f"{fit['standard_error']:.2f}", f"{fit['p']:.3f}"]
        for name, fit in slopes
        if fit
    ]
    if rows:
        yield table(["regression on length", "F1 for each word", "standard error", "p"], rows)
        yield _note("The row of a difference says whether one system loses more to length.")


def _confusions(report: Json) -> Iterator[Markup]:
    yield _note("Clauses that are right but for their role or their sense, per run.")
    for system in report["systems"]:
        tables = (
            table(
                [f"gold {kind}", "predicted", "times"],
                ([row["gold"], row["predicted"], figure(row["count"])] for row in rows),
                "pairs",
            )
            for kind, rows in system["confusions"].items()
        )
        yield join([tag("h3", system["name"]), tag("div", *tables, class_="columns")])


def _documents(report: Json) -> Iterator[Markup]:
    yield _note("F1 is the mean over runs. Open a document for the run that is nearest that mean.")
    yield tag(
        "p",
        *(tag("del", "red"), " is predicted and is not in the gold DRS. "),
        *(tag("ins", "green"), " is in the gold DRS and was missed. "),
        "A dashed box is presupposed, and ∂ marks that link where it did not match.",
        class_="note key",
    )
    for system in report["systems"]:
        for end in ("worst", "best"):
            yield tag("h3", f"{end.capitalize()} for {system['name']}")
            yield from map(_example, system[end])
    for comparison in report["comparisons"]:
        yield tag("h3", "Most different: ", " and ".join(comparison["systems"]))
        yield join(map(_example, comparison["most_different"])) or _note("No document differs.")


def _example(example: Json) -> Markup:
    scores = " / ".join(figure(output["f1"]) for output in example["outputs"])
    label = tag("span", f"#{example['document']} · F1 {scores}", class_="note")
    outputs = tag("div", *map(_output, example["outputs"]), class_="columns")
    return tag("details", tag("summary", label, " ", tag("bdi", example["text"] or "")), outputs)


def _output(output: Json) -> Markup:
    wrong = [tag("del", f"− {clause}") for clause in output["only_predicted"]]
    missed = [tag("ins", f"+ {clause}") for clause in output["only_gold"]]
    rows = [*zip_longest(wrong, missed, fillvalue=""), *output["matched"]]
    fault = tag("p", f"Ill-formed: {output['fault']}", class_="warning") if output["fault"] else ""
    title = f"{output['system']}, run {output['run']}"
    clauses = tag("details", tag("summary", "As a table"), table([title, "gold"], rows, "clauses"))
    return tag("div", tag("h4", title), fault, output["boxes"](), clauses)
