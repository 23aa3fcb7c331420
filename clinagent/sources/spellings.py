"""Field types that accept values as people and models write them."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from clinagent.records import ids, vocabulary
from clinagent.records.dois import find_dois
from clinagent.records.kinds import PAPER

MAX_TERM = 300
_DESIGN_WORDS = {
    "RCT": "RANDOMIZED",
    "BLIND": "BLINDED",
    "MASKED": "BLINDED",
    "DOUBLE_BLINDED": "DOUBLE_BLIND",
    "PLACEBO": "PLACEBO_CONTROLLED",
}


def code(value: Any) -> str:
    """ "Active, not recruiting" as ACTIVE_NOT_RECRUITING."""
    return re.sub(r"[^A-Z0-9]+", "_", str(value).upper()).strip("_")


def one_of(synonyms: Mapping[str, str | None]) -> BeforeValidator:
    """Reads one code, or a word for it."""
    return BeforeValidator(lambda value: synonyms.get(code(value), code(value)) if value else None)


def word(value: Any, synonyms: Mapping[str, str]) -> str:
    """ "Most recent" as most_recent, or as what that stands for."""
    written = code(value or "").lower()
    return synonyms.get(written, written)


def list_of(read: Callable[[str], list[str]]) -> BeforeValidator:
    """Reads a list or a lone value, where one item may stand for several."""

    def validate(value: Any) -> list[str]:
        items = value if isinstance(value, list | tuple) else [value]
        # A model may send 3 as 3.0, which would read as phase 0.
        texts = (str(item).strip().removesuffix(".0") for item in items if item is not None)
        return list(dict.fromkeys(found for text in texts if text for found in read(text)))

    return BeforeValidator(validate)


def _phases(text: str) -> list[str]:
    if code(text) in ("NA", "N_A", "NOT_APPLICABLE"):
        return ["NA"]
    if "EARLY" in code(text) or code(text).endswith("0"):
        return ["EARLY_PHASE1"]
    return [f"PHASE{number}" for number in vocabulary.phases_in(text)] or [text]


def _statuses(text: str) -> list[str]:
    whole = re.sub(r"(?i)active,? (but )?not", "active not", text)
    codes = map(code, re.split(r"[,|/]|\bor\b|\band\b", whole))
    meant = {code(word): statuses for word, statuses in vocabulary.STATUS_WORDS.items()}
    return [status for name in codes if name for status in meant.get(name, [name])]


def _designs(text: str) -> list[str]:
    codes = (code(part).replace("ISED", "IZED") for part in text.split(","))
    return [_DESIGN_WORDS.get(name, name) for name in codes if name]


def _nct_ids(text: str) -> list[str]:
    """A malformed id is kept, to be reported beside the records of the good ones."""
    if re.fullmatch(r"\d{8}", text):
        return ids.find_nct_ids(f"NCT{text}") or [text]
    return [*ids.find_nct_ids(text), *ids.find_malformed_nct_ids(text)] or [text[:40]]


def _pmids(text: str) -> list[str]:
    if re.fullmatch(r"\d{1,9}([ ,;]+\d{1,9})*", text):
        return [str(int(number)) for number in re.findall(r"\d+", text)]
    return ids.find_pmids(text) or [text[:40]]


def _papers(text: str) -> list[str]:
    """Bare PMIDs, PMC ids and DOIs."""
    named = map(PAPER.key_of, ids.papers_among(ids.find_ids(text)))
    return [*named, *find_dois(text)] or _pmids(text)


def _term(text: str | None) -> str | None:
    if not text or not text.strip():
        return None
    if len(text) > MAX_TERM:
        raise ValueError(f"should be at most {MAX_TERM} characters")
    if not re.search(r"[^\W_]", text):
        raise ValueError("should hold a word")
    return " ".join(text.split())


def _partial_date(value: Any) -> str | None:
    if value in (None, ""):
        return None
    match = re.fullmatch(r"([12]\d{3})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?", str(value).strip())
    if not match:
        raise ValueError("should be a date such as 2024, 2024-03 or 2024-03-15")
    date(*(int(part or 1) for part in match.groups()))
    return "-".join(part.zfill(2) for part in match.groups() if part)


Term = Annotated[str | None, AfterValidator(_term)]
Terms = Annotated[list[str], list_of(lambda text: [_term(text) or ""])]
NctIds = Annotated[list[str], list_of(_nct_ids)]
Pmids = Annotated[list[str], list_of(_pmids)]
Papers = Annotated[list[str], list_of(_papers)]
PartialDate = Annotated[str | None, BeforeValidator(_partial_date)]
Phases = Annotated[list[vocabulary.Phase], list_of(_phases)]
Statuses = Annotated[list[vocabulary.Status], list_of(_statuses)]
SponsorClasses = Annotated[
    list[vocabulary.SponsorClass],
    list_of(lambda text: [{"ACADEMIC": "OTHER", "PHARMA": "INDUSTRY"}.get(code(text), code(text))]),
]
Designs = Annotated[list[vocabulary.DesignFeature], list_of(_designs)]
StudyType = Annotated[vocabulary.StudyType | None, one_of({"ALL": None, "ANY": None})]
AgeGroup = Annotated[
    vocabulary.AgeGroup | None,
    one_of(
        dict.fromkeys(["CHILDREN", "PEDIATRIC", "PAEDIATRIC"], "CHILD")
        | dict.fromkeys(["OLDER_ADULTS", "ELDERLY", "OLDER"], "OLDER_ADULT")
        | {"ADULTS": "ADULT"}
    ),
]
Sex = Annotated[
    vocabulary.Sex | None,
    one_of(
        dict.fromkeys(["F", "WOMAN", "WOMEN"], "FEMALE")
        | dict.fromkeys(["M", "MAN", "MEN"], "MALE")
        | dict.fromkeys(["ALL", "ANY", "BOTH"])
    ),
]
