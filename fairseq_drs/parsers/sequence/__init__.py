"""The papers' parsers, which write a DRS as a sequence of tokens."""
