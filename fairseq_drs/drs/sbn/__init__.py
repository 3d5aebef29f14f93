"""SBN, the notation without variables that the PMB has used since release 4.0.0."""
