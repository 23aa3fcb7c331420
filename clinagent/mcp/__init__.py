"""Internal: ClinAgent for assistants that speak the Model Context Protocol."""
