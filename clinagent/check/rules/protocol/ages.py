"""Age limits."""

from collections.abc import Iterator

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.phrases import (
    PEOPLE,
    after,
    before,
    cue,
    cue_words,
    reports_findings,
    ruling,
)
from clinagent.check.rules.protocol.bounds import Side, is_in_range, keeps_out, side_of
from clinagent.check.rules.roles import OLDEST
from clinagent.records.trial import Trial, years
from clinagent.records.units import DAYS

_OF_PEOPLE = cue(
    rf"(?:\b(?:{PEOPLE}|those|anyone|nobody|be|ages?:?)|^) ?\(?(?:(?:who|are|were|is|must|be"
    r"|from|of|between|the|age|over|under|above|below|at least|up to|(?:old|young)er than) "
    r"|[<>≤≥] ?)*"
    r"(?:\d+ ?(?:\w+ )?(?:[-–]|to|and) ?)?$"
)
_OTHER_MEASURE = cue(
    r"\b(?:with|and|had|have)\b(?! (?:an? )?(?:upper|lower|max|min|age|no ))(?: an?)? "
    r"(?!under|over|up |at |less|younger|older|below)[a-z][\w\-]+ (?:of |at least "
    r"|[<>≤≥] ?)+$"
)
_ENDS_THERE = cue(
    r"\+|s?(?: ?[,.;)]| ?$| ?[-–] ?\d| (?:to|and|or|with|who|can|could|may|are|were|is|was|at)\b)"
)
_OBSERVED = cue(
    r"\b(?:mean|median|average[ds]?|ranged|(?:oldest|youngest)(?! eligible| age)|onset"
    r"|diagnos\w+ (?:at|before))\b[^;]{0,45}$"
)
_A_SHARE = cue(
    r"%|\b(?:among|most|half|third|quarter|majority|subgroup|group|cohort|of (?:the|whom|them))\b"
    r"|\d (?:\w+ )?were"
)
_STRICT = cue(r"(?:than|over|under|above|below|[<>])(?: the)?(?: age)?(?: of)? ?$")
_ENTRY = cue(r"eligib|exclu|\b(?:open to|must|had to|join|limit|minimum|maximum|criteri)")


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text = clause.text
    for figure in clause.figures:
        if not is_age(figure, text) or _OBSERVED.search(before(text, figure)):
            continue
        if not (side := side_of(figure, text)):
            continue
        if keeps_out(figure, text, clause.context) and not is_in_range(figure, text):
            side = "above" if side == "below" else "below"
        is_entry = bool(_ENTRY.search(text))
        if not is_entry and _A_SHARE.search(before(text, figure)):
            continue
        holds = _is_limit(figure, side, text, trial)
        # "In patients over 75, the hazard ratio was…" picks out a subgroup.
        if holds or is_entry or not (reports_findings(clause) or _A_SHARE.search(text)):
            read = f"{cue_words(text, _ENTRY)} least older younger"
            yield ruling(figure, holds, f"The ages eligible are: {trial.ages}.", read)


def is_age(figure: Figure, text: str) -> bool:
    if figure.role == "age":
        return not _OTHER_MEASURE.search(before(text, figure))
    if figure.unit not in ("", "year") or figure.value > OLDEST or figure.step != 1:
        return False
    lead = before(text, figure)
    is_bare = not figure.unit and not lead.strip("<>≤≥ ")
    return not is_bare and bool(_OF_PEOPLE.search(lead) and _ENDS_THERE.match(after(text, figure)))


def _is_limit(figure: Figure, side: Side, text: str, trial: Trial) -> bool | None:
    unit = figure.unit if figure.unit in DAYS else "year"
    one = DAYS[unit] / DAYS["year"]
    recorded = years(trial.minimum_age if side == "above" else trial.maximum_age)
    if recorded is not None:
        gap = recorded / one - figure.value
        # "Under 18" is "up to 17".
        step = 1 if side == "above" else -1
        is_next = _STRICT.search(before(text, figure)) and round(gap, 2) == step
        if abs(gap) < 0.05 or is_next:
            return True
    # A cohort or a country may have a limit of its own.
    is_elsewhere = any(figure.text in criterion.text for criterion in trial.criteria)
    return None if recorded is None or is_elsewhere else False
