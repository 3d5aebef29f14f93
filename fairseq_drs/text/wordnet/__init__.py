"""WordNet 3.0: the table of synsets, and the lexicon."""
