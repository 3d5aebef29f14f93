"""Model folders: a trained parser that describes itself, and needs no data folder."""
