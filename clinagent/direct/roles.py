"""Whether a name is a condition, a drug, a sponsor or a place.

The sentence's shape decides where it can. Otherwise one search for the name's words brings back
records, and the field in which they hold it tells what it is.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from clinagent.direct.grammar import names
from clinagent.direct.phrases import Phrase
from clinagent.direct.sentence import says
from clinagent.records.trial import Trial
from clinagent.records.words import stem, tokens
from clinagent.sources import places
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import Registry

SAMPLE = 30
LEAST_SHARE = 0.25
_CERTAIN_CUES = ("sponsor", "collaborator", "near", "text", "outcome")


@dataclass(frozen=True)
class Term:
    text: str
    role: str
    """A field of `TrialQuery`, or "" when the registry knows it as none of them."""
    join: str = ""
    long_form: str = ""
    """An abbreviation written out, or the registry's own spelling."""
    is_sure: bool = False
    """It is plainly a condition or a drug, and not just a word in the name of one."""


def terms_of(phrases: list[Phrase], registry: Registry) -> list[Term]:
    terms: list[Term] = []
    for phrase in phrases:
        is_after_place = terms and terms[-1].role in ("place", "near") and not phrase.cue
        if is_after_place and phrase.join == "comma" and places.is_region(str(phrase)):
            terms[-1] = replace(terms[-1], text=f"{terms[-1].text}, {phrase}")
            continue
        first, *rest = _read(phrase, registry)
        terms += [replace(first, join=phrase.join), *rest]
    return terms


def abbreviated(word: str) -> Term | None:
    for role, table in names.ABBREVIATIONS.items():
        for short, long_form in table.items():
            if short.lower() == word.lower().removesuffix("'s"):
                return Term(short, role, long_form=long_form, is_sure=True)
    return None


def _read(phrase: Phrase, registry: Registry) -> list[Term]:
    text, cue = str(phrase), phrase.cue
    short = abbreviated(text)
    if short and cue in ("sponsor", "collaborator") and short.role == "sponsor":
        return [replace(short, role=cue)]
    if cue in _CERTAIN_CUES:
        return [Term(text, cue)]
    if short or (short := _by_shape(text)):
        return [short]
    if len(text) == 1 or text.isdecimal():
        return [Term(text, "")]
    if cue == "at" and says(text, [names.INSTITUTION]):
        return [Term(text, "place")]
    if cue in ("in", "at") and not is_disease(text) and places.find_city(text):
        return [Term(text, "place")]
    if cue in ("in", "for") and is_disease(text) and len(phrase.words) <= 2:
        return [Term(text, "condition", is_sure=True)]
    for at, word in enumerate(phrase.words):
        # The records may spell an abbreviation out, so it cannot be looked for with the rest.
        if (known := abbreviated(word) or _by_shape(word)) and _stands_alone(known):
            before, after = phrase.words[:at], phrase.words[at + 1 :]
            return [*_beside(before, registry), known, *_beside(after, registry)]
    return list(_by_records(phrase, registry))


def _stands_alone(term: Term) -> bool:
    is_country = term.role == "place" and term.text.upper() in ("US", "USA", "UK")
    return bool(term.long_form) or is_country


def _beside(words: list[str], registry: Registry) -> list[Term]:
    return _read(Phrase(words), registry) if words else []


def _by_shape(text: str) -> Term | None:
    if places.is_region(text) and (len(text) > 2 or text.isupper() or text.lower() == "uk"):
        return Term(text, "place")
    if country := names.NATIONALITIES.get(text.lower()):
        return Term(country, "place")
    if re.fullmatch(names.DRUG, text, re.IGNORECASE):
        return Term(text, "intervention", is_sure=True)
    if re.fullmatch(names.DISEASE, text, re.IGNORECASE):
        return Term(text, "condition", is_sure=True)
    return None


def is_disease(text: str) -> bool:
    return bool(re.fullmatch(names.DISEASE, text.split()[-1], re.IGNORECASE))


