"""Whole runs of training: recipes, and the export of their checkpoints."""
