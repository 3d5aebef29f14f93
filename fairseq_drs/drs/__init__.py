"""What a DRS is: clauses, files, releases, well-formedness and WordNet."""
