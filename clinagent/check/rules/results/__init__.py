"""Judging what a sentence says about a trial's posted results.

The record's facts become topics (`topics`), and a clause becomes statements (`statements`). The
topics are ranked by how well a statement's words fit them (`index`), and its figures are tied to
arms (`arms`, `binding`). Only the best-fitting topics (`candidates`) may bear out or contradict a
figure (`matching`, `values`, `figures`) or a claim in words (`findings`). The word lists are in
`vocabulary` and `cues`.
"""

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.candidates import Candidates
from clinagent.check.rules.results.conflicts import is_firm
from clinagent.check.rules.results.figures import judge_figures
from clinagent.check.rules.results.findings import judge_findings
from clinagent.check.rules.results.index import index_of
from clinagent.check.rules.results.statements import statements_in
from clinagent.records.trial import Trial

# The work grows with the square of a clause's figures. Past this many, they are left unchecked.
MOST_FIGURES = 20
_CODE_NAME = "The record has a treatment of that name."


def judge(clause: Clause, trial: Trial) -> list[Judgement]:
    if not trial.has_results:
        return _without_results(clause, trial)
    index = index_of(trial)
    if len(clause.figures) > MOST_FIGURES:
        return []
    judgements: list[Judgement] = []
    for statement in statements_in(clause, index):
        candidates = Candidates(statement, index)
        judgements += judge_figures(candidates)
        may_conflict = is_firm(candidates) and not index.quoted_in(clause.text)
        judgements += (
            j for j in judge_findings(candidates) if may_conflict or j.verdict != "unsupported"
        )
    for name in index.code_names.finditer(clause.text) if judgements else ():
        judgements.append(Judgement(*name.span(), "supported", _CODE_NAME))
    return judgements


def names_in(clause: Clause, trial: Trial) -> list[range]:
    """Where the clause copies the title of an outcome or an arm, which is no claim of its own."""
    if not trial.has_results:
        return []
    index, text = index_of(trial), clause.text
    if index.quoted_in(text):
        return [range(len(text))]
    names = (index.arm_titles, index.code_names)
    return [range(*name.span()) for pattern in names for name in pattern.finditer(text)]


def _without_results(clause: Clause, trial: Trial) -> list[Judgement]:
    """A trial short of its primary completion has found nothing. Others may have a paper."""
    text = clause.text
    is_due = trial.primary_completion and trial.primary_completion.basis == "estimated"
    if not is_due or trial.status == "UNKNOWN" or cues.UNASSERTED.search(text):
        return []
    spans = [(f.start, f.end) for f in clause.figures if f.role in ("ratio", "p")]
    spans += [
        word.span()
        for cue in (cues.REPORTED_EFFECT, cues.COMPARED)
        for word in cue.finditer(text)
        if not cues.ATTRIBUTIVE.search(text[: word.start()])
        and not cues.OF_THE_RECORD.search(text[: word.end()])
    ]
    reason = f"{trial.id} is {trial.status_text.lower()}, and has no posted results."
    return [Judgement(start, end, "unsupported", reason) for start, end in spans]
