"""What the bot says only in Slack."""

from bot.chat.wording import HELP

REPLY_REFUSED = "Slack wouldn't take my reply where you asked ({}), so I'm sending it here."
REPLY_LOST = (
    "Slack wouldn't take my reply to you here ({}), or as a direct message. "
    "Please ask again somewhere else."
)
STILL_WORKING = "I'm still working on this. The answer will appear here."
ASK_FOR_EVIDENCE = "For the lines behind each sentence, ask me to “show evidence”."
NOT_OPENED = "I couldn't open that. Please try again."

HOW_TO_ASK = (
    "Mention me in a channel or send me a direct message, and follow up in the same thread. "
    "Try “Did empagliflozin help in HFpEF?”. Leave out anything that identifies a patient."
)
COMMANDS = (
    ("/clinagent QUESTION", "Ask, in a new thread"),
    ("/trial NCT03057951", "Look up a trial by its ID or name, privately"),
    ("/pubmed empagliflozin HFpEF", "Search PubMed, privately"),
    ("/drug empagliflozin", "See a drug's US label and first approval, privately"),
    ("/clinagent screen", "Pre-screen a patient for trials, privately"),
    ("/clinagent watch NCT03057951", "Hear when a trial or a search changes"),
    ("/clinagent watches", "List the watches"),
    ("/clinagent unwatch NCT03057951", "Stop a watch"),
    ("/clinagent forget", "Erase what I keep about you"),
)
COMMAND_HELP = "\n".join([HELP, "", *(f"• `{command}`  {use}" for command, use in COMMANDS)])
USAGE = {
    "drug": "Give a brand or a generic name: `/drug empagliflozin`.",
    "trial": "Give an NCT ID or a name: `/trial NCT03057951` or `/trial EMPEROR-Preserved`.",
    "pubmed": "Give a search or a PMID: `/pubmed empagliflozin HFpEF` or `/pubmed 34449189`.",
}
CONFIRM_FORGET = (
    "Erase your questions, my stored answers to them, your feedback and your personal watches, "
    "in every channel? This can't be undone. Messages already in Slack stay there. "
    "To keep everything, ignore this."
)
NOT_A_MEMBER = (
    "I can't post here, because I'm not a member. In a channel, invite me with "
    "/invite @ClinAgent and press Share to channel again."
)
CANNOT_POST = "Slack doesn't let me post in this channel ({}), so nothing was shared."
ALREADY_SHARED = "You have already shared that answer in this channel."
WHO_READS_FEEDBACK = (
    "Whoever runs ClinAgent sees this with your user ID and the question. "
    "Leave out patient details."
)
WORKSHEET_NOT_CHECKED = (
    "I don't check a patient's worksheet. Its buttons open each trial's criteria."
)
VOTE_ALONE = "Thank you. Your vote is saved. I take no comments on an answer about a patient."
FORM_TAKEN = "I'm screening now. The worksheet will be in your direct messages with me."
FORM_THREAD = "Your pre-screen. The worksheet follows in this thread, where you can add to it."
RECORDS_IN_PRIVATE = (
    "That file is a FHIR record, which I take only in a direct message, since everyone here can "
    "open it. I haven't screened or kept it. Consider deleting it here, and send it to me directly."
)
COMMENT_REDACTED = "Your comment is saved, without what looked like a patient's identifiers."
