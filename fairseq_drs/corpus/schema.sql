CREATE TABLE settings (setting TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Kept fields are added as further columns. `digest` and `copy` tell a document from any other,
-- `origin` is a digest of its file's path, and `identity` one of its first kept field.
CREATE TABLE documents (
    document INTEGER PRIMARY KEY,
    file TEXT,
    line INTEGER,
    date TEXT,
    speaker TEXT,
    text TEXT NOT NULL,
    digest TEXT NOT NULL,
    copy INTEGER NOT NULL,
    origin TEXT,
    identity TEXT NOT NULL,
    UNIQUE (digest, copy)
);

CREATE TABLE sentences (
    sentence_id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER,
    "end" INTEGER,
    sentence TEXT
);

CREATE TABLE names (
    name_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    spellings TEXT,
    titles TEXT,
    documents INTEGER NOT NULL,
    mentions INTEGER NOT NULL
);

CREATE TABLE entities (
    entity_id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    name_id INTEGER REFERENCES names DEFERRABLE INITIALLY DEFERRED,
    entity TEXT,
    name TEXT,
    phrase TEXT,
    concept TEXT,
    mentions TEXT,
    offsets TEXT,
    count INTEGER,
    quantity TEXT,
    number REAL,
    unit TEXT,
    kind TEXT,
    spellings TEXT,
    titles TEXT
);

CREATE TABLE events (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    sentence_id INTEGER REFERENCES sentences,
    entity_id INTEGER REFERENCES entities,
    source_id INTEGER REFERENCES entities,
    place_id INTEGER REFERENCES entities,
    side TEXT,
    event TEXT,
    word TEXT,
    concept TEXT,
    status TEXT,
    source TEXT,
    tense TEXT,
    time TEXT,
    place TEXT,
    role TEXT,
    phrase TEXT,
    entity TEXT,
    entity_concept TEXT,
    name TEXT,
    quantity TEXT,
    start INTEGER,
    "end" INTEGER,
    sentence TEXT,
    confidence REAL,
    date TEXT,
    number REAL,
    unit TEXT,
    negated INTEGER,
    kind TEXT
);

CREATE TABLE quotes (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    sentence_id INTEGER REFERENCES sentences,
    entity_id INTEGER REFERENCES entities,
    quote TEXT,
    speaker TEXT,
    entity TEXT,
    name TEXT,
    cue TEXT,
    text TEXT,
    direct INTEGER,
    start INTEGER,
    "end" INTEGER
);

CREATE INDEX sentences_by_document ON sentences (document);
CREATE INDEX names_by_name ON names (name);
CREATE INDEX entities_by_document ON entities (document);
CREATE INDEX entities_by_name ON entities (name_id) WHERE name_id IS NOT NULL;
CREATE INDEX events_by_document ON events (document, event);
CREATE INDEX events_by_sentence ON events (sentence_id);
CREATE INDEX events_by_entity ON events (entity_id);
CREATE INDEX events_by_source ON events (source_id) WHERE source_id IS NOT NULL;
CREATE INDEX events_by_place ON events (place_id) WHERE place_id IS NOT NULL;
CREATE INDEX events_by_date ON events (date) WHERE date IS NOT NULL;
CREATE INDEX quotes_by_document ON quotes (document);
CREATE INDEX quotes_by_sentence ON quotes (sentence_id);
CREATE INDEX quotes_by_entity ON quotes (entity_id);

CREATE VIRTUAL TABLE sentences_fts USING fts5 (
    sentence, content="sentences", content_rowid="sentence_id"
);
CREATE TRIGGER sentence_added AFTER INSERT ON sentences BEGIN
    INSERT INTO sentences_fts (rowid, sentence) VALUES (new.sentence_id, new.sentence);
END;
CREATE TRIGGER sentence_removed AFTER DELETE ON sentences BEGIN
    INSERT INTO sentences_fts (sentences_fts, rowid, sentence)
    VALUES ('delete', old.sentence_id, old.sentence);
END;

CREATE VIEW who_did_what AS
SELECT
    events.document,
    event,
    group_concat(CASE side WHEN 'who' THEN coalesce(names.name, events.phrase) END, ' | ') AS who,
    word AS what,
    group_concat(CASE side WHEN 'whom' THEN coalesce(names.name, events.phrase) END, ' | ') AS whom,
    coalesce(date, time) AS "when",
    place AS "where",
    status,
    negated,
    tense,
    coalesce(
        (SELECT names.name FROM entities JOIN names USING (name_id) WHERE entity_id = source_id),
        source
    ) AS source,
    date,
    sentence
FROM events
LEFT JOIN entities USING (entity_id)
LEFT JOIN names USING (name_id)
GROUP BY events.document, event
ORDER BY events.document, min(events.rowid);
