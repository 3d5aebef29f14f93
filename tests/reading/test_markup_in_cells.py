import pytest

import fairseq_drs


def read(cell):
    return next(fairseq_drs.read([{"text": cell}]))


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('Tom <b>sold</b> the <A HREF="x.html">car</A>.', "Tom sold the car."),
        ("<p>Sold</p><p>Ann left.</p>", "\n\nSold\n\n\n\nAnn left.\n\n"),
        ("10<sup>6</sup> cells on 5 <i>km</i><sup>2</sup>", "10⁶ cells on 5 km²"),
        ("Tom<sup>12</sup> left on the 1<sup>st</sup>.", "Tom left on the 1st."),
        ('It fell in 1990<sup><a href="#n">4</a></sup>.', "It fell in 1990."),
        ("One<br/>two", "One\ntwo"),
        ("It costs <del>ten <i>whole</i></del>five euros.", "It costs five euros."),
        ("<i>A</i> &lt;b&gt; is bold.", "A <b> is bold."),
        ("The <b> element is bold.", None),
        ("If a<b and c>d, write to <ann@example.org>.", None),
    ],
)
def test_a_cell_loses_its_markup_and_nothing_else(cell, text):
    assert read(cell).composed.text == (text or cell)


def test_offsets_count_the_markup():
    document = read("Tom <b>sold</b> it.")
    assert document.text[slice(*document.composed.origin((4, 8)))] == "sold"
