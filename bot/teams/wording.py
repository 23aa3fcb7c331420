"""What the bot says only in Teams."""

MENTION = "@ClinAgent "
WORKING = "Working on it…"
CARD_REFUSED = "Teams wouldn't take this as a card ({}), so it has no buttons or pictures."

HELP = (
    "Ask me about clinical trials, and I'll answer from ClinicalTrials.gov and PubMed. "
    "Try “Did empagliflozin help in HFpEF?” or “Summarise NCT03057951”. "
    "Leave out anything that identifies a patient."
)
COMMANDS = {
    "new": "Start a new conversation in this chat",
    "check: TEXT": "Compare a text's figures with the trials and papers that it names",
    "drug NAME": "Read a drug's FDA label",
    "screen": "Find trials to discuss for a patient, in a personal chat",
    "watch NCT03057951": "Hear when a trial or a search changes",
    "watches": "List the watches",
    "unwatch NUMBER": "Stop a watch",
    "forget": "Erase what I keep about you",
    "help": "See how to ask",
}
LIMITS = (
    "In a channel or a group chat, mention me each time: I see no other messages there. "
    "Teams passes files only in a personal chat, so send me lists of NCT IDs, and export, in one."
)

STARTED_ANEW = "This is a new conversation. Earlier answers' buttons still work."
NEW_IN_A_CHANNEL = "In a channel, each thread is one conversation. Mention me in a new post."
HOW_TO_CHECK = "Put the text after it, as in “check: NCT03057951 enrolled 5,988 patients.”"
HOW_TO_NAME_A_DRUG = "Give its name, as in “drug empagliflozin”."
CONFIRM_FORGET = (
    "Erase your questions, my stored answers to them, your feedback and your personal watches, "
    "everywhere in Teams? This can't be undone. Messages already in Teams stay there. "
    "To keep everything, ignore this."
)

UNDER_WAY = "On its way."
VOTED = "Thank you. Whoever runs ClinAgent sees your vote, with your ID and the question."
NOT_YOURS = f"That button is someone else's. To erase your own data, say “{MENTION}forget”."

FILES_IN_PRIVATE = "Teams shows me files only in a personal chat. Send it there, or paste its IDs."
EXPORTS_IN_PRIVATE = "Teams lets me send files only in a personal chat. Ask me there, and export."
SCREEN_IN_PRIVATE = (
    "Everyone here would see the worksheet. Say “screen” in a personal chat with me."
)
NO_RECORDS = (
    "I don't take FHIR files in Teams, and have kept nothing of this one. Say “screen” to describe "
    "the patient, or use `clinagent screen` in a terminal."
)
