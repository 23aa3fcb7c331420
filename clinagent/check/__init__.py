"""Internal: checking a text against the records that it rests on."""
