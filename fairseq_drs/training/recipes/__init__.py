"""Recipes: data files, and the commands that follow from them."""
