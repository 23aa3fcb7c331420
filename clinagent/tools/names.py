"""Which trial a name means."""

import re
from dataclasses import dataclass

from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.records.words import has_phrase, tokens
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import Registry

CANDIDATES = 100
OTHERS_SHOWN = 3


@dataclass(frozen=True)
class Naming:
    name: str
    chosen: Trial | None
    others: list[Trial]
    """Trials with the same name; or, when none was chosen, with its words in their titles."""

    def __str__(self) -> str:
        others = "; ".join(f"[{t.id}] {clip(t.full_title, 90)}" for t in self.others[:OTHERS_SHOWN])
        if self.chosen is None:
            hint = f" Titles with those words: {others}" if others else " Try PubMed, or its drug."
            return f"No trial is named {self.name!r}.{hint}"
        also = f" Tell the asker that the name also fits: {others}" if others else ""
        return f"{self.name!r} was taken to be [{self.chosen.id}].{also}"


def resolve(name: str, within: TrialQuery, registry: Registry) -> Naming:
    """The best known trial of that name: one with results, and then the largest."""
    name = re.sub(r"(?i)^the | (?:trial|study)$", "", name)
    query = within.without("nct_ids", "sort").model_copy(update={"title": name})
    candidates = registry.search(query, CANDIDATES).records
    fits = {trial.id: fit(name, trial) for trial in candidates}
    named = [trial for trial in candidates if fits[trial.id]]
    if not named:
        is_sole_title = len(candidates) == 1 and len(tokens(name)) > 1
        return Naming(name, candidates[0], []) if is_sole_title else Naming(name, None, candidates)
    named.sort(key=lambda t: (fits[t.id], t.has_results, t.enrollment or 0), reverse=True)
    return Naming(name, named[0], named[1:])


def fit(name: str, trial: Trial) -> int:
    """2 if the name is the trial's own, 1 if its titles use it as a name, and 0 if not."""
    words = tokens(name)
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
