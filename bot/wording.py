"""What the bot says when it has no answer to show."""

HELP = (
    "Ask me about clinical trials, and I'll answer from ClinicalTrials.gov and PubMed. "
    "Try “Did empagliflozin help in HFpEF?” or “Summarise NCT03057951”. "
    "To follow up, mention me in the same thread."
)
FAILED = (
    "Sorry, something went wrong on my side and I couldn't answer. Please ask again. "
    "If it keeps happening, whoever runs ClinAgent will find the cause in its log."
)
NO_TRACE = "The reasoning for this answer isn't stored in this conversation."
TRACE_FAILED = "I couldn't open the reasoning. Please try the button again."
