"""What the bot says only in Teams."""

WORKING = "Working on it…"
CARD_REFUSED = "Teams wouldn't take this as a card ({}), so it has no buttons or pictures."
