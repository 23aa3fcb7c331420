"""The registry and PubMed over again, answered from imported and previously fetched records."""
