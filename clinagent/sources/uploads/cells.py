"""The ids in one cell."""

import re
import unicodedata
from dataclasses import dataclass

from clinagent.records import ids

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
# Never two letters in a row, so that no word of the cell is quoted along with a mistyped id.
_LIKE_AN_ID = re.compile(r"(?<![a-z0-9])NCT[ \-]?(?:[a-z]?[0-9]){1,12}", re.IGNORECASE)
_LINK = re.compile(r"(?:https?://|www\.|clinicaltrials\.gov/)\S+", re.IGNORECASE)
_WORD = re.compile(r"\b(?!and\b|or\b)[^\W\d_]{2}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Cell:
    ids: list[str]
    malformed: list[str]
    is_bare: bool
    """It holds ids or links, and no words."""
    is_entry: bool
    """It is bare, or opens with an id, as "NCT… (withdrawn)" does."""


def may_hold_ids(data: bytes) -> bool:
    """Told without parsing, so also of a kind of file that cannot be read."""
    # Without its zero bytes, UTF-16 reads as ASCII.
    text = _plain(data.replace(b"\0", b"").decode(errors="ignore"))
    return data.startswith(b"PK") or bool(re.search(r"(?i)nct[\s-]?\d{4}", text))


def read_cell(text: str) -> Cell | None:
    """None if nothing in it looks like an NCT ID."""
    text = _plain(text)
    if "nct" not in text.lower():
        return None
    found = [nct_id for nct_id in ids.find_nct_ids(text) if nct_id.isascii()]
    if found == [text]:
        return Cell(found, [], is_bare=True, is_entry=True)
    malformed = [
        match[0].upper()
        for match in _LIKE_AN_ID.finditer(text)
        if not ids.find_nct_ids(text[match.start() : match.start() + 15])
    ]
    if not found and not malformed:
        return None
    rest = _LIKE_AN_ID.sub(" ", ids.without_ids(_LINK.sub(" ", text)))
    is_bare = not _WORD.search(rest)
    return Cell(found, malformed, is_bare, is_entry=is_bare or text[:3].upper() == "NCT")


def _plain(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
