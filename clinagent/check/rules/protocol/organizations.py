"""Whether a name, as people shorten it, is that of an organisation in a record."""

import re

from clinagent.records.synonyms import ORGANIZATIONS
from clinagent.records.words import stem, stems, tokens

# Words that a name keeps its meaning without.
_OPTIONAL = stems(
    "de du la di in s us u inc incorporated llc ltd limited co corp "
    "corporation company plc ag gmbh kgaa sa a nv bv ab lp pharma pharmaceutical "
    "pharmaceuticals group"
)
_GENERIC = stems(
    "university universitaire hospital institute center college school clinic foundation "
    "national medical medicine health healthcare research science sciences clinical cancer "
    "heart general state therapeutics biotech laboratories development trust nhs society "
    "association network department children affiliated first second oncology international "
    "global system council office"
)
# Firms that are named with no word such as "sponsor" to show what they are.
_FIRMS = frozenset(
    tokens(
        "abbott abbvie alnylam amgen astellas astrazeneca bayer beigene biogen biontech bms "
        "boehringer bristol celgene daiichi edwards eisai genentech gilead glaxosmithkline gsk "
        "incyte ipsen janssen lilly lundbeck medtronic merck moderna msd novartis novo otsuka "
        "pfizer regeneron roche sanofi servier takeda teva ucb vertex nih nci nhlbi niaid niddk"
    )
)
_BODIES = stems(
    "university universidad universite nhs hospital institute clinic college foundation"
    " pharma pharmaceuticals "
    "therapeutics inc llc ltd health center company biosciences sciences group network"
)


def is_organization(name: str) -> bool:
    found = tokens(name)
    return bool(_FIRMS.intersection(found) or _BODIES.intersection(map(stem, found)))


def is_same(written: str, recorded: str) -> bool:
    said, own = _words(written), _words(recorded)
    if not said or not own:
        return False
    if "".join(said) == "".join(own) or (
        written.isupper() and _are_initials("".join(tokens(written)), recorded)
    ):
        return True
    if set(said) - _GENERIC and all(_is_among(word, own) for word in said):
        return True
    # "Stanford University School of Medicine" for "Stanford University"
    if set(own) <= set(said) and set(said) - set(own) <= _GENERIC and set(own) - _GENERIC:
        return True
    if len(said) > 2 and f" {' '.join(said)} " in f" {' '.join(own)} ":
        return True
    return any(
        any(_words(name) == said for name in names)
        and any(set(_words(name)) <= set(own) for name in names)
        for names in ORGANIZATIONS
    )


def is_akin(written: str, recorded: str) -> bool:
    """Whether the names share a telling word, as a translation would, or the first is too vague."""
    if len(_words(written)) < 2 and _GENERIC.issuperset(_words(written)):
        return True
    said, own = set(_words(written)) - _GENERIC, set(_words(recorded)) - _GENERIC
    return bool(said & own) and (said <= own or own <= said or len(said & own) > 1)


def _words(name: str) -> list[str]:
    return [stem(word) for word in tokens(name) if stems(word) - _OPTIONAL]


def _is_among(word: str, own: list[str]) -> bool:
    return word in own or (len(word) > 5 and any(other.startswith(word) for other in own))


def _are_initials(letters: str, name: str) -> bool:
    capitals = "".join(word[0] for word in re.findall(r"[^\W\d]+", name) if word[0].isupper())
    initials = "".join(tokens(capitals.removeprefix("T") if name.startswith("The ") else capitals))
    return len(letters) > 1 and (
        initials == letters or (len(letters) > 2 and initials.startswith(letters))
    )
