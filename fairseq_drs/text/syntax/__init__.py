"""What grammar settles about a text, asked of its dependency tree."""
