"""What a tree and its tables demand of a graph."""

from collections import Counter

import numpy as np
import pytest
import torch
from real_text import ARGUMENTS, FACTUALITY, NAMES, conllu

from fairseq_drs.parsers.pointer.arrays import Proposals
from fairseq_drs.parsers.pointer.candidates import english
from fairseq_drs.parsers.pointer.candidates.candidate import NOTHING_HELD_OUT
from fairseq_drs.parsers.pointer.candidates.inventory import NONE, ROOT, SLOTS, Inventory
from fairseq_drs.parsers.pointer.candidates.proposer import LATEST_VERSION, RULES
from fairseq_drs.parsers.pointer.labels import Label
from fairseq_drs.parsers.pointer.network.scorer import Links, edge_normaliser
from fairseq_drs.parsers.pointer.training.additions import labelled_trees
from fairseq_drs.parsers.pointer.training.trees import roles
from fairseq_drs.parsers.pointer.training.trees.links import Count, Part
from fairseq_drs.parsers.pointer.training.trees.losses import link_loss
from fairseq_drs.parsers.pointer.training.trees.target import tree_target
from fairseq_drs.parsers.pointer.training.trees.words import Need, listed_fits
from fairseq_drs.parsers.pointer.traits import TRAITS
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize

LABELS = ("", "MAIN", "time.n.08", '"now"', "NEGATION", "ATTRIBUTION", "proposition.n.01")
ROLES = ("Agent", "Agent+Patient", "Patient", "TPR", "Theme", "Time", "Topic")
INVENTORY = Inventory(LABELS, ROLES, (), {})
MEDIAL = "sent_id\tpred\tlabel\thead\nmedial\t4\tARG0\t3\nmedial\t4\tARG1\t6\n"


class Demands:
    def __init__(self, text, tree, sbn=False):
        segment = Segment.whole(tokenize(text, "en").readable)
        self.words, self.at = list(segment.words), list(segment.words).index
        self.candidates = english.propose(segment.words, segment.spaced, RULES[LATEST_VERSION])
        proposals = Proposals.of(self.candidates, INVENTORY, NOTHING_HELD_OUT)
        self.target = tree_target(segment, self.candidates, proposals, tree, sbn, ())

    def brings(self, word):
        return self.target.brings[self.at(word)]

    def labels(self, word):
        pairs = zip(self.candidates, self.target.accepted, strict=True)
        return {each.label for each, fits in pairs if fits and each.first == self.at(word)}

    def link(self, head, word):
        found = (
            each
            for each in self.target.links
            if self.at(head) in each.head.words and self.at(word) in each.dependent.words
        )
        return next((each for each in found if each.head.part != Part.TENSE), None)

    def roles(self, head, word):
        fits = roles.fitting(self.link(head, word).roles, ROLES)[0]
        return {role for role, fit in zip(ROLES, fits, strict=True) if fit}

    def related(self, one, other):
        return self.target.related[self.at(one), self.at(other)]

    def under(self, word):
        return [label for _, label in self.target.within[self.at(word)].required]

    def may_be_under(self, word):
        return {label for _, label in self.target.within[self.at(word)].allowed if label}

    def trait(self, word, name):
        return TRAITS[name][self.target.forms.classes[self.at(word), list(TRAITS).index(name)]]

    def phrase(self, word):
        first, last, _ = self.target.forms.pointers[self.at(word)]
        return " ".join(self.words[first : last + 1])


