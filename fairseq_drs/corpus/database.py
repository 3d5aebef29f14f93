"""A corpus as one SQLite database, which a run fills as it goes and a later run completes."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import STANDARD_STREAM, FilePath, is_blank
from fairseq_drs.corpus.notations import placeholder_for
from fairseq_drs.corpus.tables import BETWEEN, ENTITIES, EVENTS, QUOTES, ROWS, Row, in_part
from fairseq_drs.corpus.value import Drs
from fairseq_drs.meaning.names import Bearer, Names
from fairseq_drs.text.document import Document

if TYPE_CHECKING:
    from fairseq_drs.meaning.analysis import Analysis

    _Part = tuple[Drs, Analysis | None]

SQLITE = "sqlite"
FORMAT_VERSION = 4
_APPLICATION = int.from_bytes(b"DRSs", "big")  # SQLite's own mark of whose file this is.
_PATIENCE = 60  # Seconds to wait for another program that has the database open.
# A document that this run did not see has changed, if its file now has its id or its text.
_OUTDATED = """DELETE FROM documents WHERE document IN (
    SELECT old.document FROM documents AS old
    WHERE origin IS NOT NULL AND (digest, copy) NOT IN (SELECT digest, copy FROM seen) AND (
        (origin, identity) IN (SELECT origin, identity FROM seen)
        OR (origin, substr(digest, 1, 16)) IN (SELECT origin, substr(digest, 1, 16) FROM seen)))"""
_MOVED = """UPDATE documents AS old SET (file, line, origin) = (new.file, new.line, new.origin)
    FROM seen AS new WHERE (new.digest, new.copy) = (old.digest, old.copy)
    AND (new.file, new.line, new.origin) IS NOT (old.file, old.line, old.origin)"""
_BEARERS = """SELECT document, entity_id, name, kind, concept, spellings, titles, count
    FROM entities WHERE name IS NOT NULL ORDER BY entity_id"""


class Stored(NamedTuple):
    """How many documents a run parsed, found in the database already, and removed as outdated."""

    added: int
    unchanged: int
    removed: int


@contextmanager
def opened(path: FilePath, settings: Mapping[str, Any]) -> Iterator[Database]:
    """Open or create a database. What a failed run has not flushed is rolled back.

    Raises:
        DrsError: The file is something else, was made with other settings, or cannot be written.
    """
    if path == STANDARD_STREAM:
        raise DrsError("a database needs a file. Name one with --output.")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    try:
        options: Any = {"isolation_level": None, "check_same_thread": False}
        with closing(sqlite3.connect(os.path.abspath(path), _PATIENCE, **options)) as connection:
            database = Database(connection, os.fspath(path), settings)
            try:
                yield database
            finally:
                database.close()
    except sqlite3.Error as error:
        advice = (
            "Name another file" if "not a database" in str(error) else "Mend that, and run again"
        )
        raise DrsError(f"{os.fspath(path)}: cannot write it: {error}. {advice}.") from error


class Database:
    """One thread may ask for the `missing` documents, while another writes their parses."""

    def __init__(
        self, connection: sqlite3.Connection, name: str, settings: Mapping[str, Any]
    ) -> None:
        self._run, self._many, self._lock = (
            connection.execute,
            connection.executemany,
            threading.Lock(),
        )
        self._asked: dict[int, tuple[Document, Row]] = {}  # By the identity of the object.
        self._parts: list[_Part] = []  # The parses of the document that is under way.
        self._whole: list[list[_Part]] = []
        self._is_closed, self._unchanged, self.count = False, 0, 0
        if not self._one("SELECT count(*) FROM sqlite_master"):
            schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
            marks = f"PRAGMA application_id={_APPLICATION}; PRAGMA user_version={FORMAT_VERSION};"
            connection.executescript(f"BEGIN IMMEDIATE; {schema} {marks} COMMIT;")
        self._check(name, settings)
        self._run("PRAGMA foreign_keys = ON")
        columns = "digest, copy, file, line, origin, identity, PRIMARY KEY (digest, copy)"
        self._run(f"CREATE TEMP TABLE seen ({columns})")

    def _one(self, query: str, *values: Any) -> Any:
        return self._run(query, values).fetchall()[0][0]

    def _check(self, name: str, settings: Mapping[str, Any]) -> None:
        if self._one("PRAGMA application_id") != _APPLICATION:
            raise DrsError(f"{name}: this is another program's database. Name another file.")
        if (version := self._one("PRAGMA user_version")) > FORMAT_VERSION:
            raise DrsError(f"{name}: format version {version} needs a newer fairseq-drs.")
        stored = dict(self._run("SELECT setting, value FROM settings"))
        wanted = {key: json.dumps(value) for key, value in settings.items()}
        for key in (
            wanted.keys() & stored.keys()
            if self._one("SELECT max(document) FROM documents")
            else ()
        ):
            if stored[key] != wanted[key]:
                raise DrsError(
                    f"{name}: this database was made with {key} {stored[key]}, not {wanted[key]}. "
                    "Use the same model and settings, or name a new file."
                )
        with self._transaction():
            self._many(
                "REPLACE INTO settings VALUES (?, ?)", sorted(wanted.items() - stored.items())
            )

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._lock, self._run("BEGIN IMMEDIATE").connection:
            yield

    def missing(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents that are not stored as they now are. Equal ones count one by one."""
        for document in (each for each in documents if not is_blank(each.text)):
            kept = [*_kept(document).items()]
            digest = _digest(document.text) + _digest([document.date, document.speaker, kept])
            row = {"digest": digest, "copy": 0, "file": document.file, "line": document.line}
            row |= {"origin": _origin(document.file), "identity": _digest(kept[:1])}
            with self._lock:
                if self._is_closed:
                    return
                row["copy"] = self._one(
                    "SELECT ifnull(max(copy), 0) + 1 FROM seen WHERE digest = ?", digest
                )
                self._insert("seen", [row])
                is_stored = self._is_stored(row)
            self._unchanged += is_stored
            if not is_stored:
                copy = replace(document)  # The same object may be given twice.
                self._asked[id(copy)] = copy, row
                yield copy

    def _is_stored(self, row: Row) -> bool:
        query = "SELECT count(*) FROM documents WHERE digest = ? AND copy = ?"
        return bool(self._one(query, row["digest"], row["copy"]))

    def write(self, drs: Drs) -> None:
        """Take the parse of a missing document, or of one of its parts, for the next `flush`."""
        if self._parts and self._parts[0][0].document is not drs.document:
            self._end_document()
        self._parts.append((drs, drs.analysis()))
        if not drs.place:
            self._end_document()

    def skip(self, drs: Drs) -> None:
        """Keep the place of a parse that could not be read."""
        self.write(placeholder_for(drs, drs.notation))

    def _end_document(self) -> None:
        self._whole += [self._parts] * bool(self._parts)
        self._parts = []

    def flush(self) -> None:
        """Store each document whose parts are all there."""
        whole, self._whole = self._whole, []
        with self._transaction():
            added = sum(map(self._add, whole))
        self.count += added

    def finish(self) -> Stored:
        """Store the rest, remove outdated documents, and join the names of all of them."""
        self._end_document()
        self.flush()
        with self._transaction():
            removed = self._run(_OUTDATED).rowcount
            self._run(_MOVED)
            self._join_names()
        return Stored(self.count, self._unchanged, removed)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True

    def _insert(self, table: str, rows: Sequence[Row]) -> None:
        if rows:
            columns = ", ".join(map(_quoted, rows[0]))
            query = f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(rows[0]))})"
            self._many(query, [tuple(row.values()) for row in rows])

    def _next(self, table: str) -> int:
        return int(self._one(f"SELECT ifnull(max(rowid), 0) + 1 FROM {table}"))

    def _add(self, parts: Sequence[_Part]) -> bool:
        """A document over the limit on length is not stored, so that each run reports it."""
        document, row = self._asked.pop(id(parts[0][0].document))
        if not any(analysis for _, analysis in parts) or self._is_stored(row):
            return False
        number, date = self._next("documents"), document.date and document.date.isoformat()
        row |= {
            "document": number,
            "date": date,
            "speaker": document.speaker,
            "text": document.text,
        }
        # SQLite's names of columns are alike in any case.
        for name, value in _kept(document).items():
            while name.lower() in map(str.lower, row):
                name = f"document_{name}"
            row[name] = _value(value)
        known = {column[1].lower() for column in self._run("PRAGMA table_info(documents)")}
        for name in (name for name in row if name.lower() not in known):
            self._run(f"ALTER TABLE documents ADD COLUMN {_quoted(name)}")
        self._insert("documents", [row])
        for part, (drs, analysis) in enumerate(parts, 1):
            if analysis:
                self._add_part(drs, analysis, number, part)
        return True

    def _add_part(self, drs: Drs, analysis: Analysis, document: int, part: int) -> None:
        first_sentence, first_entity = self._next("sentences"), self._next(ENTITIES)
        spans = [drs.in_document(*span) for span in analysis.sentences]
        texts, starts = map(analysis.facts.text.shown, analysis.sentences), [s for s, _ in spans]
        numbers = {each.id: number for number, each in enumerate(analysis.entities, first_entity)}
        rows = {table: list(ROWS[table](drs, analysis)) for table in (ENTITIES, EVENTS, QUOTES)}
        for row, entity in zip(rows[ENTITIES], analysis.entities, strict=True):
            row["spellings"], row["titles"] = _joined(entity.spellings), _joined(entity.titles)
        events = {event.id: (event, event.sides()) for event in analysis.events}
        for row in rows[EVENTS]:
            event, sides = events[row["event"]]
            row["side"] = sides.get(row["role"])
            row["source_id"] = numbers.get(event.sources[0].id) if event.sources else None
            row["place_id"] = numbers.get(event.places[0].id) if event.places else None
        for row in (*rows[EVENTS], *rows[QUOTES]):
            before = 0 if row["start"] is None else bisect_right(starts, row["start"])
            row["sentence_id"] = first_sentence + before - 1 if before else None
        sentences = [
            {"document": document, "start": start, "end": end, "sentence": text}
            for (start, end), text in zip(spans, texts, strict=True)
        ]
        self._insert("sentences", sentences)
        for table, found in rows.items():
            for row in found:
                row["document"], row["entity_id"] = document, numbers.get(row["entity"])
                if row.get("number"):  # SQLite's integers end at 19 digits.
                    row["number"] = float(row["number"])
            self._insert(table, [in_part(row, part) for row in found])

    def _join_names(self) -> None:
        def documents() -> Iterator[list[tuple[int, Bearer]]]:
            for _, rows in groupby(self._run(_BEARERS), lambda row: row[0]):
                yield [
                    (
                        number,
                        Bearer._make((*about, _parted(spellings), _parted(titles), count or 1)),
                    )
                    for _, number, *about, spellings, titles, count in rows
                ]

        names = Names([bearer for _, bearer in each] for each in documents())
        self._run("UPDATE entities SET name_id = NULL WHERE name_id IS NOT NULL")
        self._run("DELETE FROM names")
        for bearers in documents():
            joined = zip(names.join([bearer for _, bearer in bearers]), bearers, strict=True)
            numbers = [(name.number, entity) for name, (entity, _) in joined if name]
            self._many("UPDATE entities SET name_id = ? WHERE entity_id = ?", numbers)
        rows = (
            (
                e.number,
                e.name,
                e.kind,
                _joined(e.spellings),
                _joined(e.titles),
                e.documents,
                e.mentions,
            )
            for e in names.all
        )
        self._many("INSERT INTO names VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def _kept(document: Document) -> dict[str, Any]:
    """Its fields, without those that only repeat its file or its speaker."""
    labels = (("file", document.file), ("speaker", document.speaker))
    return {name: value for name, value in document.fields.items() if (name, value) not in labels}


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


def _origin(file: str | None) -> str | None:
    """A digest, since a database that is passed on should not show its maker's folders."""
    return _digest(os.path.realpath(file)) if file and os.path.isfile(file) else None


def _value(value: Any) -> Any:
    """A kept field as SQLite can hold it."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    fits = isinstance(value, float | None) or (isinstance(value, int) and value.bit_length() < 64)
    return value if fits else str(value)


def _quoted(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def _joined(texts: Sequence[str]) -> str | None:
    return BETWEEN.join(texts) or None


def _parted(cell: str | None) -> list[str]:
    return cell.split(BETWEEN) if cell else []
