"""All that only older stored models need, so that the other packages know only today's.

`files` updates settings and weights as they are read. The other modules keep behaviour that the old
weights were trained with, and must never change.
"""
