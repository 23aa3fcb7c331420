"""Putting a clause to the judges of each record, and weighing what they say."""

import re
from collections.abc import Iterable, Iterator

from clinagent.check.rules import abstract, protocol, results
from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.clauses import Credited
from clinagent.check.rules.studies import Study
from clinagent.records.trial import Trial

Span = tuple[int, int]

_STRENGTH = {"supported": 2, "unsupported": 1, "unchecked": 0}
_POOLED = re.compile(
    r"\b(?:together|combined|pooled|in total|a total of|between them|across|on average)\b", re.I
)


def hear(credited: Credited) -> dict[Span, Judgement]:
    """One judgement for each claim that any judge spoke to."""
    clause = credited.clause
    heard = [_strongest(_judgements(clause, study)) for study in credited.studies]
    if len(heard) == 1:
        return heard[0]
    return {
        span: _weighed(span, [of_study.get(span) for of_study in heard], credited)
        for of_study in heard
        for span in of_study
    }


def _judgements(clause: Clause, study: Study) -> Iterator[Judgement]:
    papers = [record for record in study.records if not isinstance(record, Trial)]
    published = [judgement for paper in papers for judgement in abstract.judge(clause, paper)]
    is_published = any(judgement.verdict == "supported" for judgement in published)
    for trial in (record for record in study.records if isinstance(record, Trial)):
        # A paper that bears the clause out answers for what the registry is silent on.
        posted = results.judge(clause, trial)
        for judgement in posted:
            if not is_published or (trial.has_results and judgement.verdict != "unchecked"):
                yield judgement
        # A figure that a fitting result holds is no wrong enrolment or dose.
        doubted = [j for j in posted if j.verdict == "unchecked"]
        names = results.names_in(clause, trial) + [
            range(f.start, f.end)
            for f in clause.figures
            if any(j.start == f.start for j in doubted)
        ]
        for judgement in protocol.judge(clause, trial):
            if judgement.verdict == "supported" or not any(judgement.start in n for n in names):
                yield judgement
    yield from published


def _strongest(judgements: Iterable[Judgement]) -> dict[Span, Judgement]:
    best: dict[Span, Judgement] = {}
    for judgement in sorted(judgements, key=lambda j: -_STRENGTH[j.verdict]):
        best.setdefault((judgement.start, judgement.end), judgement)
    return best


def _weighed(span: Span, by_study: list[Judgement | None], credited: Credited) -> Judgement:
    """Several studies' judgements on one claim, as one."""
    text = credited.clause.text
    said = {
        study.id: judgement
        for study, judgement in zip(credited.studies, by_study, strict=True)
        if judgement
    }
    backing = [j for j in said.values() if j.verdict == "supported"]
    against = {id_: j for id_, j in said.items() if j.verdict == "unsupported"}
    if backing and (len(backing) == len(by_study) or not credited.needs_all):
        return backing[0]
    is_pooled = _POOLED.search(text) and text[span[0]].isdecimal()
    # In "A (n=540) and B (n=240) are both recruiting", each bracket is about one of them.
    is_aside = backing and text.count("(", 0, span[0]) > text.count(")", 0, span[0])
    if (
        against
        and not is_pooled
        and not is_aside
        and (credited.needs_all or len(against) == len(by_study))
    ):
        reasons = [
            j.reason if id_ in j.reason else f"{id_}: {j.reason}" for id_, j in against.items()
        ]
        return Judgement(*span, "unsupported", " ".join(reasons[:3]))
    reason = (
        f'"{text[slice(*span)]}" could not be confirmed for each of the records that it may mean.'
    )
    return Judgement(*span, "unchecked", reason)
