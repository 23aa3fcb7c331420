"""Internal: taking patient identifiers out of text. It lowers risk, but does not de-identify."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple, Self

from clinagent.privacy import addresses, births, names, numbers, patients, rows
from clinagent.privacy.rule import KINDS, NAME, PLACEHOLDER, Span, placeholder
from clinagent.records import ids
from clinagent.records.words import tokens

__all__ = [
    "Redacted",
    "Unsearchable",
    "notice",
    "redact",
    "redact_file_name",
    "without_placeholders",
]

# A placeholder is a clue for the next pass: the words beside a record number may be a name.
_MOST_PASSES = 8
_MOST_QUOTED = 3
_HIDDEN = "\0"
_PUBLIC_ID = re.compile(
    r"\b10\.\d{4,9}/[^\s,;]{1,100}|\b(?:19|20)\d\d-\d{6}-\d\d(?:-\d\d)?\b"
    r"|\b(?:ISRCTN|ACTRN|ChiCTR|jRCTs?|UMIN|DRKS|CTRI|IRCT|PACTR|PMC|CRD|ISBN|ORCID|PII|EudraCT"
    r"|protocol|grant|study|trial)(?: (?:id|no|number|code))?[ :#./-]{0,3}[A-Z]{0,4}\d[\d/-]{4,24}",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
_LOOKALIKES = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(range(0x2010, 0x2016), ord("-")),
    0x2019: ord("'"),
}
_LEAD_IN = (
    r"\b(?:(?:for|re|about|regarding) )?(?:(?:my|our|the|this|a) )?(?:patient|pt|subject)\b[.:]? "
    r"|\b(?:for|re|about|regarding|at|of|on|to|(?:who )?(?:lives|living) (?:at|on)):? "
)
_LABEL = rf"(?:{patients.TITLE}|{patients.NAME_LABEL}:?) ?"
_ASIDE = re.compile(
    rf"(?:{_LEAD_IN})?(?:{_LABEL})?\(?{PLACEHOLDER}(?:'s)?"
    rf"(?:[ ,;/()]{{0,4}}(?:and )?{PLACEHOLDER})*[),;:.]{{0,2}}",
    re.IGNORECASE,
)


class Redacted(NamedTuple):
    text: str
    kinds: tuple[str, ...]
    """What the text has placeholders for, so a second redaction reports the same."""


@dataclass(frozen=True)
class Unsearchable:
    """Words that redaction left in messages about a patient, but that no list vouches for."""

    ADVICE = "Leave it out, or if it is a clinical term, use its standard or generic name."

    words: frozenset[str] = frozenset()

    @classmethod
    def of(cls, *messages: str, about_a_patient: bool = False) -> Self:
        plain = [_plain(text).replace("\t", " ") for text in messages]
        plain = [text for text in plain if about_a_patient or patients.is_about(text)]
        doubtful = [word for text in plain for word in names.doubtful(text)]
        doubtful += [number for text in plain for number in numbers.doubtful(text)]
        return cls(frozenset(part for word in doubtful for part in tokens(word) if part[1:]))

    def found_in(self, text: str) -> list[str]:
        return [word for word in dict.fromkeys(tokens(text)) if word in self.words]

    def refusal(self, text: str) -> str:
        """Why the text cannot go to a source, or nothing."""
        quoted = " or ".join(f"“{word}”" for word in self.found_in(text)[:_MOST_QUOTED])
        return quoted and f"I did not search for {quoted}, which could identify a patient."

    def taken_from(self, text: str) -> str:
        return _WORD.sub(lambda m: placeholder(NAME) if self.found_in(m[0]) else m[0], text)


def redact(text: str, *, about_a_patient: bool = False) -> Redacted:
    """The text with a placeholder, such as "[name removed]", for each identifier found.

    It is strict if the text is about a patient, whether the caller or the text says so.
    """
    visible = redacted = _INVISIBLE.sub("", text)
    for _ in range(_MOST_PASSES):
        before, redacted = redacted, _one_pass(redacted, about_a_patient)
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


def _plain(text: str) -> str:
    """Of the same length as the text, so that positions in one are positions in the other."""
    plain = text.translate(_LOOKALIKES)
    for public in (ids.PATTERN, _PUBLIC_ID):
        plain = public.sub(lambda match: _HIDDEN * len(match[0]), plain)
    return plain


def _identifiers(text: str, about_a_patient: bool) -> list[Span]:
    """Of two that start at one place, the earlier names the kind."""
    plain = _plain(text)
    found, plain = list(rows.spans(plain)), plain.replace("\t", " ")
    # Whatever a rule matches holds its module's cue, so most questions compile none of them.
    for module in (births, numbers, addresses):
        if re.search(module.CUE, plain):
            found += [span for rule in module.RULES for span in rule.spans(plain)]
    # The rest waits for the next pass, since "Elm" in an address is no name.
    if found and all(span.kind != NAME for span in found):
        return found
    if found or about_a_patient or patients.is_about(plain):
        named = [span for span in found if span.kind == NAME]
        found += [*births.unlabelled(plain), *numbers.unlabelled(plain), *names.spans(plain, named)]
    return found


def _one_pass(text: str, about_a_patient: bool) -> str:
    found = _identifiers(text, about_a_patient)
    pieces, done = [], 0
    for start, end, kind in sorted(found, key=lambda each: each[0]):
        if start >= done:
            pieces += [text[done:start], placeholder(kind)]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
