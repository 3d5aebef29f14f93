"""The parsers themselves, with their encoders and the folders in which they are stored."""
