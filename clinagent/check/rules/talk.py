"""Wording that makes no claim about a record: denials, restated filters, accounts of a search."""

import re
from functools import lru_cache

from clinagent.check.rules.evidence import Evidence
from clinagent.check.rules.figure import Figure, When

_DENIAL = re.compile(
    r"(?:\bnot|n[’']t|\brather than|\binstead of) (?:(?:the|an?) )?"
    r"(?:(?:HR|OR|RR|hazard ratio|p) (?:of |= ?)?|in )?$",
    re.IGNORECASE,
)
_SEARCH = re.compile(
    r"\b(?:I|we) (?:\w+ )?(?:searched|looked|filtered|limited|restricted|tried|found no\w*"
    r"|(?:could|did|can|was) ?n[o’']t (?:\w+ ){0,2}(?:find|see|locate|retrieve|confirm|search))\b"
    r"|\b(?:my|the|a|this) search\b|\bsearch(?:ed|ing) (?:for|the|PubMed)\b"
    r"|\bno (?:[\w\-/]+ ){0,5}(?:trials|studies|papers|matches|records|publications)\b",
    re.IGNORECASE,
)
_NO_SUCH_RECORD = re.compile(
    r"(?:\bnot|n[’']t|cannot|unable)\b.{0,40}\b(?:find|found|locate|retrieve|exist|regist|valid)"
    r"|\bno (?:\w+ )?(?:record|trial|study|paper|article|entry|match)\b|\b(?:invalid|malformed)\b",
    re.IGNORECASE,
)
_MANY = re.compile(
    r"\b(?:trials|studies|papers|articles|publications|matches|RCTs|sponsors)\b"
    r"|\b(?:median|mean|average|total) (?:\w+ )?(?:enrol+ment|size)",
    re.IGNORECASE,
)
_NO_NOUN = re.compile(
    r"^(?:Of (?:these|those|them), |Another |The (?:other|remaining) )?[\d,]+(?:%| \([\d.]+%\))?"
    r" (?:of (?:them|these|those) )?(?:are|have|match)\b"
)
_CARRIES_ON = re.compile(r"(?:It|Its|(?:The|This|That) (?:trial|study|paper))\b")
_EACH = re.compile(r"\b(?:both|neither|respectively)\b", re.IGNORECASE)
_BOUND = re.compile(r"\b(?:since|after|before|from|within|between|until|later than) $", re.I)
_TRIAL_NAME = re.compile(
    r"\b[A-Z]{3,}[\w\-]*(?= (?:trial|study|enrolled|randomi[sz]ed|showed|found|reported)\b)"
    r"|(?<=\b[Ii]n )[A-Z]{3,}[\w\-]{2,}(?=,)"
)


def denial_of(claim: Figure | When, text: str) -> tuple[int, int] | None:
    """The span of the word that denies it, as in "0.78, not 0.65"."""
    denial = _DENIAL.search(text, max(0, claim.start - 40), claim.start)
    word = denial and re.match(r"\S+(?: than| of)?", denial[0])
    return (denial.start(), denial.start() + word.end()) if denial and word else None


def is_about_a_search(text: str) -> bool:
    return bool(_SEARCH.search(text))


def says_there_is_no_such_record(text: str) -> bool:
    return bool(_NO_SUCH_RECORD.search(text))


def is_about_a_set(text: str) -> bool:
    """Whether it speaks of trials in bulk, which no one trial's record can bear out or refute."""
    return bool(_MANY.search(text)) and not _EACH.search(text)


def counts_without_a_noun(text: str) -> bool:
    """As in "Of these, 12 are recruiting". What happened to patients is told in the past tense."""
    return bool(_NO_NOUN.match(text))


def carries_on(text: str) -> bool:
    """Whether it goes on about the one record that was spoken of last."""
    return bool(_CARRIES_ON.match(text))


def trials_named(text: str) -> list[str]:
    """Acronyms that are used as a trial's name."""
    return _TRIAL_NAME.findall(text)


def was_asked(claim: Figure | When, evidence: Evidence) -> bool:
    return _amount(claim) in numbers_in(evidence.asked)


def restates_a_filter(claim: Figure | When, text: str, evidence: Evidence, of_set: bool) -> bool:
    """Whether it repeats a limit of the search: "since 2020", "within 50 miles"."""
    is_bound = bool(_BOUND.search(text, max(0, claim.start - 12), claim.start))
    if isinstance(claim, Figure):
        if claim.role not in ("value", "age", "time point"):
            return False
        is_bound |= claim.role == "age" or claim.hedge in ("more than", "less than")
    if any(_amount(claim) in numbers_in(filters) for filters in evidence.filters):
        return of_set or is_bound
    is_a_result = isinstance(claim, Figure) and (claim.unit == "%" or claim.step < 1)
    return of_set and is_bound and not is_a_result and was_asked(claim, evidence)


@lru_cache(maxsize=64)
def numbers_in(text: str) -> frozenset[float]:
    """The size of every number in the text, whatever it means."""
    numbers = re.findall(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?", text)
    return frozenset(float(number.replace(",", "")) for number in numbers if number)


def _amount(claim: Figure | When) -> float:
    return abs(claim.value) if isinstance(claim, Figure) else claim.first.year
