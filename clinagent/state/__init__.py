"""Internal: what lasts between runs, and the formats that it is stored in."""
