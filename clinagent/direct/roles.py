"""Whether some words are the name of a condition, a drug, a sponsor or a place.

Almost any word is in some record, so that shows nothing. Words are a name if they have the shape
of one, or if the trials that mention them list them as a name.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from clinagent.direct.grammar import names
from clinagent.direct.phrases import Phrase
from clinagent.direct.records.reading import is_grammar
from clinagent.direct.sentence import compiled, says
from clinagent.records.names import classes, drugs
from clinagent.records.synonyms import ABBREVIATIONS
from clinagent.records.trial import Trial
from clinagent.records.words import stem_phrase, tokens
from clinagent.sources import places
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import Registry

SAMPLE = 30
SUBJECTS = ("condition", "intervention")
_CERTAIN_CUES = ("sponsor", "collaborator", "near", "text", "outcome")
# "Oxygen (100%)" and "Aspirin 81 mg" are whole names.
_DETAIL = re.compile(r"\(.*?\)|\s\d[\d.,]* ?(?:mc?g|%).*")


@dataclass(frozen=True)
class Term:
    text: str
    role: str
    """A field of `TrialQuery`, or "" if the words are not known to be a name."""
    join: str = ""
    long_form: str = ""
    """An abbreviation written out, or the registry's own spelling."""


def terms_of(phrases: list[Phrase], registry: Registry) -> list[Term]:
    terms: list[Term] = []
    for phrase in phrases:
        is_after_place = terms and terms[-1].role in ("place", "near") and not phrase.cue
        if is_after_place and phrase.join == "comma" and places.is_region(str(phrase)):
            terms[-1] = replace(terms[-1], text=f"{terms[-1].text}, {phrase}")
            continue
        first, *rest = _read(phrase, registry)
        for term in (replace(first, join=phrase.join), *rest):
            # What a patient takes is no filter: a trial of that drug probably bars her.
            is_taken = phrase.is_of_a_patient and term.role == "intervention"
            terms.append(replace(term, role="") if is_taken else term)
    return terms


def abbreviated(word: str) -> Term | None:
    for role, table in ABBREVIATIONS.items():
        for short, long_form in table.items():
            if short.lower() == word.lower().removesuffix("'s"):
                return Term(short, role, long_form=long_form)
    return None


def _read(phrase: Phrase, registry: Registry) -> list[Term]:
    text, cue = str(phrase), phrase.cue
    short = abbreviated(text)
    if short and cue in ("sponsor", "collaborator") and short.role == "sponsor":
        return [replace(short, role=cue)]
    if len(text) == 1 or text.isdecimal() or compiled(names.INSTITUTION).fullmatch(text):
        return [Term(text, "")]
    if cue in _CERTAIN_CUES:
        is_real = cue != "sponsor" or registry.count(TrialQuery(sponsor=text))
        return [Term(text, cue if is_real else "")]
    if known := short or _by_shape(text):
        return [known]
    if cue == "at" and says(text, names.INSTITUTION):
        return [Term(text, "place")]
    if cue in ("in", "at") and not _is_disease(text) and places.find_city(text):
        return [Term(text, "place")]
    if cue in ("in", "for", "with") and _is_disease(text) and len(phrase.words) <= 2:
        return [Term(text, "condition")]
    for at, word in enumerate(phrase.words):
        # The records may spell an abbreviation out, so it cannot be looked for with the rest.
        known = abbreviated(word) or _by_shape(word)
        if known and (known.long_form or known.text.upper() in ("US", "USA", "UK")):
            before, after = phrase.words[:at], phrase.words[at + 1 :]
            return [*_beside(before, registry), known, *_beside(after, registry)]
    return list(_by_records(phrase, registry))


def _beside(words: list[str], registry: Registry) -> list[Term]:
    return _read(Phrase(words), registry) if words else []


def _by_shape(text: str) -> Term | None:
    if places.is_region(text) and (len(text) > 2 or text.isupper() or text.lower() == "uk"):
        return Term(text, "place")
    if country := names.NATIONALITIES.get(text.lower()):
        return Term(country, "place")
    if re.fullmatch(names.DRUG, text, re.IGNORECASE):
        return Term(text, "intervention")
    if re.fullmatch(names.DISEASE, text, re.IGNORECASE):
        return Term(text, "condition")
    return Term(text, "intervention") if classes.named(text) else None


def _is_disease(text: str) -> bool:
    return bool(re.fullmatch(names.DISEASE, text.split()[-1], re.IGNORECASE))


