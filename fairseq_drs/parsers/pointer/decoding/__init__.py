"""From the network's probabilities to a DRS, in numpy and without torch."""
