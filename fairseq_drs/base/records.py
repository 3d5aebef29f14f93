"""Dataclasses from stored JSON, with each value checked against its declared type."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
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
    """Keys that `kind` lacks are left out."""
    fields, types = checked(dict[str, Any], fields, name), get_type_hints(kind)
    values = {}
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        if field.name in fields:
            values[field.name] = checked(types[field.name], fields[field.name], field.name)
        elif field.default is field.default_factory is dataclasses.MISSING:
            raise DamageError(f"{field.name} is missing")
    return kind(**values)


def checked(kind: Any, value: Any, name: str) -> Any:
    """Check that a JSON value has the type `kind`, and build its dataclasses."""
    if kind is Any or type(value) is kind or (kind is float and type(value) is int):
        return value
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return record_of(kind, value, name)
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:  # A type or None.
        return None if value is None else checked(inner[0], value, name)
    if origin in (list, Sequence) and isinstance(value, list | tuple):
        return [checked(inner[0], each, name) for each in value]
    if origin in (dict, Mapping) and isinstance(value, dict):
        return {key: checked(inner[1], each, name) for key, each in value.items()}
    raise DamageError(f"{name} is missing" if value is None else f"{name} has the wrong type")
