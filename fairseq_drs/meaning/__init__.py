"""What a DRS says, as plain values: its events and its entities."""
