"""Microsoft Teams, over the Bot Framework's REST API."""
