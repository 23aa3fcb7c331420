"""Internal: one outcome across trials, a row a trial, with the reason for each that is left out."""
