"""Which trial a name means."""

import re
from dataclasses import dataclass

from clinagent.records.text import clip, first_few
from clinagent.records.trial import Trial
from clinagent.records.words import has_phrase, tokens
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import PAGE_SIZE, Registry
from clinagent.sources.standby import NotLocalError

CANDIDATES = 100
OTHERS_SHOWN = 3


@dataclass(frozen=True)
class Naming:
    name: str
    chosen: Trial | None
    others: list[Trial]
    """Trials with the same name; or, when none was chosen, with its words in their titles."""
    is_exact: bool = True
    """False when the name is only part of the chosen trial's, or is mentioned in its title."""
    filters: str = ""

    def __str__(self) -> str:
        titles = (f"[{trial.id}] {clip(trial.full_title, 90)}" for trial in self.others)
        others = first_few(titles, OTHERS_SHOWN, "; ")
        if self.chosen is None:
            among = f" among those with {self.filters}" if self.filters else ""
            hint = f"Titles like it: {others}" if others else "Try PubMed, or its drug."
            return f"No trial is named {self.name!r}{among}. {hint}"
        lines = [f"{self.name!r} was taken to be [{self.chosen.id}]."]
        if not self.is_exact:
            lines.append("That is not quite its name, so say which trial you read.")
        if others:
            lines.append(f"Tell the asker that the name also fits: {others}")
        return " ".join(lines)


def resolve(name: str, within: TrialQuery, registry: Registry) -> Naming:
    """The best known trial of that name: one with results, and then the largest."""
    name = re.sub(r"(?i)^the | (?:trial|study)$", "", name)
    query = within.without("nct_ids", "sort", "title")
    candidates = _candidates(name, query, registry)
    fits = {trial.id: fit(name, trial) for trial in candidates}
    named = [trial for trial in candidates if fits[trial.id]]
    named.sort(key=lambda t: (fits[t.id], t.has_results, t.enrollment or 0), reverse=True)
    if named:
        return Naming(name, named[0], named[1:], is_exact=fits[named[0].id] == 2)
    titled = [t for t in candidates if has_phrase(f"{t.title} {t.official_title}", name)]
    if len(titled) == 1 and len(tokens(name)) > 1:
        return Naming(name, titled[0], [], is_exact=False)
    return Naming(name, None, candidates, filters=str(query))


def _candidates(name: str, within: TrialQuery, registry: Registry) -> list[Trial]:
    """In an outage, one spelling may fail and the next be found among the local records."""
    failure = None
    for title in _spellings(name):
        try:
            if trials := _titled(title, within, registry):
                return trials
        except NotLocalError as error:
            failure = error
    if failure:
        raise failure
    return []


def _titled(title: str, within: TrialQuery, registry: Registry) -> list[Trial]:
    """A name that is a common word may rank below many titles that merely use the word."""
    query = within.model_copy(update={"title": title})
    found = registry.search(query, CANDIDATES)
    if found.total > CANDIDATES and all(fit(title, trial) < 2 for trial in found.records):
        found = registry.search(query, PAGE_SIZE)
    return found.records


def _spellings(name: str) -> list[str]:
    """What to look for, in turn: the registry tells "KEYNOTE-006" from "KEYNOTE006"."""
    words = _words(name)
    if len(words) < 2 or not words[-1].isdecimal():
        return [name, "".join(words)] if len(words) == 2 else [name]
    series = " ".join(words[:-1])
    # The first of a series is often registered without its number.
    others = [f"{series} {words[-1]}", f"{series}{words[-1]}", series]
    return [name, *(other for other in others if tokens(other) != tokens(name))]


def _words(name: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", " ".join(tokens(name)))


def fit(name: str, trial: Trial) -> int:
    """2 if the name is the trial's own, 1 if its titles use it as a name, and 0 if not."""
    words = _words(name)
    if not words:
        return 0
    if "".join(words) == "".join(tokens(trial.acronym)):
        return 2
    titles = f"{trial.title}\n{trial.official_title}"
    spelt = r"[\W_]*".join(map(re.escape, words))
    noun = r"(?: (?:trial|study))?"
    # "… (EMPEROR-Preserved)", "The CAT-HF Study: …", "… - SERVE-HF", "(MK-3475-006/KEYNOTE-006)"
    set_apart = rf"(?:^|[(\[/:,;]|[-–] ) *(?:the )?({spelt}){noun} *(?:$|[)\]/:,;.]| [-–])"
    if any(_is_capitalised(m[1]) for m in re.finditer(set_apart, titles, re.I | re.M)):
        return 2
    within = re.finditer(rf"(?<!\w){spelt}(?!\w)", titles, re.IGNORECASE)
    is_shouting = trial.title.isupper() or trial.official_title.isupper()
    in_title = not is_shouting and any(_is_capitalised(match[0]) for match in within)
    return int(in_title or has_phrase(trial.acronym, name))


def _is_capitalised(written: str) -> bool:
    """Written as names are, and not as a word that opens a sentence."""
    return sum(letter.isupper() for letter in written) > len(written.split())
