"""F1 by sentence length, as inline SVG."""

import math
from collections.abc import Sequence

from fairseq_drs.base.markup import Markup, join, tag
from fairseq_drs.scoring.details import Json

# The Okabe-Ito colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("none", "7 4", "2 3")
_WIDTH, _HEIGHT = 860, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 100, 830, 15, 280


def length_plot(groups: Sequence[Json]) -> Markup:
    """Each system's F1 by the length of the text, as SVG."""
    scores = [f1 for group in groups for f1 in group["f1"].values()]
    step = 5 if max(scores) - min(scores) < 40 else 20
    high = max(step, step * math.ceil(max(scores) / step))
    low = min(high - step, step * math.floor(min(scores) / step))

    def x(index: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (index + 0.5) / len(groups), 1)

    def y(f1: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (f1 - low) / (high - low), 1)

    parts = [_label("F1", 30, (_TOP + _BOTTOM) / 2, "start")]
    for tick in range(low, high + 1, step):
        parts.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=y(tick), y2=y(tick), stroke="#ddd"))
        parts.append(_label(tick, _LEFT - 8, y(tick) + 4, "end"))
    for offset, title, key in ((22, "words", "name"), (42, "documents", "documents")):
        parts.append(_label(title, _LEFT - 8, _BOTTOM + offset, "end"))
        parts += [_label(g[key], x(i), _BOTTOM + offset, "middle") for i, g in enumerate(groups)]
    legend = []
    for number, name in enumerate(groups[0]["f1"]):
        colour = _COLOURS[number % len(_COLOURS)]
        dash = _DASHES[number // len(_COLOURS) % len(_DASHES)]
        pen = {"stroke": colour, "stroke_width": 2, "stroke_dasharray": dash, "fill": "none"}
        series = [(x(index), group["f1"][name]) for index, group in enumerate(groups)]
        parts.append(tag("polyline", points=" ".join(f"{a},{y(f1)}" for a, f1 in series), **pen))
        for across, f1 in series:
            tooltip = tag("title", f"{name}: {f1:.1f}")
            parts.append(tag("circle", tooltip, cx=across, cy=y(f1), r=3.5, fill=colour))
        swatch = tag("svg", tag("line", x1=0, x2=26, y1=5, y2=5, **pen), width=30, height=10)
        legend.append(tag("span", swatch, name))
    box = f"0 0 {_WIDTH} {_HEIGHT}"
    plot = tag("svg", *parts, viewBox=box, class_="plot", role="img", aria_label="F1 by length")
    return join([plot, tag("p", *legend, class_="legend")])


def _label(text: object, x: float, y: float, anchor: str) -> Markup:
    return tag("text", text, x=x, y=y, text_anchor=anchor)
