"""DOIs in what people type. One is no record's id: it takes a lookup to tell its paper."""

import re
from collections.abc import Callable
from urllib.parse import unquote

DOMAIN = "doi.org"

_LEAD = r"(?:https?://|www\.|(?:dx\.)?doi\.org)[^\s<>|\[\]()]{0,100}?/|\bdoi ?:? ?|(?<![\w./])"
# Brackets and commas belong to a DOI only as publishers use them: 6736(17)3, 6<447::AID-JAT6>3.
_PIECE = r"[^\s<>|\"“”`*\[\](),;]|[,;](?=\w)(?!10\.)|\([\w./-]{1,20}\)|<\w*::[\w-]{1,30}>"
_MENTION = re.compile(
    rf"(?P<lead>{_LEAD})(?P<doi>10\.\d{{4,9}}(?:/|%2F)(?:{_PIECE}){{0,150}}[a-z0-9])", re.IGNORECASE
)
# What a publisher's address adds after the DOI.
_PAGE = re.compile(r"(?:/(?:full|abstract|e?pdf|fulltext\.html)|\.pdf)?(?:[?#&].*)?$")


def find_dois(text: str) -> list[str]:
    """In lower case, bare or from any link that holds one."""
    return list(dict.fromkeys(map(_doi, _MENTION.finditer(text))))


def replace_dois(text: str, by: Callable[[str], str | None]) -> str:
    """Each mention gives way to what `by` makes of its DOI, unless that is nothing."""
    return _MENTION.sub(lambda mention: by(_doi(mention)) or mention[0], text)


def without_dois(text: str) -> str:
    return replace_dois(text, lambda _: " ")


def _doi(mention: re.Match[str]) -> str:
    doi = unquote(mention["doi"]).replace("\\", "").replace('"', "").lower()
    return _PAGE.sub("", doi, count=1) if "/" in mention["lead"] else doi
