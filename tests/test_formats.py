import json

import penman
import pytest
from examples import HOSTILE_NAMES, OTTER, anchored, named, said, sbn

from fairseq_drs import loads, render
from fairseq_drs.corpus.formats import FORMATS

BARKED = anchored(
    "A dog barked.",
    'dog: b1 REF x; b1 dog "n.01" x | barked: b1 REF e; b1 bark "v.04" e; b1 Agent e x',
)


@pytest.mark.parametrize("name", FORMATS)
def test_render_and_convert_write_the_same(name, cli, tmp_path):
    (tmp_path / "otter").write_text(OTTER)
    status, output, _ = cli("convert", tmp_path / "otter", "--to", name)
    assert status == 0 and output.strip() == render(sbn(OTTER), name).strip()


def test_penman_has_the_graph():
    graph = penman.decode(render(sbn(OTTER), "penman"))
    labels = {each.source: each.target for each in graph.instances()}
    edges = {(labels[source], role, labels[target]) for source, role, target in graph.edges()}
    assert {("hum.v.01", ":Agent", "otter.n.01"), ("box", ":NEGATION", "box")} < edges
    assert (":Name", '"Bo Lind"') in [each[1:] for each in graph.attributes()]


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_any_name_stays_one_value_in_penman(name):
    graph = penman.decode(render(named(name), "penman"))
    assert [each.role for each in graph.attributes()] == [":Name"]


def test_json_is_read_back(cli, tmp_path):
    (again,) = loads(line := render(BARKED, "json"))
    assert (again.clauses, again.spans, again.text) == (BARKED.clauses, BARKED.spans, BARKED.text)
    (path := tmp_path / "parses").write_bytes(f"\ufeff{line}\r\n\r\n{line}".encode())
    assert cli("convert", path, "--to", "events")[1].count(",Agent,A dog,") == 2
    path.write_text(render(own := said("Rain.", "Rain: rain.v.01"), "json"))
    assert cli("convert", path, "--to", "sbn")[1] == f"{own}\n"


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"spans": [[0, 99]] * 5}, "within the text"), ({"clauses": 3}, "clauses"), (None, "JSON")],
)
def test_damaged_json_is_named_by_its_line(change, cause, cli, tmp_path):
    line = render(BARKED, "json")
    damaged = json.dumps(json.loads(line) | change) if change else line[:-9]
    (tmp_path / "parses").write_text(f"{line}\n{damaged}\n")
    status, _, message = cli("convert", tmp_path / "parses", "--to", "sbn")
    assert status == 2 and "parses:2:" in message and cause in message


@pytest.mark.parametrize("text", ["Use std::vector", "Tom ::id 7 sleeps.", "::a :::: b::"])
def test_colons_in_a_text_start_no_field_of_penman(text, cli, tmp_path):
    (tmp_path / "a").write_text(f"{text}\t{OTTER}\n")
    metadata = penman.decode(cli("convert", tmp_path / "a", "--to", "penman")[1]).metadata
    assert {key: value.replace("\u2060", "") for key, value in metadata.items()} == {"snt": text}
