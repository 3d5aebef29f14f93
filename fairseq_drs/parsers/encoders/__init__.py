"""Pretrained encoders, the cache of their vectors, and what a model reads from them."""
