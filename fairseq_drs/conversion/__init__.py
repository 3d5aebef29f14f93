"""Between clauses and SBN."""
