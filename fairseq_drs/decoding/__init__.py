"""From the hypotheses of fairseq's search to DRSs."""
