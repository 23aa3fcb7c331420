"""Proposing each trial's outcome, by the words that its title shares with those asked for."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from clinagent.analysis.evidence import options
from clinagent.analysis.evidence.options import Option
from clinagent.analysis.evidence.request import DEATHS, SERIOUS
from clinagent.analysis.evidence.wording import Wording, wording
from clinagent.records.results import names_a_composite
from clinagent.records.trial import Trial
from clinagent.records.words import stems

MOST_NEAR = 6
# Three months is twelve weeks, near enough.
SAME_TIME = 0.1
# So many words define a composite, whatever else its title calls it.
DEFINITION = 3

_OF_HARMS = frozenset(["serious", "non", "nonserious", "adverse"])


@dataclass(frozen=True)
class Proposal:
    fitting: list[Option]
    """Those that are worded as what was asked for."""
    near: list[Option]
    """Others that someone who reads them may choose."""
    lack: str
    """Why the trial is left out, if none fits."""


@dataclass(frozen=True)
class Proposals:
    by_trial: dict[str, Proposal]
    is_exact: bool = True
    """False when no title has just the words asked for, and a name that holds them stands in."""


def names_a_harm(words: str) -> bool:
    return words in (DEATHS, SERIOUS) or "serious" in stems(words.replace("nonserious", "serious"))


def of_totals(trials: Sequence[Trial], key: str) -> Proposals:
    lack = "No table of adverse events is posted"
    return Proposals({trial.id: Proposal(options.by_key(trial, key), [], lack) for trial in trials})


def of_events(trials: Sequence[Trial], words: str) -> Proposals:
    """From one table for all, since a person may be in both the serious one and the other."""
    asked = wording(words)
    term = asked.core - _OF_HARMS if names_a_harm(words) else asked.core - {"adverse"}
    near = {t.id: [e for e in options.events(t) if term and term <= e.wording.core] for t in trials}
    same = {id_: [e for e in found if e.wording.core == term] for id_, found in near.items()}
    tables = Counter(event.is_serious for found in same.values() for event in found)
    is_serious = tables[True] > tables[False]
    if names_a_harm(words):
        is_serious = not asked.core & {"non", "nonserious"}
    lack = f"Not listed as a {'' if is_serious else 'non-'}serious event, which is not zero"
    return Proposals(
        {
            id_: Proposal(
                [event for event in found if event.is_serious == is_serious],
                sorted(near[id_], key=lambda event: len(event.wording.core))[:MOST_NEAR],
                lack,
            )
            for id_, found in same.items()
        }
    )


def of_outcomes(trials: Sequence[Trial], words: str) -> Proposals:
    asked = wording(words)
    posted = {trial.id: list(options.outcomes(trial)) for trial in trials}
    if asked.core == {"primary"}:
        lack = "No primary outcome is posted"
        primary = {id_: [o for o in found if o.is_primary] for id_, found in posted.items()}
        return Proposals({id_: Proposal(found, [], lack) for id_, found in primary.items()})
    is_composite = "mace" in asked.core or names_a_composite(words) or words.count(",") > 1
    if "death" in asked.core and len(asked.core) > DEFINITION:
        asked = replace(asked, core=asked.core - {"mace"})
    wanted = asked.core | ({"cardiovascular"} if "mace" in asked.core else set())
    # Titles and rows repeat, so this is quicker than wording each pair of them.
    posted = {
        id_: [o for o in found if any(wanted & wording(part).words for part in (o.title, o.row))]
        for id_, found in posted.items()
    }
    fits, is_exact = _test(list(posted.values()), asked, is_composite)
    proposals = {}
    for id_, found in posted.items():
        fitting = [option for option in found if fits(option)]
        timely = [option for option in fitting if _is_timely(option, asked)]
        near = _nearest(found, asked, wanted)
        lack = "No posted outcome has these words"
        if fitting:
            lack = "Posted for another time point"
        elif near and asked.core <= near[0].wording.words:
            lack = "These words come only with others, as in a composite or a subgroup"
        proposals[id_] = Proposal(timely, fitting or near, lack)
    return Proposals(proposals, is_exact)


def preferred(found: Sequence[Option]) -> list[Option]:
    """Of options worded alike: the primary, one that stands alone, and the fullest population."""
    found = [option for option in found if option.is_primary] or found
    found = [option for option in found if "." not in option.key] or found
    if len({(option.row, option.time_frame, option.days) for option in found}) > 1:
        return list(found)
    most = max(sum(option.sizes.values()) for option in found)
    is_of_the_same_arms = len({tuple(option.sizes) for option in found}) == 1
    return [o for o in found if not is_of_the_same_arms or sum(o.sizes.values()) == most]


def _test(
    posted: Sequence[Sequence[Option]], asked: Wording, is_composite: bool
) -> tuple[Callable[[Option], bool], bool]:
    """What fits: the words asked for and no more, or else the name that they are part of."""
    if len(asked.core) >= DEFINITION and is_composite:
        asked_too = replace(asked, core=asked.core | {"mace"})
    else:
        asked_too = asked

    def beyond(option: Option) -> frozenset[str] | None:
        """None if it lacks a word, or joins what was asked for to other events."""
        if not asked.core or not asked.core <= option.wording.words:
            return None
        more = option.wording.beyond(asked_too)
        return None if more and not is_composite and names_a_composite(option.name) else more

    votes: Counter[frozenset[str]] = Counter()
    for found in posted:
        own = {more for option in found if (more := beyond(option)) is not None}
        votes.update(more for more in own if not any(other < more for other in own))
    is_exact = frozenset() in votes
    accepted = {frozenset[str]()}
    if asked.core == {"mace"}:
        # It is spelt out after its name.
        accepted |= _commonest(votes)
    elif not is_exact and asked.core != {"death"}:
        # Death from one cause never stands in for death from any.
        titles = {option.wording for found in posted for option in found}
        accepted |= {
            more
            for more in _commonest(votes)
            if any(title.abbreviates(asked.core | more) for title in titles)
        }
    alike = {o.wording.core for found in posted for o in found if beyond(o) in accepted}
    if asked.core == {"mace"}:
        alike |= {more for more in accepted if len(more) >= DEFINITION}
    return lambda option: option.wording.core in alike, is_exact or asked.core == {"mace"}


def _commonest(votes: Counter[frozenset[str]]) -> set[frozenset[str]]:
    """Nothing, if two wordings have an equal claim."""
    claims = {more: (count, -len(more)) for more, count in votes.items() if more}
    best = {more for more, claim in claims.items() if claim == max(claims.values())}
    return best if len(best) == 1 else set()


def _is_timely(option: Option, asked: Wording) -> bool:
    gaps = (
        abs(days - wanted) <= SAME_TIME * wanted for days in option.days for wanted in asked.days
    )
    return not asked.days or any(gaps)


def _nearest(found: Sequence[Option], asked: Wording, wanted: frozenset[str]) -> list[Option]:
    def distance(option: Option) -> tuple[bool, int, bool, int]:
        words = option.wording.words
        return not asked.core <= words, -len(wanted & words), not option.is_primary, len(words)

    return sorted(found, key=distance)[:MOST_NEAR]
