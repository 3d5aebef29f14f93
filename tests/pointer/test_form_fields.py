import numpy as np
import pytest

from fairseq_drs.drs.forms import Form
from fairseq_drs.parsers.pointer.decoding.forms import fields_of
from fairseq_drs.parsers.pointer.traits import TRAITS, columns_of

NAMES = tuple(TRAITS)
WIDTH = sum(map(len, TRAITS.values()))


def forms(scores):
    return [Form((0, 1), (0, 1), *fields) for fields in fields_of(scores, NAMES)[0]]


def test_doubt_between_two_values_still_gives_the_likelier():
    scores = np.zeros((1, 1, WIDTH))
    scores[..., columns_of(NAMES)["definite"]] = np.log([0.4, 0.35, 0.25])
    scores[..., columns_of(NAMES)["plural"]] = np.log([0.4, 0.1, 0.5])
    (word,) = forms(scores)
    assert (word.definite, word.plural) == (False, True)


@pytest.mark.parametrize("names", [("happened", "mood", "aspect", "voice"), ("definite", "plural")])
def test_a_word_has_all_the_fields_of_a_kind_or_none(names):
    scores = np.random.default_rng(1).normal(0, 3, (1, 300, WIDTH))
    assert {sum(getattr(w, name) is None for name in names) for w in forms(scores)} == {
        0,
        len(names),
    }
