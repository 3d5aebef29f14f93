"""Records from stored JSON, with each value checked against its declared type."""

import dataclasses
import inspect
import json
from collections.abc import Mapping, Sequence
from functools import cache
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from fairseq_drs.base.errors import DrsError

Record = TypeVar("Record")


class DamageError(DrsError):
    """Stored data is not as it was written. The reader of the file adds its name."""


def versioned(text: str, name: object, latest: int) -> dict[str, Any]:
    """A JSON object whose ``format_version`` this release can read."""
    try:
        fields = checked(dict[str, Any], json.loads(text), "its content")
    except json.JSONDecodeError as error:
        raise DamageError(f"line {error.lineno} is not JSON") from error
    if (version := checked(int, fields.get("format_version"), "format_version")) > latest:
        raise DrsError(f"{name}: format version {version} needs a newer fairseq-drs.")
    return dict(fields)


def record_of(kind: type[Record], fields: Any, name: str = "its content") -> Record:
    """A dataclass or named tuple from a JSON object. Keys that `kind` lacks are left out."""
    fields, values = checked(dict[str, Any], fields, name), {}
    for field, declared, is_required in _fields_of(kind):  # type: ignore[arg-type]
        if field in fields:
            values[field] = checked(declared, fields[field], field)
        elif is_required:
            raise DamageError(f"{field} is missing")
    return kind(**values)


@cache
def _fields_of(kind: type) -> list[tuple[str, Any, bool]]:
    types, parameters = get_type_hints(kind), inspect.signature(kind).parameters
    return [(name, types[name], each.default is each.empty) for name, each in parameters.items()]


def checked(kind: Any, value: Any, name: str) -> Any:
    """Check that a JSON value has the type `kind`, and build its records."""
    if kind is Any or type(value) is kind or (kind is float and type(value) is int):
        return value
    if isinstance(kind, type) and (dataclasses.is_dataclass(kind) or issubclass(kind, tuple)):
        return record_of(kind, value, name)
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:  # A type or None.
        return None if value is None else checked(inner[0], value, name)
    if origin in (list, Sequence) and isinstance(value, list | tuple):
        return [checked(inner[0], each, name) for each in value]
    if origin in (dict, Mapping) and isinstance(value, dict):
        return {key: checked(inner[1], each, name) for key, each in value.items()}
    raise DamageError(f"{name} is missing" if value is None else f"{name} has the wrong type")
