"""Markdown as the words that a reader sees, with every citation in one spelling."""

import html
import re
import unicodedata

from clinagent.check.spelling import normalised
from clinagent.markup import CITATION

# Compatibility forms are folded, but 10² must not become 102, nor 1½ become 11⁄2.
_KEPT_APART = ("<super>", "<fraction>")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|code|mark|sub)>", re.IGNORECASE)
_BREAK = re.compile(r"<br ?/?>|\n[ \t]*>", re.IGNORECASE)
_MARKS = re.compile(r"\\(?=\W|_)|[*`]|~~|(?<![A-Za-z])_+|_+(?![A-Za-z])")
_ADDRESS = re.compile(r"(?:https?://|\bdoi:? ?(?=10\.)|\b(?=10\.\d{4,9}/))[^\s|]*[^\s|.,;)]", re.I)


def plain(markdown: str) -> str:
    text = html.unescape(markdown)
    if not text.isascii():
        text = "".join(map(_folded, text))
    text = _MARKS.sub("", _BREAK.sub(" ", _TAG.sub("", normalised(text))))
    # Emphasis inside an id hides it from the first pass.
    return " ".join(_ADDRESS.sub("", normalised(text)).split())


def cited(text: str) -> list[str]:
    """The ids that a plain text cites, in order."""
    return list(dict.fromkeys(CITATION.findall(text)))


def uncited(text: str) -> str:
    """A plain text without its citations."""
    text = " ".join(CITATION.sub(" ", text).split())
    return re.sub(r" (?=[,;:.)](?!\d))| ?\([ ,;]*\)", "", text).strip(" ,;")


def _folded(character: str) -> str:
    if unicodedata.category(character) == "Cf":
        return ""
    if character.isdecimal():
        return str(int(character))
    if unicodedata.decomposition(character).startswith(_KEPT_APART):
        return character
    return unicodedata.normalize("NFKC", character).replace("‐", "-")
