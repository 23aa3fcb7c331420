"""Citations, however a model spelled them, rewritten as `[NCT03057951]` and `[PMID 36456072]`."""

import re

from clinagent import markup
from clinagent.check import sentences
from clinagent.records.ids import DOMAINS, PATTERN, find_ids
from clinagent.records.kinds import ID, as_shown

_ADDRESS = (
    rf"<?(?:https?://)?(?:[a-z]{{1,10}}\.)?(?:{DOMAINS})/[^\s<>()\[\]|`*]*[^\s<>()\[\]|`*.,;:]>?"
)
_MENTION = re.compile(f"{_ADDRESS}|(?:{PATTERN.pattern})(?![a-z0-9])", re.IGNORECASE)
_LOOSE_PMID = re.compile(
    r"(?:\bPMID[ \-_=:]{1,3}|\bPubMed(?::| (?=\d{7})) ?)\[?(?=\d)|\*\*PMID(?::\*\*|\*\*:?) ?(?=\d)",
    re.IGNORECASE,
)
_CITED = rf"\[(?:{ID.pattern})\]"
_WRAPPED = re.compile(
    "|".join(
        rf"{opening} ?{_CITED}(?:(?:[ ,;/&]|and)*{_CITED})* ?{closing}"
        for opening, closing in [(r"\\?\[\^?", r"\\?\]"), (r"\(", r"\)"), ("`", "`"), ("【", "】")]
    )
)
_ANNOTATED = re.compile(rf"\[([^\[\]\n]*(?:{_CITED}[^\[\]\n]*)+)\]")
_BULLET = re.compile(r"^([ \t]*)[•◦▪●]\ufe0e?[ \t]*", re.MULTILINE)
_REPEATED = re.compile(rf"({_CITED})(?: ?\1)+")


def normalised(markdown: str) -> str:
    text = markup.LINK.sub(_unlinked, markup.printable(markdown))
    text = _LOOSE_PMID.sub(lambda m: "[PMID " if "[" in m[0] else "PMID ", _with_pmid_cells(text))
    text = _MENTION.sub(lambda mention: _citations(mention[0]) or mention[0], text)
    for _ in range(2):  # "([NCT…])" is wrapped twice by now.
        text = _WRAPPED.sub(lambda group: _citations(group[0]), text)
    text = _ANNOTATED.sub(r"(\1)", text)
    # Without a space, what follows would be read as the citation's address.
    return re.sub(rf"({_CITED})(?=[(\[])", r"\1 ", _REPEATED.sub(r"\1", text))


def as_markdown(typed: str) -> str:
    """What a person typed or pasted, with its bullets and citations as the checker reads them."""
    return normalised(_BULLET.sub(r"\1- ", typed.replace("\r\n", "\n")))


def _citations(text: str) -> str:
    return " ".join(f"[{record_id}]" for record_id in find_ids(text))


def _unlinked(link: re.Match[str]) -> str:
    label = link[1]
    ids = [record_id for record_id in find_ids(link[0]) if record_id not in find_ids(label)]
    if [f"PMID {label}"] == ids:
        return label if link.string.endswith(("PMID ", "PMID: "), 0, link.start()) else ids[0]
    if [label] == list(map(as_shown, ids)):
        return f"[{ids[0]}]"
    return " ".join([label, *(f"[{record_id}]" for record_id in ids)])


def _with_pmid_cells(markdown: str) -> str:
    """A bare number in a table's PMID column is a citation too."""
    for row in reversed(sentences.split(markdown) if "|" in markdown else []):
        if row.kind == "row" and row.parent:
            titles = row.parent.text.splitlines()[0].strip("|").split("|")
            cells = row.text.strip("|").split("|")
            for index, (title, cell) in enumerate(zip(titles, cells.copy(), strict=False)):
                if re.search("PMID|PubMed", title, re.IGNORECASE) and not find_ids(cell):
                    cells[index] = re.sub(r"\b\d{5,9}\b", r"PMID \g<0>", cell)
            text = row.text.replace(row.text.strip("|"), "|".join(cells), 1)
            markdown = markdown[: row.start] + text + markdown[row.end :]
    return markdown
