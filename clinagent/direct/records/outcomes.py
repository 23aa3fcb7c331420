"""Outcomes: as planned, or by arm with their analyses."""

from collections.abc import Sequence
from dataclasses import replace

from clinagent.direct.records.matching import beyond_treatments, holds
from clinagent.direct.records.passage import Passage, items_of, not_posted, say
from clinagent.direct.records.reading import Ask
from clinagent.direct.sentence import says
from clinagent.direct.wording import quoted
from clinagent.facts import figures
from clinagent.facts.analyses import analysis_line
from clinagent.facts.results import rows
from clinagent.markup import escape
from clinagent.records.results import Measure
from clinagent.records.text import clip, count_of, some
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label
from clinagent.records.words import stems, tokens

MOST_SHOWN = 3
MOST_ANALYSES = 4
MOST_ROWS = 8
_VAGUE = stems(
    "time change score level week month year loss gain drop fall rise decrease increase cause"
)


def answer(trial: Trial, ask: Ask) -> list[Passage]:
    kind = "SECONDARY" if ask.has("secondary") else "PRIMARY"
    wants_values = ask.has("results", "effect", "by arm", "deaths") or not ask.has("outcomes")
    posted = trial.outcomes
    if not posted:
        passages = [_planned(trial, kind), not_posted(trial, "outcome values")]
        return passages[::-1] if wants_values else passages
    if ask.has("primary") and ask.has("secondary"):
        primary = replace(ask, meanings=tuple(m for m in ask.meanings if m != "secondary"))
        secondary = replace(ask, meanings=tuple(m for m in ask.meanings if m != "primary"))
        return [*answer(trial, primary), *answer(trial, secondary)]
    if found := named(trial, ask):
        return found
    phrases = beyond_treatments(trial, ask)
    is_of_a_kind = ask.has("primary", "secondary")
    if phrases and not is_of_a_kind and not holds(trial.title, " ".join(phrases)):
        lead = say(trial, f"No posted outcome of {{}} mentions {quoted(phrases)}. It has these:")
        return [Passage(lead, [clip(outcome.title, 140) for outcome in posted], is_miss=True)]
    if not wants_values and (kind == "SECONDARY" or ask.has("planned")):
        return [_planned(trial, kind)]
    chosen = [outcome for outcome in posted if outcome.kind == kind]
    if not chosen:
        return [not_posted(trial, f"{kind.lower()} outcomes")]
    return _shown(trial, chosen, ask, MOST_SHOWN, f"{kind.lower()} outcome")


def named(trial: Trial, ask: Ask) -> list[Passage]:
    """The outcomes that the asker's words name, if any do."""
    posted = _of_the_kind(trial, ask)
    phrases = [*beyond_treatments(trial, ask), *["death"] * ask.has("deaths")]
    groups = [phrases]
    # "PFS and OS" are two outcomes, unless one outcome is of both.
    if phrases[1:] and ask.says(r"\band\b|,") and not any(_names(o, phrases) for o in posted):
        groups = [[phrase] for phrase in phrases]
    found = [best for group in groups if (best := _best(posted, group))]
    if len(found) == 1:
        most = 2 if _is_a_pair(*found[0][:2]) else 1
        return _shown(trial, found[0], ask, most, "matching outcome")
    firsts = {best[0].position: best[0] for best in found}
    return _shown(trial, list(firsts.values()), ask, MOST_SHOWN, "matching outcome")


def _of_the_kind(trial: Trial, ask: Ask) -> list[Measure]:
    kinds = [kind.upper() for kind in ("primary", "secondary") if ask.has(kind)]
    posted = trial.outcomes
    if (wants_mean := ask.has("average")) or ask.says("how many"):
        posted = tuple(o for o in posted if says(o.statistic, "mean|median") == wants_mean)
    return [outcome for outcome in posted if not kinds or outcome.kind in kinds]


def _is_a_pair(first: Measure, second: Measure | None = None) -> bool:
    """Whether the runner-up answers as well, and is not a composite or a subgroup of the best."""
    if second is None or second.is_composite:
        return False
    outranks = second.kind == "PRIMARY" and first.kind != "PRIMARY"
    return outranks or not stems(first.title) < stems(second.title)


