"""No id reaches the reader unless its record was retrieved in this conversation."""

import html
import re
import unicodedata
from collections.abc import Iterable

from clinagent.answer import Draft, Finding
from clinagent.check import sentences
from clinagent.check.sentences import Unit
from clinagent.check.spelling import normalised
from clinagent.records.ids import find_ids, find_malformed_nct_ids, without_ids

NOTHING_LEFT = (
    "I could not back an answer with records that I had retrieved, so I am not giving one. "
    "Try naming the trial, drug or condition."
)

_PLACEHOLDER = re.compile(
    r"\bNCT ?[X?#]{3,}\w*|\bPMC[X?#]{3,}|\bPMID[ :]*(?:\d{10,}|[X?#]{3,})", re.IGNORECASE
)
_NOT_FOUND = re.compile(
    r"(?:\bnot|n't|cannot|unable)\b.{0,60}\b(?:find|found|locate|retrieve|exist|regist|valid|match)"
    r"|\bno (?:\w+ )?(?:record|trial|study|paper|article|entry|match)|\b(?:invalid|malformed)\b"
)
# "No benefit was found in…" is a claim, so a sentence that reports a missing record may use only
# these words. Any other wording is replaced by one of ours.
_NOT_FOUND_WORDS = re.compile(
    r"a|an|the|any|no|not|cannot|(?:could|ca|did|does|is|was|were)n't|i|we|you|it|its|that|this|"
    r"there|is|are|was|were|be|been|has|have|do|does|did|can|could|may|might|able|unable|to|in|on|"
    r"at|of|for|with|under|by|and|or|so|but|please|sorry|unfortunately|double|check|find|found|"
    r"located?|retrieved?|exists?|appears?|regist(?:ry|ered)|listed|(?:in)?valid|malformed|typo|"
    r"mistyped|match(?:es|ing)?|returned|such|records?|trials?|study|papers?|articles?|entry|ids?|"
    r"identifier|number|nct|pmid|pmc|central|clinicaltrials|gov|pubmed|gave|provided|eight|digits"
)


def check_citations(
    draft: Draft, retrieved: Iterable[str], asked: str
) -> tuple[Draft, list[Finding]]:
    """The draft as it may be posted, and what was taken out. `asked` is what people typed."""
    if draft.model is None:
        return draft, []
    known = set(retrieved)
    typed = set(_named(asked)) - known
    text = normalised(draft.text)
    reasons: dict[Unit, str] = {}
    for unit in sentences.split(text, within_items=True):
        if reason := _fault(unit, known, typed, reasons):
            reasons[unit] = reason
    if reasons:
        text = sentences.edit(text, dict.fromkeys(reasons, ""))
    removed = [
        Finding(sentence=unit.text, verdict="unsupported", reason=reason)
        for unit, reason in reasons.items()
    ]
    # Markdown that the splitter cannot take apart must not carry an id past it.
    vetted = {name for unit in sentences.split(text) for name in _named(unit.text)} & typed
    if strays := [name for name in _named(text) if name not in known | vetted]:
        removed.append(Finding(sentence=text, verdict="unsupported", reason=_reason(strays)))
        text = ""

    dropped = [name for finding in removed for name in _named(finding.sentence)]
    unsaid = [name for name in dict.fromkeys(dropped) if name in typed and name not in text]
    if unsaid:
        text = f"I could not retrieve {' or '.join(unsaid)}.\n\n{text}".strip()
    for name in typed:
        text = text.replace(f"[{name}]", name)
    notices = [*draft.notices, _notice(len(removed))] if removed else draft.notices
    status = draft.status
    if removed and not re.search(r"\w", text):
        text, status = NOTHING_LEFT, "declined"
    elif unsaid and "\n" not in text:
        status = "declined"
    return draft.model_copy(update={"text": text, "status": status, "notices": notices}), removed


def _fault(unit: Unit, known: set[str], typed: set[str], faulty: dict[Unit, str]) -> str | None:
    named = _named(unit.text)
    unknown = [name for name in named if name not in known]
    if unknown and not (typed.issuperset(unknown) and says_not_found(unit.text)):
        return _reason(unknown)
    # Left behind, the details of an invented trial would seem to describe the one before it.
    is_of_its_item = unit.kind == "item" and any(0 <= unit.start - u.end < 2 for u in faulty)
    if (unit.parent in faulty or is_of_its_item) and (not named or unit.kind == "row"):
        return "It stood under a line that was removed."
    return None


def _named(markdown: str) -> list[str]:
    """The ids, sound or malformed, that a reader would see once the Markdown is rendered."""
    text = unicodedata.normalize("NFKC", html.unescape(markdown))
    text = " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())
    text = re.sub(r"[*_~`\\]", "", text)
    return [*find_ids(text), *find_malformed_nct_ids(text), *_PLACEHOLDER.findall(text)]


def says_not_found(sentence: str) -> bool:
    for malformed in find_malformed_nct_ids(sentence):
        sentence = sentence.replace(malformed, " ")
    rest = without_ids(sentence).lower().replace("’", "'")
    words = re.findall(r"[^\W_]+(?:'t)?", rest)
    return bool(_NOT_FOUND.search(rest)) and all(map(_NOT_FOUND_WORDS.fullmatch, words))


def _reason(names: list[str]) -> str:
    return f"No record of {' or '.join(names)} was retrieved in this conversation."


def _notice(count: int) -> str:
    what = "1 statement was" if count == 1 else f"{count} statements were"
    return f"{what} removed for relying on a record that was not retrieved in this conversation."