@pytest.fixture
def demands(tmp_path):
    def read(name, *tables, sbn=False):
        (trees := tmp_path / "trees").write_text(conllu(*{name, "relative", "report", "list"}))
        paths = [tmp_path / str(number) for number in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            path.write_text(table)
        start = conllu(name).split("\t")[1]
        ((_, found),) = labelled_trees([trees], paths)
        return Demands(*next(each for each in found if each[0].startswith(start)), sbn)

    return read


def test_a_relative_clause_links_its_noun_and_keeps_its_own_tense(demands):
    found = demands("relative")
    assert found.brings("who").need == Need.NOTHING
    tensed = [found.brings(each).constants == (('"now"',),) for each in ("shot", "was", "killed")]
    assert tensed == [True, True, False]
    assert found.link("shot", "man") and found.link("killed", "man")
    assert not found.related("Abraham", "killed")
    assert found.link("killed", "was") and not found.link("shot", "was")
    assert {label.pos for label in found.labels("shot")} == {"v"}
    assert not found.labels("by")


def test_a_labelled_name_is_whole_and_has_a_bearer_of_its_kind(demands):
    labels = ("", "male.n.02", "company.n.01", "city.n.01", "movie.n.01", "NEGATION")

    def bearers(found, word):
        fits = listed_fits(found.brings(word), labels)[0]
        return [label for label, fit in zip(labels, fits, strict=True) if fit and label]

    relative, report = demands("relative", NAMES), demands("report", NAMES)
    assert {label.text for label in relative.labels("Abraham")} == {'"abraham~lincoln"'}
    assert bearers(relative, "Abraham") == ["male.n.02"]
    assert {label.text for label in report.labels("Cisco")} == {'"cisco"'}
    assert bearers(report, "Cisco") == ["company.n.01"]
    other = demands("report", NAMES.replace("organisation", "other"))
    assert bearers(other, "Cisco") == ["movie.n.01"]
    # A name that the table lacks may be of any kind.
    assert report.brings("Chuck").need == Need.NAME and len(bearers(report, "Chuck")) == 5


def test_a_dependency_rules_out_roles(demands):
    found = demands("relative")
    assert found.roles("killed", "man") == {"Patient", "Theme", "Topic"}
    assert found.roles("killed", "soldier") == {"Agent", "Theme"}


def test_an_argument_has_just_one_of_its_own_roles(demands):
    found = demands("relative", ARGUMENTS)
    assert found.roles("killed", "man") == {"Patient", "Theme"}
    assert found.roles("killed", "soldier") == found.roles("shot", "man") == {"Agent"}
    assert found.link("killed", "man").edges == Count.ONE
    assert not found.link("shot", "who") and not found.related("killed", "man")


def test_a_title_is_no_part_of_a_name(demands):
    found = demands("report")
    assert {label.text for label in found.labels("Chuck")} == {'"chuck~robbins"'}
    assert '"cisco~ceo~chuck~robbins"' not in {label.text for label in found.labels("Cisco")}


@pytest.mark.parametrize(("sbn", "report"), [(False, "ATTRIBUTION"), (True, "Proposition")])
def test_a_negation_holds_its_verb_and_not_the_speaker(demands, sbn, report):
    found = demands("report", ARGUMENTS, sbn=sbn)
    assert found.brings("'t").boxes == (("NEGATION",),)
    assert found.brings("said").boxes == ((report,),)
    assert found.under("rise") == [report, "NEGATION"]
    assert not found.may_be_under("said") and not found.may_be_under("Chuck")
    assert not found.related("Chuck", "rise")
    assert found.under("prices") == [report] * sbn  # Only clauses can presuppose it.


def test_the_negation_of_a_preposition_holds_its_noun_and_not_the_verb(demands):
    found = demands("without")
    holders = [
        {word for word, _ in found.target.within[found.at(each)].allowed}
        for each in ("swam", "help")
    ]
    assert [found.at("without") in each for each in holders] == [False, True]


def test_a_report_holds_what_stands_around_it(demands):
    found = demands("medial", MEDIAL)
    assert found.under("fell") == ["ATTRIBUTION"] and not found.may_be_under("wrote")


def test_a_relative_clause_stays_outside_a_conditional(demands):
    found = demands("conditional")
    assert found.under("sell") == ["CONDITION", "CONSEQUENCE", "POSSIBILITY"]
    assert found.may_be_under("snows") == {"CONDITION"} and not found.may_be_under("rusts")
    found = demands("conditional", sbn=True)
    assert found.under("sell") == ["POSSIBILITY"] and found.under("snows") == ["PRECONDITION"]


def test_a_bare_conjunct_shares_the_negation_and_the_mood(demands):
    found = demands("question")
    assert found.under("eat") == found.under("drink") == ["NEGATION"]
    moods = [found.trait(each, "mood") for each in ("eat", "drink", "sent", "you")]
    assert moods == ["question", "question", "statement", None]


def test_a_group_has_the_role_of_its_members(demands):
    found = demands("list", ARGUMENTS)
    assert found.brings("and").concepts == (("entity.n.01",),)
    assert found.link("fed", "and") and not found.link("fed", "cats")
    assert found.link("and", "cats").roles == found.link("and", "dogs").roles == {"Sub"}
    assert found.phrase("and") == "cats and dogs" and found.phrase("cats") == "cats"


def test_a_phrase_is_whole_and_leaves_out_its_relative_clause(demands):
    assert demands("conditional").phrase("truck") == "the farm truck"
    assert demands("medial").phrase("years") == "two years ago"
    assert demands("report").phrase("rise") == "prices didn 't rise"


def test_votes_count_by_their_confidence(demands):
    found = demands("report", FACTUALITY)
    assert found.target.forms.happened[found.at("rise")].tolist() == [0.375, 0.125]
    assert not found.target.forms.happened[found.at("said")].any()


def test_listed_nodes_take_their_slots_in_the_order_of_the_inventory(demands):
    fits = listed_fits(demands("report").brings("said"), LABELS)
    wanted = ["time.n.08", "proposition.n.01", '"now"', "", "ATTRIBUTION", ""]
    assert [[LABELS[n] for n in np.flatnonzero(row)] for row in fits] == [[e] for e in wanted]


# The nodes of "... said prices didn't rise", each with its word and its parent.
NODES = {
    "say.v.01": ("said", "MAIN"),
    "proposition.n.01": ("said", "MAIN"),
    "ATTRIBUTION": ("said", "MAIN"),
    "NEGATION": ("'t", "ATTRIBUTION"),
    "price.n.02": ("prices", "ATTRIBUTION"),
    "rise.v.02": ("rise", "NEGATION"),
}
EDGES = {("say.v.01", "proposition.n.01"): "Topic", ("rise.v.02", "price.n.02"): "Patient"}


def loss_of(found, parents=(), edges=()):
    """Of a network that is sure of one graph."""
    names, table = ["MAIN", *NODES], [(len(found.words), len(SLOTS) - 1, ROOT, -1)]
    spelled = [each.label.text for each in found.candidates]
    for label, (word, _) in NODES.items():
        listed = (
            SLOTS.index(Label.of(label).kind, 2),
            *[LABELS.index(e) for e in LABELS if e == label],
        )
        own = (*listed, -1) if label in LABELS else (0, NONE, spelled.index(label))
        table.append((found.at(word), *own))
    size = len(names)
    above, scores = torch.zeros(1, size, size), torch.full((1, size, size, len(ROLES)), -20.0)
    for label, parent in ({k: v[1] for k, v in NODES.items()} | dict(parents)).items():
        above[0, names.index(label), names.index(parent)] = 20
    for ends, role in (EDGES | dict(edges)).items():
        scores[0, names.index(ends[0]), names.index(ends[1]), ROLES.index(role or "Time")] = (
            20 if role else -20
        )
    sentence = np.array(table), found.target
    return link_loss(Links(above, scores, above), edge_normaliser(scores), [sentence], INVENTORY)


@pytest.mark.parametrize(
    "change",
    [
        {"parents": {"rise.v.02": "ATTRIBUTION"}},
        {"parents": {"NEGATION": "MAIN"}},
        {"parents": {"say.v.01": "ATTRIBUTION"}},
        {"edges": {("say.v.01", "proposition.n.01"): "Agent"}},
        {"edges": {("rise.v.02", "price.n.02"): None}},
        {"edges": {("say.v.01", "price.n.02"): "Theme"}},
        {"edges": {("say.v.01", "rise.v.02"): "Topic"}},
    ],
    ids=str,
)
def test_only_a_graph_that_agrees_with_the_tree_has_no_loss(demands, change):
    found = demands("report", ARGUMENTS)
    assert loss_of(found) < 0.001 and loss_of(found, **change) > 10


@pytest.mark.parametrize("sbn", [False, True])
def test_real_trees_demand_no_box_that_they_forbid(shared, sbn):
    tables = [shared / f"corpora/ewt/dev.{name}.tsv" for name in ("roles", "factuality")]
    banks = [shared / f"corpora/{name}/dev.conllu" for name in ("ewt", "gum")]
    seen = Counter()
    for _, trees in labelled_trees(banks, tables):
        for text, tree in trees[sbn::12]:
            target = Demands(text, tree, sbn).target
            for word, within in enumerate(target.within):
                for box in set(within.required) & target.boxes_within.keys():
                    seen[box[1]] += 1
                    assert box in within.allowed and target.reaches[0, word, box[0]], text
            first, last, _ = target.forms.pointers.T
            assert (first <= np.arange(len(first))).all() and (last >= np.arange(len(last))).all()
    assert len(seen) >= 5 and min(seen.values()) > 1
