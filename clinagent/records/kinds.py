"""The kinds of record that can be cited: how each is written, where it leads and who serves it.

A record's id, such as "PMID 36456072", is its kind's label and then its key at the source.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, Protocol
from urllib.parse import urlsplit

Source = Literal["ClinicalTrials.gov", "PubMed", "PubMed Central", "openFDA"]


class Record(Protocol):
    """What every kind's record can say of itself."""

    @property
    def id(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...
    @property
    def cited_as(self) -> str: ...
    @property
    def warning(self) -> str: ...


@dataclass(frozen=True)
class Kind:
    noun: str
    source: Source
    label: str
    key: str
    """The pattern of a key. No pattern here may have a capturing group."""
    link: str
    typed: str
    """The pattern of a mention, however people spell it and in either case."""
    keys_in: Callable[[str], Iterable[str]]
    """The keys in such a mention."""
    shown_length: int | None = None
    """How much of a key a reader sees, if all of it is too long to read."""

    @property
    def domain(self) -> str:
        return urlsplit(self.link).netloc

    def id_of(self, key: str) -> str:
        return f"{self.label}{key}"

    def key_of(self, record_id: str) -> str:
        return record_id.removeprefix(self.label)

    def owns(self, record_id: str) -> bool:
        return bool(re.fullmatch(self.label + self.key, record_id))

    def keys_among(self, record_ids: Iterable[str]) -> list[str]:
        return [self.key_of(record_id) for record_id in record_ids if self.owns(record_id)]


TRIAL = Kind(
    noun="trial",
    source="ClinicalTrials.gov",
    label="",
    key=r"NCT\d{8}",
    link="https://clinicaltrials.gov/study/{}",
    typed=r"(?<![a-z0-9])NCT[ \u00a0\u2010-\u2013\-_#:]{0,2}\d{4}[ \-]?\d{4}(?!\d)",
    keys_in=lambda mention: ["NCT" + re.sub(r"\D", "", mention)],
)
PAPER = Kind(
    noun="paper",
    source="PubMed",
    label="PMID ",
    key=r"\d+",
    link="https://pubmed.ncbi.nlm.nih.gov/{}/",
    typed=r"(?:(?<![a-z])(?:PMID|PubMed ?ID)s?[ \u00a0#:]{0,3}"
    r"|pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/)\d{1,9}(?!\d)"
    # "PMIDs 123456, 234567 and 345678": short numbers after a PMID are years and counts.
    r"(?:(?:\s*[,;]\s*(?:and\s+)?|\s+and\s+)\d{6,9}(?!\d))*",
    keys_in=lambda mention: [str(int(number)) for number in re.findall(r"\d+", mention)],
)
FULL_TEXT = Kind(
    noun="paper",
    source="PubMed Central",
    label="",
    key=r"PMC\d+",
    link="https://pmc.ncbi.nlm.nih.gov/articles/{}/",
    # After a space, a short number is a year or a count.
    typed=r"(?<![a-z0-9])(?:(?:PMC ?ID[ \u00a0#:]{0,3})?PMC(?:[ \u00a0](?=\d{6}))?"
    r"|PMC ?ID[ \u00a0#:]{0,3})\d{3,9}(?!\d)(?:\.\d(?!\d))?",
    keys_in=lambda mention: ["PMC" + str(int(re.findall(r"\d+", mention)[0]))],
)
_SET_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
LABEL = Kind(
    noun="label",
    source="openFDA",
    label="FDA label ",
    key=_SET_ID,
    link="https://dailymed.nlm.nih.gov/dailymed/drugInfo.cfm?setid={}",
    typed=rf"(?<![a-z])(?:FDA(?: label)?|label|set[ _]?id)[ \u00a0#:=]{{0,3}}{_SET_ID}(?![0-9a-f])",
    keys_in=lambda mention: [mention[-36:].lower()],
    shown_length=8,
)
APPLICATION = Kind(
    noun="application",
    source="openFDA",
    label="FDA application ",
    key=r"\d{6}",
    link="https://www.accessdata.fda.gov/scripts/cder/daf/index.cfm?event=overview.process&ApplNo={}",
    # Without brackets, NDA215341 is only a number that a label or a paper gives.
    typed=r"(?<![a-z])(?:FDA application (?:A?NDA|BLA)? ?|ApplNo=)\d{6}(?!\d)"
    r"|\[(?:A?NDA|BLA) ?\d{6}\]",
    keys_in=lambda mention: re.findall(r"\d{6}", mention),
)
PAPERS = (PAPER, FULL_TEXT)
KINDS = (TRIAL, PAPER, FULL_TEXT, LABEL, APPLICATION)

ID = re.compile("|".join(kind.label + kind.key for kind in KINDS))


def kind_of(record_id: str) -> Kind:
    for kind in KINDS:
        if kind.owns(record_id):
            return kind
    raise ValueError("That is not a record's id.")


def as_shown(record_id: str) -> str:
    """The id as the words of its link."""
    kind = kind_of(record_id)
    return kind.id_of(kind.key_of(record_id)[: kind.shown_length])


def kind_from(source: Source) -> Kind:
    return next(kind for kind in KINDS if kind.source == source)


def keys_by_kind(record_ids: list[str]) -> dict[Kind, list[str]]:
    return {kind: keys for kind in KINDS if (keys := kind.keys_among(record_ids))}
