"""The public `Drs`, and files of them."""
