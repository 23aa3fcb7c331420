"""NCT IDs and PMIDs: finding them in what people type, and where they lead.

A record's id is written "NCT03057951" or "PMID 36456072" everywhere past this module.
"""

import re

_GAP = r"[ \u00a0\u2010-\u2013\-_#:]"
_NCT = rf"(?<![a-z0-9])NCT{_GAP}{{0,2}}(?P<nct>\d{{4}}[ \-]?\d{{4}})(?!\d)"
_PMID = (
    r"(?:(?<![a-z])(?:PMID|PubMed ?ID)s?[ \u00a0#:]{0,3}"
    r"|pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/)(?P<pmid>\d{1,9})(?!\d)"
)
# "PMIDs 123456, 234567 and 345678": short numbers after a PMID are years and counts.
_MORE_PMIDS = r"(?:(?:\s*[,;]\s*(?:and\s+)?|\s+and\s+)\d{6,9}(?!\d))*"
PATTERN = re.compile(rf"{_NCT}|{_PMID}(?P<more>{_MORE_PMIDS})", re.IGNORECASE)
_NCT_LIKE = re.compile(r"(?<![a-z0-9])NCT[ \-]?\d\w*", re.IGNORECASE)

# The registry refuses a whole request that holds this one.
_IMPOSSIBLE = "NCT00000000"
LINK = re.compile(
    r"<?(?:https?://)?(?:[\w-]+\.)*(?:clinicaltrials|ncbi\.nlm\.nih)\.gov/[^\s>]*>?", re.IGNORECASE
)


def find_ids(text: str) -> list[str]:
    """Every NCT ID and PMID in the text, in any usual spelling or as a link, in order."""
    found: list[str] = []
    for match in PATTERN.finditer(text):
        if match["nct"]:
            found.append("NCT" + re.sub(r"\D", "", match["nct"]))
        else:
            numbers = [match["pmid"], *re.findall(r"\d+", match["more"])]
            found += [article_id(number) for number in numbers]
    return [record_id for record_id in dict.fromkeys(found) if record_id != _IMPOSSIBLE]


def find_nct_ids(text: str) -> list[str]:
    return [record_id for record_id in find_ids(text) if is_trial(record_id)]


def find_pmids(text: str) -> list[str]:
    """The bare numbers of the PMIDs in the text."""
    return [pmid_of(record_id) for record_id in find_ids(text) if not is_trial(record_id)]


def find_malformed_nct_ids(text: str) -> list[str]:
    """Whatever starts like an NCT ID and is not one."""
    rest = PATTERN.sub(lambda match: " " if find_ids(match[0]) else match[0], text)
    return list(dict.fromkeys(_NCT_LIKE.findall(rest)))


def without_ids(text: str, mark: str = " ") -> str:
    return PATTERN.sub(mark, text)


def is_trial(record_id: str) -> bool:
    return record_id.startswith("NCT")


def article_id(pmid: str) -> str:
    return f"PMID {int(pmid)}"


def pmid_of(record_id: str) -> str:
    return record_id.removeprefix("PMID ")


def url_of(record_id: str) -> str:
    if is_trial(record_id):
        return f"https://clinicaltrials.gov/study/{record_id}"
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid_of(record_id)}/"
