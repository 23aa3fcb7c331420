"""A person's age, sex and place in a note, by the grammar of searches. In doubt, none."""

from typing import Any, Literal

from clinagent.direct import ranges
from clinagent.direct.grammar import filters
from clinagent.direct.reading import read
from clinagent.direct.sentence import compiled, says
from clinagent.sources import places

# In a note, "eGFR is 38" and "EF under 40" are not ages.
_NOT_AN_AGE = r"^(?:is|am|over|above|under|below|older|younger)"


def age_in(note: str) -> float | None:
    ages = _stated(note, "age")
    return float(ages.pop()) if len(ages) == 1 else None


def sex_in(note: str) -> Literal["female", "male"] | None:
    sexes = _stated(note, "sex")
    sexes |= {
        row["sex"] for said, row in filters.FILTERS.items() if "sex" in row and says(note, said)
    }
    if len(sexes) != 1:
        return None
    return "female" if sexes == {"FEMALE"} else "male"


def place_in(note: str) -> str:
    phrases = read(note).phrases
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
        if phrase.cue == "near" and places.find_city(str(phrase)):
            has_region = (
                following and following.join == "comma" and places.is_region(str(following))
            )
            return f"{phrase}, {following}" if has_region else str(phrase)
    return ""


def _stated(note: str, name: str) -> set[Any]:
    found = (
        meaning(match)
        for pattern, meaning in ranges.OTHERS.items()
        for match in compiled(pattern).finditer(note)
        if not says(match[0], _NOT_AN_AGE)
    )
    return {each[name] for each in found if name in each}
