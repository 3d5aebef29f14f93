"""The pointer's network, in torch."""
