"""The command ``fairseq-drs``: one thin module for each subcommand."""
