"""Comparing systems: the figures, and the page that shows them."""
