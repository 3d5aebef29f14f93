"""Raw text as sentences, words and spans, and the values that words stand for."""
