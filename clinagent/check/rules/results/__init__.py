"""Judging what a sentence says about a trial's posted results.

A record becomes topics, one for each row of each table (`facts`), and a clause becomes statements
(`statements`). The topics are ranked by how well a statement's words fit them (`ledger`), unless it
copies a title (`quotes`), and its figures are tied to arms (`arms`, `binding`). Only the
best-fitting topics may bear out a figure (`hearing`, `trying`, `values`, `figures`) or a claim in
words (`findings`). A row copied whole is looked up instead (`listing`).
The word lists are in `vocabulary` and `cues`.
"""

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.numbers import plain_digits
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.figures import judge_figures
from clinagent.check.rules.results.findings import judge_findings
from clinagent.check.rules.results.hearing import Hearing
from clinagent.check.rules.results.ledger import ledger_of
from clinagent.check.rules.results.listing import judge_listing
from clinagent.check.rules.results.statements import statements_in
from clinagent.records.trial import Trial

# The work grows with the square of a clause's figures. Past this many, they are left unchecked.
MOST_FIGURES = 40
_CODE_NAME = "The record has a treatment of that name."


def judge(clause: Clause, trial: Trial) -> list[Judgement]:
    if not trial.has_results:
        return _without_results(clause, trial)
    ledger = ledger_of(trial)
    if listed := judge_listing(clause, ledger):
        return [listed]
    if len(clause.figures) > MOST_FIGURES:
        return []
    judgements: list[Judgement] = []
    for statement in statements_in(clause, ledger):
        hearing = Hearing(statement, ledger)
        findings = list(judge_findings(hearing))
        judgements += [*judge_figures(hearing), *findings]
        if not findings and not (hearing.chosen and hearing.chosen.held):
            reason = "No posted result could be tied to this effect."
            spans = _effects(statement.text, statement.start, statement.end)
            judgements += [Judgement(*span, "unchecked", reason) for span in spans]
    for name in ledger.code_names.finditer(clause.text) if judgements else ():
        judgements.append(Judgement(*name.span(), "supported", _CODE_NAME, is_title=True))
    return judgements


def names_in(clause: Clause, trial: Trial) -> list[range]:
    """Where the clause copies the title of an outcome or an arm, which is no claim of its own."""
    if not trial.has_results:
        return []
    ledger, text = ledger_of(trial), plain_digits(clause.text)
    if judge_listing(clause, ledger):
        return [range(len(text))]
    names = (ledger.arm_titles, ledger.code_names)
    arms = (range(*match.span()) for pattern in names for match in pattern.finditer(text))
    return [*(range(quote.start, quote.end) for quote in ledger.titles.quoted_in(text)), *arms]


def _effects(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The words that report an effect."""
    if cues.UNASSERTED.search(text, start, end):
        return []
    return [
        match.span()
        for cue in (cues.REPORTED_EFFECT, cues.COMPARED)
        for match in cue.finditer(text, start, end)
        if not (cue is cues.REPORTED_EFFECT and cues.ATTRIBUTIVE.search(text[: match.start()]))
        and not cues.OF_THE_RECORD.search(text[: match.end()])
    ]


def _without_results(clause: Clause, trial: Trial) -> list[Judgement]:
    if cues.UNASSERTED.search(clause.text):
        return []
    spans = [(f.start, f.end) for f in clause.figures if f.role in ("ratio", "p")]
    spans += _effects(clause.text, 0, len(clause.text))
    reason = f"{trial.id} has no posted results, so its record shows no effect."
    return [Judgement(start, end, "unsupported", reason) for start, end in spans]
