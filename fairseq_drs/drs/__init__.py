"""What a DRS is: its graph, its two notations, releases, well-formedness and repair."""
