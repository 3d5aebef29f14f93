"""What a dependency tree and its tables say of a graph, which otherwise is unknown.

Each rule states a convention of the PMB. Where it has none, the network is left to choose.
"""
