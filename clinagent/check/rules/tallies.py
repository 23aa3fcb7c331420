"""What each of the tools' counts is a count of, and the words that a sentence would use for it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from clinagent.answer import Count

_ROMAN = {"1": "I", "2": "II", "3": "III", "4": "IV"}
# Traits that a sentence may name whether or not anything counted them.
_WORDINGS = {
    "recruiting": r"recruiting|enrolling|open to enrol+ment",
    "not yet recruiting": r"(?:not yet|yet to (?:start|begin)) (?:recruiting|enrolling|open)",
    "active, not recruiting": r"active,? (?:but |and )?\(?(?:not|no longer) recruiting",
    "not recruiting": r"(?:not|no longer|n't) (?!yet)(?:\w+ )?(?:recruiting|enrolling)",
    "enrolling by invitation": r"(?:enrolling )?by invitation",
    "completed": r"completed?|finished",
    "not completed": r"(?:not|n't) (?:\w+ )?(?:completed?|finished)",
    "terminated": r"terminated|stopped early",
    "withdrawn": "withdrawn",
    "suspended": "suspended",
    "results posted": r"(?:posted|with|have|has|reported) results|results posted",
    "no results posted": r"(?:no|not|n't|without|yet to) (?:\w+ ){0,2}results(?: posted)?",
    "industry": r"industry|commercial|compan(?:y|ies)",
    "united states": r"united states|(?-i:USA?|U\.S)",
    "united kingdom": r"united kingdom|(?-i:UK)",
    "early phase 1": r"early phase (?:1|I)",
    **{
        f"phase {a}": rf"phases?[ \-]?(?:{a}|{i})|(?<=[1-4I] or )(?:{a}|{i})(?! \w+ing)"
        for a, i in _ROMAN.items()
    },
    "phase 1/2": r"phase (?:1|I) ?/ ?(?:phase )?(?:2|II)",
    "phase 2/3": r"phase (?:2|II) ?/ ?(?:phase )?(?:3|III)",
}
_BOUNDS = {
    "from": "(?:from|since|after|at least|over|more than) {0}|{0} (?:or later|or more|onwards?)",
    "up to": "(?:up to|until|before|by|at most|under|fewer than) {0}|{0} or (?:earlier|fewer)",
}
_STATISTICS = {
    "median": "median",
    "mean": "mean|average",
    "participants": r"total|in all|together|combined|between them",
    "smallest": r"smallest|minimum|rang\w+",
    "largest": r"largest|maximum|rang\w+",
    "lower quartile": r"quartiles?|interquartile|IQR",
    "upper quartile": r"quartiles?|interquartile|IQR",
}
_LEGAL_FORM = re.compile(r"(?:,? (?:inc|ltd|llc|a/s|ag|gmbh|co|corp|plc|and company)\.?)+$")


@dataclass(frozen=True)
class Tally:
    """A number of trials or papers."""

    label: str
    value: float
    noun: str
    filters: frozenset[str]
    """The traits that its search asked for."""
    bucket: str = ""
    """The trait that sets it apart within that search, if it is a breakdown's."""
    heading: str = ""
    total: float = 0
    """How many its search matched."""

    @property
    def traits(self) -> frozenset[str]:
        return self.filters | {self.bucket} if self.bucket else self.filters


@dataclass(frozen=True)
class Statistic:
    """Any other figure about a set of trials, such as its median enrolment."""

    label: str
    value: float
    cue: str
    """A pattern for the words that name it."""


def read_counts(counts: list[Count]) -> tuple[list[Tally], list[Statistic]]:
    """A breakdown's counts follow the total of the search that they break down."""
    tallies: list[Tally] = []
    statistics: list[Statistic] = []
    search = Tally("", 0, "trial", frozenset())
    for count in counts:
        label, value = count.label, count.value
        heading, _, name = label.lower().partition(": ")
        if total := re.match(r"(Trial|Paper)s (?!that only)(?:matching)? ?(.*)", label):
            tallies.append(Tally(label, value, total[1].lower(), _traits(total[2]), total=value))
            search = tallies[-1] if total[1] == "Trial" else search
        elif heading.startswith("enrolment, "):
            statistics += (
                [Statistic(label, value, _STATISTICS[name])] if name in _STATISTICS else []
            )
        elif name == "distinct values":
            noun = heading.split()[-1].removesuffix("y")
            statistics.append(Statistic(label, value, rf"\d (?:\w+ ){{0,2}}{noun}(?:s|es|ies)"))
        elif name == "trials with several":
            statistics.append(Statistic(label, value, "several|multiple|more than one"))
        elif "only mention" in label:
            statistics.append(Statistic(label, value, r"mentions?"))
        elif name and not name.endswith(", %"):
            tallies.append(
                Tally(label, value, "trial", search.filters, name, heading, search.value)
            )
    return tallies, statistics


def find_traits(text: str, tallies: list[Tally]) -> list[tuple[range, str]]:
    """The traits that the text names. The longest wording wins: "not yet recruiting"."""
    known = {*_WORDINGS, *(trait for tally in tallies for trait in tally.traits)}
    matches = [(m, trait) for trait in sorted(known) for m in _wording(trait).finditer(text)]
    found: list[tuple[range, str]] = []
    for match, trait in sorted(matches, key=lambda pair: -len(pair[0][0])):
        if all(match.end() <= span.start or span.stop <= match.start() for span, _ in found):
            found.append((range(*match.span()), trait))
    return found


def _traits(filters: str) -> frozenset[str]:
    traits = set()
    for part in filters.lower().split("; "):
        name, _, values = part.rpartition(": ")
        for value in re.split(r" or | and ", values):
            if name == "results":
                traits.add("results posted" if value == "posted" else "no results posted")
            elif name == "phase" and value[:1].isdecimal():
                traits.add(f"phase {value}")
            elif value not in ("", "no filters"):
                traits.add(value)
    return frozenset(traits)


@lru_cache(maxsize=2048)
def _wording(trait: str) -> re.Pattern[str]:
    words = re.findall(r"\w+", _LEGAL_FORM.sub("", trait)) or [re.escape(trait)]
    pattern = _WORDINGS.get(trait) or r"\W{1,3}".join(words)
    if bound := re.fullmatch(r"(from|up to) (\d+)[\d\-]*", trait):
        pattern = _BOUNDS[bound[1]].format(f"(?:{bound[2]}|{int(bound[2]):,})")
    return re.compile(rf"(?:\b|(?=n't))(?:{pattern})(?![\w/]|[.,]\d)", re.IGNORECASE)
