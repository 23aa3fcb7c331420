"""Who could take part, who did, and who left."""

from dataclasses import replace

from clinagent.direct.records.matching import beyond_treatments, holds
from clinagent.direct.records.outcomes import with_rows_asked
from clinagent.direct.records.passage import Passage, items_of, not_posted, say
from clinagent.direct.records.reading import Ask
from clinagent.direct.wording import quoted
from clinagent.facts import figures, results
from clinagent.facts.registration import who
from clinagent.records.criteria import Criterion
from clinagent.records.results import Measure, Measurement
from clinagent.records.text import clip, some
from clinagent.records.trial import Trial
from clinagent.records.words import stems

_VAGUE = stems("prior previous history level disease treatment therapy drug year old week month")
_BASELINE_WORDS = {
    "age": r"\b(?:aged?|old)\b",
    "sex": r"\b(?:sex|gender|wom[ae]n|m[ae]n|(?:fe)?males?)\b",
}


def eligibility(trial: Trial, ask: Ask) -> list[Passage]:
    if not trial.criteria:
        return [Passage(say(trial, f"{{}} lists no criteria beyond this: {who(trial)}."))]
    if found := named_criteria(trial, ask):
        return found
    passages = []
    if phrases := [phrase for phrase in ask.phrases if not phrase.isdecimal()]:
        lead = (
            f"No criterion of {{}} mentions {quoted(phrases)}, though one may put it another way."
        )
        passages.append(Passage(say(trial, lead), is_miss=True))
    sides = [side for side in ("inclusion", "exclusion") if ask.has(side)]
    if not sides:
        passages.append(Passage(say(trial, f"{{}} is open to: {who(trial)}.")))
    for side in [*(sides or ["inclusion", "exclusion"]), "unsorted"]:
        items = [_criterion(item) for item in trial.criteria if item.kind == side]
        if items and side == "unsorted":
            lead = "Criteria of {} that are not marked as inclusion or exclusion:"
            passages.append(Passage(say(trial, lead), items))
        elif items:
            passages.append(Passage(say(trial, f"The {side} criteria of {{}}:"), items))
        elif side in sides:
            passages.append(Passage(say(trial, f"{{}} marks no criteria as {side}.")))
    return passages


def named_criteria(trial: Trial, ask: Ask) -> list[Passage]:
    """The criteria that have the asker's phrases."""
    chosen: list[Criterion] = []
    for phrase in ask.phrases:
        words = [word for word in phrase.split() if not stems(word) <= _VAGUE]
        telling = [word for word in words if not word.isdecimal()]
        found = [item for item in trial.criteria if telling and holds(item.text, " ".join(words))]
        chosen += [item for item in found if item not in chosen]
    if not chosen:
        return []
    chosen.sort(key=lambda item: -sum(holds(item.text, word) for word in ask.words))
    items = [f"{item.kind.capitalize()}: {_excerpt(item, ask)}" for item in chosen]
    note = "Other criteria apply too, and the trial's team decides who is eligible."
    used = " ".join([*(item.text for item in chosen), *_VAGUE])
    return [Passage(say(trial, "The criteria of {} say:"), items, note=note, used=used)]


def _criterion(item: Criterion) -> str:
    """With its heading, if that limits it to one part of the trial."""
    is_limited = stems(item.heading) & stems("part cohort arm group phase stage substudy control")
    return f"({clip(item.heading, 60)}) {item.text}" if is_limited else item.text


def _excerpt(item: Criterion, ask: Ask) -> str:
    """A long criterion's opening, and those of its sub-items that were asked about."""
    text = _criterion(item)
    if len(text) < 500:
        return text
    first, *rest = text.replace(". ", ". • ").split(" • ")
    wanted = [part for part in rest if any(holds(part, word) for word in ask.words)]
    return " … ".join([clip(first, 200), *wanted]) if wanted else text


def flow(trial: Trial, ask: Ask) -> Passage:
    rows = trial.flow
    if not rows:
        return not_posted(trial, "participant flow")
    has_periods = len({row.period for row in rows}) > 1
    steps = items_of(results.flow_row(trial, row) for row in rows)
    items = [f"{row.period}: " * has_periods + step for row, step in zip(rows, steps, strict=True)]
    note = "Periods hold the same people, so they cannot be added." if has_periods else ""
    used = " ".join(row.step for row in rows)
    return Passage(say(trial, "Participant flow in {}, in people:"), items, note=note, used=used)


def baseline(trial: Trial, ask: Ask) -> list[Passage]:
    measures = trial.baseline
    if not measures:
        return [not_posted(trial, "baseline characteristics")]
    if found := named_baseline(trial, ask):
        return found
    if phrases := beyond_treatments(trial, ask):
        lead = f"No baseline measure of {{}} mentions {quoted(phrases)}. It has these:"
        titles = dict.fromkeys(measure.title for measure in measures)
        return [Passage(say(trial, lead), list(titles), is_miss=True)]
    usual = named_baseline(trial, ask.about("age", "sex")) or [_measure(trial, measures[0], ask)]
    others = some((measure.title for measure in measures), 400)
    return [*usual, Passage("", note=f"Posted at baseline, to ask for by name: {others}")]


def named_baseline(trial: Trial, ask: Ask) -> list[Passage]:
    """One measure for each thing asked, and an average before its bands."""
    wants_bands = ask.has("share") and not ask.has("average")
    measures = sorted(
        trial.baseline, key=lambda m: (m.statistic in ("Mean", "Median")) == wants_bands
    )
    phrases = beyond_treatments(trial, ask)
    phrases += [word for word, said in _BASELINE_WORDS.items() if ask.says(said)]
    chosen: dict[int, Measure] = {}
    for phrase in (phrase for phrase in phrases if not phrase.isdecimal()):
        found = [m for m in measures if holds(m.title.replace("Gender", "Sex"), phrase)] or [
            m for m in measures if any(holds(value.row, phrase) for value in m.measurements)
        ]
        chosen |= {measure.position: measure for measure in found[:1]}
    return [_measure(trial, measure, ask) for measure in chosen.values()]


def _measure(trial: Trial, measure: Measure, ask: Ask) -> Passage:
    lead = f"At baseline in {{}}: {measure.title} ({figures.unit_tag(measure)[1:-1]})."
    if measure.unit.lower() == "participants":
        measure = replace(measure, measurements=tuple(map(_with_share, measure.measurements)))
    used = " ".join([measure.title, *(value.row for value in measure.measurements)])
    return Passage(
        say(trial, lead), items_of(results.rows(trial, with_rows_asked(measure, ask))), used=used
    )


def _with_share(count: Measurement) -> Measurement:
    if not count.value.isdecimal() or not count.analysed:
        return count
    return replace(count, value=f"{count.value} ({int(count.value) / count.analysed:.1%})")
