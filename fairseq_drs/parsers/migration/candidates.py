"""How each older version of the candidates differs from today's `CandidateRules`."""

from typing import Any

from fairseq_drs.parsers.migration import values
from fairseq_drs.text.values import values_at

_SWAPPED_SEPARATORS = str.maketrans(".,", ",.")

_VERSION_3: dict[str, Any] = {
    "values_at": values_at,
    "lemma_of": lambda word, language: word.lower(),
    "lemmas_at": lambda words, place, language: [],
    "reporting": lambda word, language: None,
}
_VERSION_2 = _VERSION_3 | {"split_values": ()}
_VERSION_1 = _VERSION_2 | {
    "values_at": values.values_at,
    "unit_signs": frozenset(),
    "respellings": lambda digits: [
        (digits.rstrip(".").translate(_SWAPPED_SEPARATORS), "decimal comma")
    ],
    "is_translated": lambda features: True,
}
OLDER_RULES = {1: _VERSION_1, 2: _VERSION_2, 3: _VERSION_3}
