"""The ingredients behind a registered name: a brand, a code, a salt or a dose of one.

Give it names, never prose: "creatinine" and "alcohol" are substances too.
"""

import gzip
import re
import sys
import tomllib
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from clinagent.records.words import tokens

TABLE = Path(__file__).with_name("drugs.tsv.gz")
LONGEST_NAME = 4
"""In words."""

PLACEBO = "Placebo or sham"
STANDARD_CARE = "Standard care or no treatment"

_DUMMY = re.compile(r"\b(placebos?|sham|dummy|(?<!in )vehicle|sugar pills?)\b")
_SALINE = re.compile(r"(?<!hypertonic )\bsaline\b|^(?=.*\b0 9\b).*\b(nacl|sodium chloride)\b")
_USUAL = re.compile(
    r"\b(usual|standard|routine|conventional|best supportive|optimal|optimi[sz]ed)"
    r"( of)?( medical| clinical)? (care|therapy|treatment)\b"
    r"|\b(treatment|care) as usual\b|\bno (intervention|treatment)\b"
    r"|\bwait ?list\b|^(soc|tau|control( group| arm| condition)?)$"
)
_OUTSIDE_BRACKETS = r"(?![^()]*\))"
_JOINS = re.compile(rf"(?:\b(?:and|plus|or|vs|versus)\b|/(?= ?placebo\W*$)){_OUTSIDE_BRACKETS}")
# These part two drugs, but as often only a placebo from its dose or form.
_PAUSES = re.compile(rf"(?:[;,&]|\b(?:with|then|followed by)\b){_OUTSIDE_BRACKETS}")
_IMITATES = re.compile(r"placebos? \(?(for|to|of|match\w*)\b")
# An aldosterone antagonist is not aldosterone.
_ACTS_ON = frozenset(
    word + plural
    for word in ("agonist", "antagonist", "blocker", "channel", "inhibitor", "receptor", "synthase")
    for plural in ("", "s")
)
_CODE = re.compile(r"([a-z]{1,5})(\d{3,}[a-z]?)")
_DOSE = re.compile(r"(?<![\w-])\d[\d.,]* ?(mg|mcg|[µμu]g|g|ml|iu|units?|%)(?![a-z])")


def ingredients(registered_name: str) -> tuple[str, ...]:
    """In lower case and alphabetical order. Empty for a placebo, or a name that is not known."""
    return _ingredients(registered_name.casefold())


def is_control(name: str) -> bool:
    """Whether it is a placebo, a sham or standard care, with no drug beside it."""
    return control_kind(name) is not None


@lru_cache(maxsize=20_000)
def control_kind(name: str) -> str | None:
    """`PLACEBO`, `STANDARD_CARE`, or None for a treatment."""
    kinds = [_kind_of_part(part) for part in given_together(name)]
    # In "Exercise plus usual care", the exercise is what is tested.
    if not kinds or not all(kinds) or set(ingredients(name)) - {"sodium chloride"}:
        return None
    return PLACEBO if PLACEBO in kinds else STANDARD_CARE


def meant_by(name: str) -> tuple[str, ...]:
    """The ingredients, if the whole of the name is one drug's. For what a person asks for."""
    return _looked_up(key_of(tokens(name)))


def without_doses(name: str) -> str:
    """In lower case."""
    return _DOSE.sub(" ", name.casefold())


def codes_of(members: Collection[str]) -> list[str]:
    """The code names of drugs that hold any of these ingredients, as records space them."""
    wanted, spellings = set(members), []
    for key, meant in _table().items():
        if not wanted.isdisjoint(meant.split("+")) and (code := _CODE.fullmatch(key)):
            # Spaced, a short code could be a dose: "XL 550".
            spellings += [key, " ".join(code.groups())] if len(key) > 5 else [key]
    return spellings


def given_together(name: str) -> list[str]:
    """In lower case. "Placebo for A and B" is one thing, and "Placebo for A + B" is two."""
    pieces = name.casefold().split("+")
    return [part for piece in pieces for part in _split(piece, _JOINS) if tokens(part)]


def key_of(words: Sequence[str]) -> str:
    """A name as the table has it. Codes lose their spaces, so that LCZ 696 is LCZ696."""
    spaced = " ".join(words)
    return "".join(words) if any(map(str.isdigit, spaced)) else spaced


@lru_cache(maxsize=20_000)
def _ingredients(name: str) -> tuple[str, ...]:
    found: set[str] = set()
    for part in given_together(name):
        for piece in _split(part, _PAUSES):
            if not _DUMMY.search(piece):
                found.update(_named_in(tokens(_DOSE.sub(" dose ", piece))))
    return tuple(sorted(found))


def _split(name: str, at: re.Pattern[str]) -> list[str]:
    imitation = _IMITATES.search(name)
    start = imitation.start() if imitation else len(name)
    *before, last = at.split(name[:start])
    return [*before, last + name[start:]]


def _kind_of_part(part: str) -> str | None:
    words = " ".join(tokens(part))
    if _DUMMY.search(words) or _SALINE.search(words):
        return PLACEBO
    return STANDARD_CARE if _USUAL.search(words) else None


def _named_in(words: list[str]) -> Iterator[str]:
    """The longest name that starts at each word."""
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + LONGEST_NAME), start, -1):
            if (key := key_of(words[start:end])) in _table():
                before, after = words[start - 1 : start], words[end : end + 1]
                if before != ["anti"] and _ACTS_ON.isdisjoint(after):
                    yield from _looked_up(key)
                start = end - 1
                break
        start += 1


def _looked_up(key: str) -> tuple[str, ...]:
    meant = _table().get(key)
    return tuple(meant.split("+")) if meant else ()


@cache
def _table() -> dict[str, str]:
    """Each name's ingredients, joined by "+". Nothing, for a name that is to be passed over."""
    own = tomllib.loads(TABLE.with_name("aliases.toml").read_text(encoding="utf-8"))
    aliases = {
        key_of(tokens(name)): meant for meant, names in own["names"].items() for name in names
    }
    aliases |= {key_of(tokens(name)): "" for name in own["not_drugs"]}
    table = {}
    with gzip.open(TABLE, "rt", encoding="utf-8") as file:
        for line in file:
            if not line.startswith("#"):
                key, _, meant = line.rstrip("\n").partition("\t")
                table[key] = aliases.get(meant or key, sys.intern(meant or key))
    return table | aliases
