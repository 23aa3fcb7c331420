"""The last word on each claim in a clause: from its records, the tools' counts, or nowhere."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from clinagent.check.rules import talk
from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.clauses import Credited
from clinagent.check.rules.counts import Counts, counts_records
from clinagent.check.rules.evidence import Evidence
from clinagent.check.rules.figure import Figure, When
from clinagent.check.rules.hearing import Span, hear
from clinagent.check.rules.report import Ruling
from clinagent.check.rules.unread import unread
from clinagent.records.article import Article
from clinagent.records.text import clip


@dataclass(frozen=True)
class Setting:
    """What bears on a clause besides its records."""

    evidence: Evidence
    counts: Counts
    of_set: bool
    """It speaks of a search or of trials in bulk."""
    listed: Collection[int]
    """How many records the statement cites, and how many the whole text does."""
    excuse: str
    """Why it has no records, if it has none."""


def rule(credited: Credited, setting: Setting) -> list[Ruling]:
    clause = credited.clause
    claims: list[Figure | When] = [*clause.figures, *clause.dates]
    denials = {claim: span for claim in claims if (span := talk.denial_of(claim, clause.text))}
    own = [claim for claim in claims if not _is_in(claim.start, credited.borrowed)]
    labels = setting.counts.labels_in(clause.text) if setting.of_set else []
    own = [claim for claim in own if not _is_in(claim.start, labels)]
    counted = _counted(clause, [claim for claim in own if claim not in denials], setting)
    if counted and _is_of_a_review(credited):
        counted = {f: r for f, r in counted.items() if not r or r.verdict == "supported"}

    # The judges weigh a denied figure as if it were asserted, and never see a count of trials.
    hidden = [*denials.values(), *((figure.start, figure.end) for figure in counted)]
    heard = hear(replace(credited, clause=_without(clause, hidden)))
    rulings: list[Ruling | None] = []
    for claim in claims:
        judgement = heard.pop((claim.start, claim.end), None) or _covering(claim, heard)
        ruling = _ruling(claim.text, judgement, setting)
        if isinstance(claim, Figure) and claim in counted:
            rulings.append(_or_computed(counted[claim], claim, setting.evidence))
        elif claim in denials:
            rulings.append(_denied(claim, ruling, setting.evidence, len(denials) < len(claims)))
        elif claim not in own:
            rulings.append(ruling if ruling.verdict == "unsupported" else None)
        elif ruling.verdict != "unchecked" or not _is_filter(claim, clause, setting):
            rulings.append(_or_computed(ruling, claim, setting.evidence))
    for start, end in unread(clause):
        is_heard = any(first < end and start < last for first, last in heard)
        if not is_heard and not _is_in(start, [*credited.borrowed, *labels]):
            reason = f'"{clause.text[start:end]}" could not be read as a figure.'
            rulings.append(Ruling("unchecked", reason))
    rulings += [
        Ruling(said.verdict, said.reason, is_figure=False, words=clip(clause.text[start:end], 60))
        for (start, end), said in heard.items()
        if not _is_in(end - 1, credited.borrowed)
    ]
    return [ruling for ruling in rulings if ruling]


def _counted(
    clause: Clause, claims: list[Figure | When], setting: Setting
) -> dict[Figure, Ruling | None]:
    figures = [
        claim
        for claim in claims
        if isinstance(claim, Figure)
        and claim.role in ("value", "denominator")
        and (
            counts_records(claim, clause.text)
            or (setting.of_set and not _is_filter(claim, clause, setting))
        )
    ]
    return setting.counts.rule(clause, figures, setting.listed) if figures else {}


def _is_of_a_review(credited: Credited) -> bool:
    """Whether "17 studies" is for one paper to bear out, since that paper counts studies itself."""
    records = [record for study in credited.studies for record in study.records]
    if len(records) != 1 or not isinstance(paper := records[0], Article):
        return False
    passages = (Clause(passage.text) for passage in paper.abstract)
    return not talk.is_about_a_search(credited.clause.text) and any(
        counts_records(figure, passage.text) for passage in passages for figure in passage.figures
    )


def _without(clause: Clause, spans: list[Span]) -> Clause:
    text = clause.text
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return Clause(text, clause.context) if spans else clause


def _covering(claim: Figure | When, heard: dict[Span, Judgement]) -> Judgement | None:
    """A judgement on the figure together with its sign or unit, or on a title that holds it."""
    for (start, end), judgement in heard.items():
        reach = end - start if judgement.is_title else 1
        if 0 <= claim.start - start <= reach and 0 <= end - claim.end <= reach:
            return judgement
    return None


def _ruling(text: str, judgement: Judgement | None, setting: Setting) -> Ruling:
    if judgement:
        return Ruling(judgement.verdict, judgement.reason, words=text)
    return Ruling(
        "unchecked", setting.excuse or f'Nothing in the record could be tied to "{text}".'
    )


def _denied(
    claim: Figure | When, asserted: Ruling, evidence: Evidence, is_corrected: bool
) -> Ruling | None:
    """In "not 241 but 192", the figure that is put in its place carries the claim."""
    if asserted.verdict == "supported" and not is_corrected:
        return Ruling("unsupported", f'It denies "{claim.text}". {asserted.reason}')
    if asserted.verdict == "unsupported" or talk.was_asked(claim, evidence):
        return None
    return Ruling("unchecked", f'The denial of "{claim.text}" could not be confirmed.')


def _is_filter(claim: Figure | When, clause: Clause, setting: Setting) -> bool:
    return talk.restates_a_filter(claim, clause.text, setting.evidence, setting.of_set)


def _or_computed(ruling: Ruling | None, claim: Figure | When, evidence: Evidence) -> Ruling | None:
    if not ruling or ruling.verdict != "unchecked":
        return ruling
    printed = {number for output in evidence.computed for number in talk.numbers_in(output)}
    if isinstance(claim, When):
        is_computed = claim.first.year in printed
    else:
        shares = {100 * number for number in printed if number <= 1 and claim.unit == "%"}
        is_computed = any(map(replace(claim, value=abs(claim.value)).equals, printed | shares))
    if not is_computed:
        return ruling
    reason = f'"{claim.text}" was computed by code that the model wrote, and is in no record.'
    return Ruling("unchecked", reason, basis="computed")


def _is_in(position: int, spans: Collection[range]) -> bool:
    return any(position in span for span in spans)
