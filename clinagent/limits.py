"""How much text ClinAgent takes at once, and what it says about more."""

from clinagent.check.checker import MAX_CHARACTERS
from clinagent.errors import ClinAgentError
from clinagent.records import ids
from clinagent.sources.uploads import is_fhir

MAX_QUESTION = 4_000
MAX_CONTEXT = 12_000
MAX_CHECKED_RECORDS = 50
PASTED_RECORD = (
    "That looks like a patient's FHIR record, which I don't read as a message. Attach it as a file."
)


def refusal(question: str) -> str | None:
    """Why a question's text is not taken, if it is not."""
    if "{" in question and is_fhir(question.encode(errors="replace")):
        return PASTED_RECORD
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
