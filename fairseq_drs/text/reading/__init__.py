"""Documents from tables, pages, transcripts and plain text."""
