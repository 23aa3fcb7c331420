"""The figures side by side, as the terminal and the report both show them."""

from clinagent.evaluation.scores import Figures

NOT_MEASURED = "–"

_SCORE, _SHARE, _COUNT = "{:.2f}", "{:.1%}", "{:,}"
_SECTIONS = {
    "Phase 1: answers": [
        ("Questions", "phase1.questions", _COUNT),
        ("Goal achievement", "phase1.goal_achievement", _SCORE),
        ("Correctness", "phase1.correctness", _SHARE),
        ("Right", "phase1.right", _COUNT),
        ("Declined", "phase1.declined", _COUNT),
        ("Wrong", "phase1.wrong", _COUNT),
        ("Failed or fell back to rules", "phase1.failed", _COUNT),
        ("Asked again after failing", "phase1.asked_again", _COUNT),
    ],
    "Phase 2: tool use": [
        ("Plan quality", "phase2.plan_quality", _SCORE),
        ("Tool-use efficiency", "phase2.tool_use_efficiency", _SCORE),
        ("ReAct quality", "phase2.react_quality", _SCORE),
        ("Tool calls", "phase2.calls", _COUNT),
        ("Worked at the first attempt", "phase2.first_attempt", _SHARE),
        ("Redundant", "phase2.redundant_calls", _COUNT),
    ],
    "Phase 3: experts": [
        ("Expert assessment", "phase3.score", _SCORE),
        ("Raters", "phase3.raters", _COUNT),
        ("Answers rated", "phase3.answers", _COUNT),
        ("Agreement (Krippendorff's α)", "phase3.alpha", _SCORE),
        ("Identical ratings", "phase3.identical", _SHARE),
    ],
    "All three phases": [("Overall", "overall", _SCORE)],
    "Unsupported claims": [
        ("In first drafts", "claims.unsupported_at_first", _COUNT),
        ("Repaired by the model", "claims.repaired", _COUNT),
        ("Left after repair, so removed", "claims.removed", _COUNT),
        ("Posted, marked as unchecked", "claims.marked_unchecked", _COUNT),
    ],
    "Cost": [
        ("Model calls", "cost.model_calls", _COUNT),
        ("Median model calls a message", "cost.median_model_calls", "{:g}"),
        ("Tokens in", "cost.input_tokens", _COUNT),
        ("Tokens out", "cost.output_tokens", _COUNT),
        ("Seconds", "cost.seconds", "{:,.1f}"),
        ("Median seconds a message", "cost.median_seconds", _SCORE),
    ],
}


def sections(summary: Figures) -> dict[str, list[list[str]]]:
    """Rows of a label and a cell for each back end. What none of them measured is left out."""
    shown: dict[str, list[list[str]]] = {}
    for title, rows in _SECTIONS.items():
        for label, path, form in rows:
            values = [figure(backend, path) for backend in summary["backends"].values()]
            if any(value is not None for value in values):
                cells = [NOT_MEASURED if value is None else form.format(value) for value in values]
                shown.setdefault(title, []).append([label, *cells])
    return shown


def figure(backend: Figures, path: str) -> float | None:
    group, _, name = path.rpartition(".")
    return ((backend[group] or {}) if group else backend).get(name)
