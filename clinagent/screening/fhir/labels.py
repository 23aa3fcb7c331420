"""Words from a file, without the identifiers that free text can hold."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from clinagent import markup, privacy
from clinagent.records.text import clip
from clinagent.screening.fhir import codes
from clinagent.screening.fhir.allowed import Concept
from clinagent.screening.fhir.file import Json, objects

LONGEST = 160
REMOVED = "[identifier removed]"

_WORD = re.compile(r"[^\W_]+")
_MOST_NUMBERS = 200
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "de", "van", "of", "the"}
# SNOMED CT ends each name with its branch.
_BRANCH = re.compile(
    r" \((?:disorder|finding|situation|procedure|regime/therapy|qualifier value|body structure"
    r"|substance|(?:medicinal )?product(?: form)?|clinical drug|organism|observable entity"
    r"|morphologic abnormality|event)\)$",
    re.IGNORECASE,
)


class Labels:
    def __init__(self, people: list[Json]) -> None:
        """`people` are the patient and kin, whose own names and numbers need no label."""
        everyone = [*people, *(each for person in people for each in objects(person, "contact"))]
        words = {word.casefold() for name in _names(everyone) for word in _WORD.findall(name)}
        # Synthea's people are called "Ana123", and "Ana" in their notes.
        words |= {word.rstrip("0123456789") for word in words}
        self._names = {word for word in words - _TITLES if len(word) > 1}
        # Short numbers are also doses and stages.
        numbers = [each for each in dict.fromkeys(_numbers(everyone)) if len(each) > 3]
        longest_first = sorted(numbers[:_MOST_NUMBERS], key=len, reverse=True)
        either = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._numbers = re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE)

    def free(self, text: str) -> str:
        """Text that somebody typed."""

        def unless_a_name(word: re.Match[str]) -> str:
            return REMOVED if self._is_a_name(word[0]) else word[0]

        return clip(_WORD.sub(unless_a_name, self._redacted(text)), LONGEST)

    def name(self, concept: Concept | None) -> str:
        """Its name in a well-known system, or else as it was typed, or else nothing."""
        if concept is None:
            return ""
        for coding in codes.standard(concept):
            if coding.system == codes.LOINC and coding.code in codes.LOINC_NAMES:
                return codes.LOINC_NAMES[coding.code]
            if name := _BRANCH.sub("", _visible(coding.display)):
                # One word in common is chance: Mr Parkinson may have Parkinson's disease.
                is_typed = len(set(filter(self._is_a_name, _WORD.findall(name)))) > 1
                return self.free(name) if is_typed else clip(self._redacted(name), LONGEST)
        typed = [concept.text, *(coding.display for coding in concept.coding)]
        return self.free(_BRANCH.sub("", next(filter(None, map(_visible, typed)), "")))

    def name_or_code(self, concept: Concept | None) -> str:
        known = [each for each in codes.standard(concept) if each.code] if concept else []
        bare = (f"{codes.SYSTEMS[each.system]} code {self.free(each.code)}" for each in known)
        return self.name(concept) or next(bare, "")

    def _is_a_name(self, word: str) -> bool:
        return word.casefold() in self._names

    def _redacted(self, text: str) -> str:
        return self._numbers.sub(REMOVED, privacy.redact(_visible(text)).text)


def _visible(text: str) -> str:
    line = " ".join(markup.printable(markup.encodable(text[: 10 * LONGEST])).split())
    line = unicodedata.normalize("NFC", line)
    return line if line.isascii() else "".join(c for c in line if unicodedata.category(c) != "Cf")


def _names(people: list[Json]) -> Iterator[str]:
    for person in people:
        yield from _texts(person, "name", "family", "given", "text")
        for extension in objects(person, "extension"):
            if str(extension.get("url")).endswith("mothersMaidenName"):
                yield _visible(str(extension.get("valueString", "")))


def _numbers(people: list[Json]) -> Iterator[str]:
    """Ids, dates of birth, and ways to reach them."""
    for person in people:
        yield from (_visible(str(person[key])) for key in ("id", "birthDate") if person.get(key))
        yield from _texts(person, "identifier", "value")
        yield from _texts(person, "telecom", "value")
        yield from _texts(person, "address", "line", "postalCode", "text")


def _texts(person: Json, field: str, *keys: str) -> Iterator[str]:
    """FHIR has one value in some places where it has a list in others."""

    def listed(value: Any) -> list[Any]:
        return value if isinstance(value, list) else [value]

    for part in listed(person.get(field)):
        if isinstance(part, dict):
            values = (value for key in keys for value in listed(part.get(key)))
            yield from (_visible(value) for value in values if isinstance(value, str))