def _by_records(phrase: Phrase, registry: Registry) -> Iterator[Term]:
    """The words cut into the longest names that a sample of the trials with them bears out."""
    words = phrase.words
    plain = " ".join(word.removesuffix("'s") for word in words)
    found = registry.search(TrialQuery(text=plain), SAMPLE)
    while words:
        runs = (" ".join(words[:end]) for end in range(len(words), 0, -1))
        terms = (_listed(run, found.records, phrase.cue) or _by_shape(run) for run in runs)
        term = next(filter(None, terms), None)
        if term is None:
            is_whole = words == phrase.words
            role = _unlisted(phrase, found.records, found.total, registry) if is_whole else ""
            term = Term(str(phrase) if role else words[0], role)
        yield term
        words = words[1 if words[0].lower() in names.NATIONALITIES else len(term.text.split()) :]
        if classes.named(term.text):
            # Few records spell a class as it was asked for, so this sample says little of the rest.
            yield from _beside(words, registry)
            return


def _listed(text: str, sample: list[Trial], cue: str) -> Term | None:
    """The name, if enough of the sample lists it. "Comparator" and "mortality" never are one."""
    if is_grammar(text) or text.lower() in names.NATIONALITIES:
        return None
    votes = Counter({role: _votes(text, role, sample) for role in (*SUBJECTS, "sponsor")})
    role, count = votes.most_common(1)[0]
    if cue == "by" and votes["sponsor"]:
        return Term(text, "sponsor")
    if not count or (places.is_region(text) and len(text) > 2):
        return None
    # "Trials with MRI" and "trials with Bayer" do not say what part either plays.
    if cue == "with" and role != "condition" and not _is_a_drug(text, sample):
        return None
    if role == "sponsor":
        return Term(text, "place" if cue == "at" or places.is_large_city(text) else role)
    # A search for "headaches" or "alzheimers" should find the usual spelling too.
    listed = (name.lower() for trial in sample for name in _names(trial, role))
    same = Counter(name for name in listed if stem_phrase(name) == stem_phrase(text))
    usual = same.most_common(1)[0][0] if same else text.lower()
    is_plural = text.endswith("s") and usual.startswith(text[:3].lower())
    return Term(text, role, long_form=usual if is_plural and tokens(usual) != tokens(text) else "")


def _is_a_drug(text: str, sample: list[Trial]) -> bool:
    drugs = (item for trial in sample for item in trial.interventions if item.kind == "DRUG")
    return any(stem_phrase(text) in stem_phrase(name) for i in drugs for name in i.names)


def _votes(text: str, role: str, sample: list[Trial]) -> int:
    """How many trials list the words in that role; 0 if chance would explain it."""
    wanted = stem_phrase(text)
    listed = [[stem_phrase(_DETAIL.sub("", n)) for n in _names(t, role)] for t in sample]
    holding = sum(any(wanted in stem_phrase(n) for n in _names(t, role)) for t in sample)
    whole = sum(wanted in each for each in listed)
    is_often = holding * 4 >= len(sample)
    if role == "sponsor":
        # Unlike "Lilly", "biotech" is spread over many sponsors.
        holders = Counter(name for each in listed for name in set(each) if wanted in name)
        is_name = is_often and max(holders.values(), default=0) * 3 >= holding
    elif whole or not text.isalpha():
        is_name = is_often or whole > 1
    elif role == "condition":
        is_name = holding * 2 >= len(sample)
    else:
        # "Ablation" ends the names that it is in, and "usual" does not.
        ending = sum(any(name.endswith(wanted) for name in each) for each in listed)
        is_name = ending * 2 >= len(sample)
    return holding if is_name else 0


def _unlisted(phrase: Phrase, sample: list[Trial], total: int, registry: Registry) -> str:
    """The role of a town, or of a synonym that the registry knows and the records do not spell."""
    text = str(phrase)
    if is_grammar(text):
        return ""
    if places.is_large_city(text):
        return "place"
    if not sample and _is_disease(text):
        return "condition"
    if _is_a_treatment(text):
        return "intervention"
    if not sample:
        return ""
    spelt = (name for trial in sample for role in SUBJECTS for name in _names(trial, role))
    if any(stem_phrase(text) in stem_phrase(name) for name in spelt):
        return ""
    for role in [*SUBJECTS, *["place"] * (phrase.cue in ("in", "at"))]:
        listing = registry.count(TrialQuery.model_validate({role: text, "listed_only": True}))
        if listing * 2 >= total:
            return role
    return ""


def _is_a_treatment(text: str) -> bool:
    """A class, a brand or a code. A substance's own name may be a test's too: "potassium"."""
    if classes.looks_like_one(text):
        # Every other word must name the target: "TYK2 inhibitors", but not "best antibiotics".
        return all(not word[1:].islower() or word.endswith("ase") for word in text.split()[:-1])
    return drugs.meant_by(text) not in ((), (text.lower(),))


def _names(trial: Trial, role: str) -> Sequence[str]:
    if role == "intervention":
        return trial.intervention_names
    return trial.conditions if role == "condition" else (trial.sponsor, *trial.collaborators)
