"""The concepts and constants that a sentence's words propose."""
