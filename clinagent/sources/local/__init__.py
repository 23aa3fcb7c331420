"""Internal: imported records, and the tables in which they and fetched ones are searched."""
