"""Records' ids: finding them in what people type, and where they lead.

An id is written "NCT03057951" or "PMID 36456072" everywhere past this module.
"""

import re
from collections.abc import Iterable

from clinagent.records.dois import find_dois, without_dois
from clinagent.records.kinds import KINDS, PAPER, PAPERS, TRIAL, kind_of
from clinagent.records.words import tokens

PATTERN = re.compile("|".join(f"({kind.typed})" for kind in KINDS), re.IGNORECASE)
DOMAINS = "|".join(
    [*(re.escape(kind.domain) for kind in KINDS), r"ncbi\.nlm\.nih\.gov|europepmc\.org"]
)
LINK = re.compile(rf"<?(?:https?://)?(?:[\w-]+\.)*(?:{DOMAINS})/[^\s>]*>?", re.IGNORECASE)
_NCT_LIKE = re.compile(r"(?<![a-z0-9])NCT[ \-]?\d\w*", re.IGNORECASE)
# The registry refuses a whole request that holds this one.
_IMPOSSIBLE = "NCT00000000"


def find_ids(text: str) -> list[str]:
    """Every record's id in the text, in any usual spelling or as a link, in order."""
    found = (
        kind.id_of(key)
        for match in PATTERN.finditer(text)
        for kind, mention in zip(KINDS, match.groups(), strict=True)
        if mention
        for key in kind.keys_in(mention)
    )
    return [record_id for record_id in dict.fromkeys(found) if record_id != _IMPOSSIBLE]


def find_nct_ids(text: str) -> list[str]:
    return TRIAL.keys_among(find_ids(text))


def find_pmids(text: str) -> list[str]:
    """The bare numbers of the PMIDs in the text."""
    return PAPER.keys_among(find_ids(text))


def papers_among(record_ids: Iterable[str]) -> list[str]:
    return [id_ for id_ in record_ids if any(kind.owns(id_) for kind in PAPERS)]


def names_a_record(text: str) -> bool:
    """By its id or, for a paper, its DOI."""
    return bool(find_ids(text) or find_dois(text))


def is_only_names(text: str) -> bool:
    """Whether it is nothing but records' ids, DOIs and links."""
    unlinked = LINK.sub(lambda link: " " if find_ids(link[0]) else link[0], without_dois(text))
    return names_a_record(text) and not tokens(without_ids(unlinked))


def find_malformed_nct_ids(text: str) -> list[str]:
    """Whatever starts like an NCT ID and is not one."""
    rest = PATTERN.sub(lambda match: " " if find_ids(match[0]) else match[0], text)
    return list(dict.fromkeys(_NCT_LIKE.findall(rest)))


def without_ids(text: str, mark: str = " ") -> str:
    return PATTERN.sub(mark, text)


def is_nct_id(text: str) -> bool:
    """Whether the registry would take it. One malformed id fails a whole request."""
    return TRIAL.owns(text) and text.isascii() and text != _IMPOSSIBLE


def article_id(pmid: str) -> str:
    return PAPER.id_of(str(int(pmid)))


def url_of(record_id: str) -> str:
    kind = kind_of(record_id)
    return kind.link.format(kind.key_of(record_id))
