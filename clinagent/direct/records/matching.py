"""Finding the asker's own words in a record."""

import re
from functools import lru_cache

from clinagent.direct.grammar import names
from clinagent.direct.records import grammar
from clinagent.direct.records.passage import Passage
from clinagent.direct.records.reading import Ask
from clinagent.records.synonyms import with_synonyms
from clinagent.records.trial import Trial
from clinagent.records.words import mentions, stem, stems, tokens


def holds(text: str, phrase: str) -> bool:
    return mentions(_widened(text), phrase)


def beyond_treatments(trial: Trial, ask: Ask) -> list[str]:
    """The phrases without the trial's own drugs: "nausea on velatrexin" asks about nausea."""
    short = [name for name in trial.intervention_names if len(name.split()) < 4]
    known = stems(" ".join([*short, "placebo drug treatment"]))
    # Arms often carry a drug's code, and only the title has its name.
    known |= {word for word in stems(trial.title) if re.fullmatch(names.DRUG, word)}
    kept = (" ".join(w for w in tokens(p) if stem(w) not in known) for p in ask.phrases)
    # "Device vs sham" names the arms.
    arms = {"", "sham", *(item.kind.lower() for item in trial.interventions)}
    return [phrase for phrase in kept if phrase not in arms]


def unused(ask: Ask, passages: list[Passage], trials: list[Trial]) -> list[str]:
    """The asker's own words that were not matched, and do not just describe the trial."""
    texts = [grammar.OF_ANY_EVENT, "placebo drug treatment sham"]
    texts += ["all any cause"] * (ask.has("deaths") and not ask.says("cause of"))
    texts += [f"{passage.lead} {passage.used}" for passage in passages]
    for trial in trials:
        texts += [trial.title, *trial.conditions, *(arm.title for arm in trial.arms)]
        texts += [f"{i.name} {i.kind} {' '.join(i.other_names)}" for i in trial.interventions]
    seen = " ".join(texts)
    left = (" ".join(w for w in phrase.split() if not holds(seen, w)) for phrase in ask.phrases)
    return [phrase for phrase in left if phrase]


@lru_cache(maxsize=4096)
def _widened(text: str) -> str:
    """With synonyms, and with "NT proBNP" as one word too."""
    joined = re.findall(r"\b([A-Z]{1,3})[- ](\w+)", text)
    return " ".join([with_synonyms(text), *map("".join, joined)])
