"""DRSs as nested boxes."""
