"""From gold DRSs to what the network should predict, and the loss."""
