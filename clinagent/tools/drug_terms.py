"""The drug classes, brands and codes in a search, looked up before it is sent."""

from collections.abc import Sequence
from urllib.parse import quote_plus

from clinagent.records.names import classes, drugs
from clinagent.records.words import has_phrase
from clinagent.sources.expansions import Expansion
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import essie

# Servers commonly refuse a URL of over 8,000 characters, and the rest of a request needs room too.
LONGEST_TERMS = 5_000


def expanded(query: TrialQuery) -> TrialQuery:
    """With what its terms stand for today. Members' code names go in only if they fit."""
    terms = dict.fromkeys(term for group in query.drug_groups for term in group)
    each = (_expansion(term, query.class_members * (term == query.intervention)) for term in terms)
    found = list(filter(None, each))
    whole = query.model_copy(update={"expansions": found})
    if not is_too_long(whole):
        return whole
    shorter = [expansion.model_copy(update={"codes": []}) for expansion in found]
    return query.model_copy(update={"expansions": shorter})


def is_too_long(query: TrialQuery) -> bool:
    return len(quote_plus(essie.parameters(query).get("query.intr", ""))) > LONGEST_TERMS


def explained(query: TrialQuery) -> str:
    """For the model. The answer's own notice is added by `Research`."""
    if not query.expansions:
        return ""
    lines = [*dict.fromkeys(map(str, query.expansions)), "The reader is told that already."]
    if any(each.kind == "class" and not each.drugs for each in query.expansions):
        lines.append("Search again, with that class as `intervention` and its `class_members`.")
    return " ".join(lines)


def _expansion(term: str, from_model: Sequence[str]) -> Expansion | None:
    """None for a term that stands for itself alone."""
    if listed := classes.named(term):
        # Whoever asks for "CGRP" wants trials of the peptide too. "MRA" would find angiography.
        is_wider = not classes.registered_as(term) and len(term.removesuffix("s")) > 3
        return Expansion(
            term=term,
            kind="class",
            name=listed.name,
            words=[*listed.words, term] if is_wider else list(listed.words),
            members=list(listed.members),
            codes=drugs.codes_of(listed.members),
            from_model=[name for name in from_model if name.casefold() not in listed.members],
        )
    ingredients = drugs.meant_by(term)
    if from_model or (not ingredients and classes.looks_like_one(term)):
        return Expansion(term=term, kind="class", from_model=list(from_model))
    # Whoever asks for metoprolol succinate means that salt.
    is_itself = len(ingredients) == 1 and has_phrase(term, ingredients[0])
    if not ingredients or is_itself:
        return None
    return Expansion(term=term, kind="drug", members=list(ingredients))
