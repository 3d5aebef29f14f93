"""DRSs to token sequences and back."""
