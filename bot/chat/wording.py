"""What the bot says when it has no answer to show."""

HELP = (
    "Ask me about clinical trials, and I'll answer from ClinicalTrials.gov and PubMed. "
    "Try “Did empagliflozin help in HFpEF?” or “Summarise NCT03057951”. "
    "To follow up, reply in the same thread. "
    "To work on your own list, attach a file of NCT IDs. "
    "To check someone's message, choose “Check the figures” from its menu."
)
KEEPS_CRASHING = (
    "Sorry, I crashed each time I worked on this, so I have given up on it. "
    "Please ask in another way, or for less at once."
)
OUR_FAULT = "Something went wrong on my side. The log has details for whoever runs ClinAgent."
NEEDS_THREAD = (
    "Pictures and files need a thread, and this reply is private. "
    "Ask me in a direct message, or in a channel that I've been invited to."
)
NOTHING_NAMED = (
    "That message's text names no trial or paper, so I have nothing to check it against. "
    "It needs an NCT ID, a PMID, a PMC id, a DOI, or a link to ClinicalTrials.gov or PubMed."
)
NO_ANSWER = (
    "That answer isn't stored in this conversation. One about a patient expires after seven days."
)
WORKSHEET_GONE = (
    "This worksheet has expired or been erased. I keep a patient's data for seven days at most. "
    "Screen the patient again for a new one."
)
CHECK_GONE = "I no longer have that message, or the check was someone else's. Check it again."
HOW_TO_FORGET = "Nothing is erased yet. Run {}forget, outside a thread, and confirm."
FILES_BUSY = "The file service is busy or down. Please try again later."
