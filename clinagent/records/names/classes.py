"""Drug classes: the words that people write for each, and its members."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from clinagent.records.words import stem, tokens

_LISTS = Path(__file__).with_name("classes.toml")
_PADDING = frozenset(["drug", "agent", "therapy", "treatment", "medication", "receptor", "the"])
_BLOCKING = frozenset(["inhibitor", "inhibition", "blocker", "blockade", "antagonist"])
# What the name of a class ends with, whether or not it has a list. A lone "nitrate" is a substance.
_ENDINGS = frozenset(
    tokens(
        "activator agonist analog analogue antagonist blocker degrader inhibitor modulator "
        "agent antibody biologic biosimilar chemotherapy drug immunotherapy medication "
        "aminoglycoside analgesic androgen antihistamine barbiturate biguanide bronchodilator "
        "cannabinoid cephalosporin fluoropyrimidine gabapentinoid hypnotic immunomodulator "
        "immunosuppressant incretin inotrope lactam laxative nitrates prostaglandin psychedelic "
        "relaxant retinoid sedative stimulant thrombolytic tricyclic vasodilator vasopressor "
        "dmard nnrti nrti serd serm tki"
    )
)
_AGAINST = re.compile(r"anti[a-z]+(?:al|ant|ic|ive)")


@dataclass(frozen=True)
class DrugClass:
    name: str
    """In the plural, as it would stand inside a sentence."""
    words: tuple[str, ...]
    """What records call the class. Each is safe to search for as a phrase."""
    members: tuple[str, ...]
    """Ingredients, as `drugs.ingredients` spells them."""
    short: tuple[str, ...] = ()
    """What people also ask for it by, but which can mean other things in a record: "MRA"."""


def named(words: str) -> DrugClass | None:
    """The class that the whole of the words name, however they are spaced or hyphenated."""
    return _by_name().get(_key(words))


def registered_as(name: str) -> DrugClass | None:
    """As `named`, for a name in a record, where "GLP-1" may be the hormone and "MRA" a scan."""
    found = named(name)
    return found if found and _key(name) in map(_key, (found.name, *found.words)) else None


def looks_like_one(words: str) -> bool:
    """Whether it ends as a class's name does: "ROCK inhibitors", "antiemetics", "oral statins"."""
    *first, last = tokens(words) or [""]
    if {last, last.removesuffix("s"), stem(last)} & _ENDINGS or _AGAINST.fullmatch(stem(last)):
        return True
    # In the singular, a short name may mean something else: "cardiac MRA".
    find = named if last.endswith("s") else registered_as
    return any(find(" ".join([*first[start:], last])) for start in range(1, len(first) + 1))


def of(ingredient: str) -> list[DrugClass]:
    """The classes that hold the ingredient, narrowest first."""
    holding = [each for each in listed() if ingredient.casefold() in each.members]
    return sorted(holding, key=lambda each: len(each.members))


@cache
def listed() -> tuple[DrugClass, ...]:
    entries = tomllib.loads(_LISTS.read_text(encoding="utf-8"))

    def members(name: str) -> list[str]:
        inherited = [each for part in entries[name].get("includes", []) for each in members(part)]
        return [*entries[name].get("members", []), *inherited]

    def words(name: str) -> list[str]:
        inherited = [each for part in entries[name].get("includes", []) for each in words(part)]
        return [*entries[name]["words"], *inherited]

    return tuple(
        DrugClass(
            name,
            words=tuple(dict.fromkeys(words(name))),
            members=tuple(dict.fromkeys(members(name))),
            short=tuple(entry.get("short", [])),
        )
        for name, entry in entries.items()
    )


@cache
def _by_name() -> dict[str, DrugClass]:
    # A wide class has its parts' words too, and they must go on naming the parts.
    widest_first = sorted(listed(), key=lambda each: -len(each.members))
    return {
        _key(name): each for each in widest_first for name in (each.name, *each.words, *each.short)
    }


def _key(name: str) -> str:
    name = name.casefold().replace("β", "beta ").replace("α", " alpha").replace("(l)1", "1 l1")
    stems = [stem(word).removesuffix("s") for word in tokens(name) if word != "class"]
    return "".join(
        "inhibitor" if word in _BLOCKING else word for word in stems if word not in _PADDING
    )