def _by_records(phrase: Phrase, registry: Registry) -> Iterator[Term]:
    """The longest runs of words that records hold in one field."""
    words = phrase.words
    plain = " ".join(word.removesuffix("'s") for word in words)
    trials = registry.search(TrialQuery(text=plain), SAMPLE).records
    sample = [_fields(trial) for trial in trials]
    if not sample:
        yield from _unrecorded(phrase)
        return
    start = 0
    while start < len(words):
        for end in range(len(words), start, -1):
            text = " ".join(words[start:end])
            if role := _commonest(text, sample, phrase.cue):
                break
        else:
            is_titled = any(_stems(text) in _stems(trial.full_title) for trial in trials)
            role = "text" * is_titled if words[1:] else _by_counts(phrase, is_titled, registry)
        term = _as_registered(Term(text, role), trials)
        if country := names.NATIONALITIES.get(text.lower()):
            term = Term(country, "place")
        yield Term(text, "") if _is_stray(term, trials) else term
        start = end


def _is_stray(term: Term, trials: list[Trial]) -> bool:
    """Any word is in some name, as "early" is. Few of the trials that use it have it in one."""
    if term.is_sure or term.role not in ("condition", "intervention") or " " in term.text:
        return False
    word = _stems(term.text)
    held = [[_stems(name) for name in _names(trial)[term.role]] for trial in trials]
    holding = sum(any(word in name for name in each) for each in held)
    ending = sum(any(name.endswith(word) for name in each) for each in held)
    return term.text.isdecimal() or (0 < holding < len(trials) * LEAST_SHARE and ending < 2)


def _as_registered(term: Term, trials: list[Trial]) -> Term:
    """A search for "headaches" or "alzheimers" should find the usual spelling too."""
    held = (name for trial in trials for name in _names(trial).get(term.role, ()))
    same = Counter(name.lower() for name in held if _stems(name) == _stems(term.text))
    if not same or term.role == "sponsor":
        return term
    usual = same.most_common(1)[0][0]
    is_plural = term.text.endswith("s") and usual.startswith(term.text[:3].lower())
    is_inflected = is_plural and tokens(usual) != tokens(term.text)
    return replace(term, is_sure=True, long_form=usual if is_inflected else "")


def _unrecorded(phrase: Phrase) -> list[Term]:
    """No trial has all the words. Those with a known shape are set apart, to share the blame."""
    drugs = [word for word in phrase.words if re.fullmatch(names.DRUG, word, re.IGNORECASE)]
    rest = " ".join(word for word in phrase.words if word not in drugs)
    role = "condition" if rest and is_disease(rest) else ""
    return [
        *(Term(drug, "intervention", is_sure=True) for drug in drugs),
        *[Term(rest, role)] * bool(rest),
    ]


def _commonest(text: str, sample: list[dict[str, str]], cue: str) -> str:
    wanted = _stems(text)
    votes = Counter(role for fields in sample for role, held in fields.items() if wanted in held)
    if cue == "by" and votes["sponsor"]:
        return "sponsor"
    if (places.is_region(text) and len(text) > 2) or (cue == "at" and _leads(votes, "sponsor")):
        return "place"
    if _leads(votes, "sponsor") and places.is_large_city(text):
        return "place"
    return votes.most_common(1)[0][0] if votes.total() else ""


def _leads(votes: Counter[str], role: str) -> bool:
    return bool(votes[role]) and votes[role] == max(votes.values())


def _by_counts(phrase: Phrase, is_titled: bool, registry: Registry) -> str:
    """For a synonym that the registry knows and the records do not spell, or a small town."""
    text = str(phrase)
    is_place = phrase.cue in ("in", "at", "by") or (not phrase.cue and places.find_city(text))
    roles = ["condition", "intervention", *["place"] * bool(is_place)]
    # Any word at all is in some drug's description.
    counts = {
        role: registry.count(TrialQuery.model_validate({role: text, "listed_only": not is_titled}))
        for role in roles
    }
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ""


def _fields(trial: Trial) -> dict[str, str]:
    return {role: "|".join(map(_stems, texts)) for role, texts in _names(trial).items()}


def _names(trial: Trial) -> dict[str, Sequence[str]]:
    given = [name for item in trial.interventions for name in (item.name, *item.other_names)]
    return {
        "condition": trial.conditions,
        "intervention": given,
        "sponsor": (trial.sponsor, *trial.collaborators),
    }


def _stems(text: str) -> str:
    return f" {' '.join(stem(word) for word in tokens(text) if word != 's')} "
