"""ClinAgent in Slack. Start it with `python -m bot`."""
