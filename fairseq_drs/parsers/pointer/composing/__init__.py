"""Long training sentences with exact graphs, made of short gold ones."""
