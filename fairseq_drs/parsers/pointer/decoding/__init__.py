"""From the network's chances to a DRS. It takes numpy arrays, and imports no torch."""
