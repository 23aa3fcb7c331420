"""ClinAgent in Slack. Start it with `python -m bot`. Every name in this package is internal."""
