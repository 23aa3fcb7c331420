"""How much text ClinAgent takes at once, and what it says about more."""

from clinagent.check.checker import MAX_CHARACTERS
from clinagent.errors import ClinAgentError
from clinagent.records import ids

MAX_QUESTION = 4_000
MAX_CONTEXT = 12_000
MAX_CHECKED_RECORDS = 50


def too_long(question: str) -> str | None:
    if len(question) <= MAX_QUESTION:
        return None
    return (
        f"That question has {len(question):,} characters, and the limit is "
        f"{MAX_QUESTION:,}. Please shorten it."
    )


def require_checkable(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        problem = f"has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
    elif (named := len(ids.find_ids(text))) > MAX_CHECKED_RECORDS:
        problem = f"names {named:,} records, and the limit is {MAX_CHECKED_RECORDS}"
    else:
        return
    raise ClinAgentError(f"That text {problem}. Check it in parts.")
