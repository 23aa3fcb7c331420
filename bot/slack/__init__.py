"""ClinAgent in Slack: events in, Block Kit, posting and files."""
