"""Our parser, `drs_pointer`: words choose the nodes of a graph, and nodes point to each other."""