def _names(outcome: Measure, phrases: list[str]) -> bool:
    return all(holds(outcome.title, phrase) for phrase in phrases)


def _is_telling(word: str) -> bool:
    return not word.isdecimal() and not stems(word) <= _VAGUE


def _described(outcome: Measure) -> str:
    labels = " ".join(dict.fromkeys(value.row for value in outcome.measurements))
    return f"{outcome.title} {labels} {outcome.time_frame} {outcome.unit}"


def _best(outcomes: Sequence[Measure], phrases: list[str]) -> list[Measure]:
    """Those with most of the words: a single event before a composite, then a primary first."""
    words = tokens(" ".join(phrases))
    telling = [word for word in words if _is_telling(word)]
    scores = {}
    for outcome in outcomes:
        whole = _described(outcome)
        # A time frame or a unit tells outcomes apart, but names none.
        name = " ".join([outcome.title, *{value.row for value in outcome.measurements}])
        if any(holds(name, word) for word in telling) and all(holds(whole, w) for w in telling):
            scores[outcome.position] = (
                sum(holds(whole, word) for word in words),
                sum(holds(outcome.title, word) for word in words),
            )
    top = max(scores.values(), default=None)
    best = [outcome for outcome in outcomes if top and scores.get(outcome.position) == top]
    wants_composite = "composite" in words
    return sorted(
        best,
        key=lambda o: (o.is_composite != wants_composite, o.kind != "PRIMARY", len(stems(o.title))),
    )


def _shown(trial: Trial, chosen: list[Measure], ask: Ask, most: int, noun: str) -> list[Passage]:
    passages = [_outcome(trial, outcome, ask) for outcome in chosen[:most]]
    if rest := chosen[most:]:
        titles = some((clip(outcome.title, 110) for outcome in rest), 500)
        more = count_of(len(rest), f"more {noun}")
        passages.append(Passage(escape(f"{more}, to ask for by name: {titles}")))
    return passages


def _outcome(trial: Trial, outcome: Measure, ask: Ask) -> Passage:
    when = outcome.time_frame and f"; time frame: {clip(outcome.time_frame, 160).rstrip('.')}"
    unit = figures.unit_tag(outcome)[1:-1]
    title = clip(outcome.title, 300).rstrip(".")
    lead = f"{label(outcome.kind)} outcome of {{}}: {title} ({unit}{when})."
    values = items_of(rows(trial, with_rows_asked(outcome, ask)))
    analyses = [analysis_line(a, outcome, in_full=False) for a in outcome.analyses]
    if len(values) > MOST_ROWS:
        values[MOST_ROWS:] = [f"… and {len(values) - MOST_ROWS} more rows; name one to see it."]
    if len(analyses) > MOST_ANALYSES:
        analyses[MOST_ANALYSES:] = [f"… and {len(analyses) - MOST_ANALYSES} more analyses."]
    if not analyses and ask.has("effect"):
        analyses = ["No statistical analysis is posted for this outcome."]
    # "Change" is part of "change in weight", but not of "did it change its primary outcome?"
    is_named = any(holds(outcome.title, word) for word in ask.words if _is_telling(word))
    vague = " ".join(_VAGUE) if is_named else ""
    is_of_a_part = (is_named or ask.has("deaths")) and not ask.says("primary|composite")
    note = "This is a composite: its figures are not those of any one part."
    return Passage(
        say(trial, lead),
        [*values, *analyses],
        note=note if outcome.is_composite and is_of_a_part else "",
        used=f"{_described(outcome)} {vague}",
    )


def with_rows_asked(measure: Measure, ask: Ask) -> Measure:
    """With the rows that the asker named first, so that they survive any cut."""
    phrases = [phrase for phrase in ask.phrases if not holds(measure.title, phrase)]
    words = tokens(" ".join(phrases))
    values = sorted(measure.measurements, key=lambda v: -sum(holds(v.row, w) for w in words))
    return replace(measure, measurements=tuple(values))


def _planned(trial: Trial, kind: str) -> Passage:
    items = [
        f"{outcome.title} (time frame: {clip(outcome.time_frame, 160) or 'not given'})"
        for outcome in trial.planned_outcomes
        if outcome.kind == kind
    ]
    return Passage(
        say(trial, f"{{}} lists {count_of(len(items), f'{kind.lower()} outcome')}."), items
    )
