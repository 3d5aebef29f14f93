"""Files of tags, layers of tags in a data folder, and the semantic tagger."""
