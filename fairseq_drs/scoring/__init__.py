"""Scoring DRSs against gold ones. Nothing here imports torch or fairseq."""
