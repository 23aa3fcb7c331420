"""Internal: the registry and PubMed over again, from imported and previously fetched records."""
