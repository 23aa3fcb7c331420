"""Internal: taking patient identifiers out of text. It lowers risk, but does not de-identify."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from clinagent.privacy import addresses, births, names, numbers
from clinagent.privacy.rule import KINDS, PLACEHOLDER, placeholder
from clinagent.records import ids

__all__ = ["Redacted", "notice", "redact", "redact_file_name", "without_placeholders"]

# A placeholder is a clue for the next pass: the words beside a record number may be a name.
_MOST_PASSES = 5
_HIDDEN = "\0"
_PUBLIC_ID = re.compile(
    r"\b10\.\d{4,9}/[^\s,;]{1,100}|\b(?:19|20)\d\d-\d{6}-\d\d(?:-\d\d)?\b"
    r"|\b(?:ISRCTN|ACTRN|ChiCTR|jRCTs?|UMIN|DRKS|CTRI|IRCT|PACTR|PMC|CRD|ISBN|ORCID|PII|EudraCT"
    r"|protocol|grant|study|trial)(?: (?:id|no|number|code))?[ :#./-]{0,3}[A-Z]{0,4}\d[\d/-]{4,24}",
    re.IGNORECASE,
)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
_LOOKALIKES = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000\t"), ord(" ")),
    **dict.fromkeys(range(0x2010, 0x2016), ord("-")),
    0x2019: ord("'"),
}
_LEAD_IN = (
    r"\b(?:(?:for|re|about|regarding) )?(?:(?:my|our|the|this|a) )?(?:patient|pt|subject)\b[.:]? "
    r"|\b(?:for|re|about|regarding|at|of|on|to|(?:who )?(?:lives|living) (?:at|on)):? "
)
_ASIDE = re.compile(
    rf"(?:{_LEAD_IN})?\(?{PLACEHOLDER}(?:'s)?"
    rf"(?:[ ,;/()]{{0,4}}(?:and )?{PLACEHOLDER})*[),;:.]{{0,2}}",
    re.IGNORECASE,
)


class Redacted(NamedTuple):
    text: str
    kinds: tuple[str, ...]
    """What the text has placeholders for, so a second redaction reports the same."""


def redact(text: str) -> Redacted:
    """The text with a placeholder, such as "[name removed]", for each identifier found."""
    visible = redacted = _INVISIBLE.sub("", text)
    for _ in range(_MOST_PASSES):
        before, redacted = redacted, _one_pass(redacted)
        if redacted == before:
            break
    return Redacted(text if redacted == visible else redacted, _kinds_in(redacted))


def redact_file_name(name: str) -> Redacted:
    ending = PurePosixPath(name).suffix
    ending = ending if ending[1:].isalpha() else ""
    stem = redact(name.removesuffix(ending).replace("_", " "))
    return Redacted(stem.text + ending, stem.kinds) if stem.kinds else redact(name)


def notice(*redacted: str) -> list[str]:
    """The sentence that tells the asker what these texts have lost, or nothing."""
    if not (found := _kinds_in("".join(redacted))):
        return []
    return [
        f"I removed what looked like patient identifiers ({', '.join(found)}) before working on "
        "this. I can miss some, so please leave them out."
    ]


def without_placeholders(text: str) -> str:
    """The text as it reads without its placeholders and the words that only led up to them."""
    rest, count = _ASIDE.subn(" ", text)
    return " ".join(rest.split()).strip(" ,;:-") if count else text


def _kinds_in(text: str) -> tuple[str, ...]:
    return tuple(kind for kind in KINDS if placeholder(kind) in text)


def _one_pass(text: str) -> str:
    # Of the same length as the text, so that positions in one are positions in the other.
    plain = text.translate(_LOOKALIKES)
    for public in (ids.PATTERN, _PUBLIC_ID):
        plain = public.sub(lambda match: _HIDDEN * len(match[0]), plain)
    found = []
    # Of two rules that match at one place, the earlier names the kind.
    for module in (births, numbers, addresses, names):
        read = names.sketch(plain) if module is names else plain
        # Whatever a rule matches holds its module's cue, so most questions compile none of them.
        if re.search(module.CUE, read):
            found += [(*span, rule.kind) for rule in module.RULES for span in rule.spans(read)]
    pieces, done = [], 0
    for start, end, kind in sorted(found, key=lambda each: each[0]):
        if start >= done:
            pieces += [text[done:start], placeholder(kind)]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
