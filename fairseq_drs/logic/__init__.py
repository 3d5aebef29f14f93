"""DRSs as first-order logic, and inference with them."""
