"""A stored model is right only with the inputs that it was trained on.

These tests fail on any change to the code that makes them. If the change alters no input, record
the new digest in `inputs.json`. If it does, stored models must keep the old behaviour: raise
`INPUT_VERSION`, or add a version of the candidates, and keep the old one in `migration.py`.
"""

import ast
import hashlib
import json
from pathlib import Path

import pytest
from examples import ROOT

from fairseq_drs.parsers.model_versions import INPUT_VERSION
from fairseq_drs.parsers.pointer.candidates import english
from fairseq_drs.parsers.pointer.candidates.proposer import RULES
from fairseq_drs.text.sentences import tokenize

RECORDED = json.loads(Path(__file__).with_name("inputs.json").read_text("utf-8"))
ENTRIES = ["pointer.candidates.proposer", "text.segments", "text.sentences"]
HEAD = ("anaphora.first.pairs", "anaphora.mentions", "anaphora.features", "anaphora.chains")
FEEDING = ("text.", "pointer.candidates.", "wordnet.", "migration", *HEAD)


def tree_of(module):
    path = ROOT / "fairseq_drs" / f"{module.replace('.', '/')}.py"
    return ast.parse(path.read_text("utf-8")) if path.is_file() else None


def feeding_modules():
    found, waiting = set(), [*ENTRIES, *HEAD]
    while waiting:
        module = waiting.pop().removeprefix("fairseq_drs.")
        if module not in found and module.startswith(FEEDING) and (tree := tree_of(module)):
            found.add(module)
            for node in ast.walk(tree):
                if isinstance(node, ast.ImportFrom):
                    waiting += [node.module, *(f"{node.module}.{n.name}" for n in node.names)]
    return found


def code_of(node):
    """Without comments, docstrings, imports and types, and alike on each Python."""
    if isinstance(node, list):
        for each in node:
            yield from code_of(each)
    elif not isinstance(node, ast.AST):
        yield ascii(node)
    elif not is_inert(node):
        yield type(node).__name__
        for name, value in ast.iter_fields(node):
            if name not in ("annotation", "returns", "type_params"):
                yield from code_of(value)


def is_inert(node):
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Import | ast.ImportFrom) or getattr(node, "value", None) == ""


def digest(tree):
    return hashlib.sha256(" ".join(code_of(tree)).encode()).hexdigest()[:16]


def candidates(text, version):
    sentence = tokenize(text, "en")
    found = english.propose(sentence.words, sentence.spaced, RULES[int(version)])
    return hashlib.sha256(ascii([tuple(each) for each in found]).encode()).hexdigest()[:16]


def test_the_code_that_makes_inputs_is_that_of_their_version():
    found = {module: digest(tree_of(module)) for module in feeding_modules()}
    assert {"text.values", "text.function_words"} <= set(found)
    assert (INPUT_VERSION, found) == (RECORDED["input_version"], RECORDED["code"])


def test_a_digest_follows_the_code_and_not_its_comments():
    plain = digest(ast.parse("WORDS = ['a', 'the']"))
    assert plain == digest(ast.parse('"""Articles."""\nWORDS = ["a", "the"]  # Two.'))
    assert plain != digest(ast.parse("WORDS = ['a', 'an', 'the']"))


@pytest.mark.parametrize("text", RECORDED["texts"])
def test_a_text_gives_its_recorded_words_and_candidates(text):
    """A new release of the tokeniser, or of the reader of numbers, shows here."""
    expected = RECORDED["texts"][text]
    assert " ".join(tokenize(text, expected["lang"]).words) == expected["words"]
    for version, recorded in expected["candidates"].items():
        assert candidates(text, version) == recorded
