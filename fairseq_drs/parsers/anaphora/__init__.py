"""Resolving pronouns, repeated names and definite descriptions in a parsed document."""
