"""The kinds of job that only Slack has."""
