"""The figures of a run. None stands for a figure that was not measured."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean, median
from typing import Any, get_args

from clinagent.evaluation import marking, plans
from clinagent.evaluation.results import Result
from clinagent.state.formats import Format

Figures = dict[str, Any]

_FORMAT = Format("This summary")


def summary(name: str, runs: Mapping[str, list[Result]], experts: Figures) -> Figures:
    """All that a run measured, as JSON. `experts` has each back end's phase 3, if it has one."""
    backends = {backend: _backend(each, experts.get(backend)) for backend, each in runs.items()}
    return _FORMAT.stamp({"set": name, "backends": backends})


def _backend(results: list[Result], phase3: Figures | None) -> Figures:
    phase1, phase2 = _phase1(results), _phase2(results)
    rated = phase3["score"] if phase3 else None
    phases: list[Any] = [phase1["goal_achievement"], phase2["react_quality"], rated]
    kinds = dict.fromkeys(result.question.kind for result in results)
    return {
        "phase1": phase1,
        "phase2": phase2,
        "phase3": phase3,
        "overall": None if None in phases else fmean(phases),
        "claims": _claims(results),
        "cost": _cost(results),
        "kinds": {k: _phase1([r for r in results if r.question.kind == k]) for k in kinds},
        "questions": [_question(result) for result in results],
    }


def _phase1(results: list[Result]) -> Figures:
    verdicts = Counter(result.mark.verdict for result in results)
    labelled = [result for result in results if result.question.expect]
    return {
        "questions": len(results),
        "goal_achievement": _mean(result.mark.relevant for result in results),
        "correctness": _mean(result.mark.verdict == "right" for result in labelled),
        **{name: verdicts[name] for name in get_args(marking.Verdict)},
        "fell_back": sum(marking.FELL_BACK in result.mark.faults for result in results),
        "asked_again": sum(result.attempt > 1 for result in results),
    }


def _phase2(results: list[Result]) -> Figures:
    traces = [result.actions for result in results if result.actions]
    quality = _mean(map(plans.plan_quality, traces))
    efficiency = _mean(map(plans.efficiency, traces))
    calls = [action for trace in traces for action in trace]
    return {
        "questions": len(traces),
        "plan_quality": quality,
        "tool_use_efficiency": efficiency,
        "react_quality": _mean(each for each in (quality, efficiency) if each is not None),
        "calls": len(calls),
        "failed_calls": sum(not action.step.ok for action in calls),
        "redundant_calls": sum(action.is_redundant for action in calls),
        "first_attempt": _mean(action.worked_at_once for action in calls),
    }


def _claims(results: list[Result]) -> Figures | None:
    """Only a model's prose is checked."""
    answers = [answer for result in results for answer in result.answers if answer.model]
    if not answers:
        return None
    return {
        "unsupported_at_first": sum(answer.checked.unsupported_at_first for answer in answers),
        "repaired": sum(len(answer.repaired) for answer in answers),
        "removed": sum(len(answer.removed) for answer in answers),
        "marked_unchecked": sum(answer.checked.marked for answer in answers),
        "figures_matched": sum(a.checked.matched + a.checked.counted for a in answers),
    }


def _cost(results: list[Result]) -> Figures:
    used = [answer.usage for result in results for answer in result.answers]
    return {
        "model_calls": sum(usage.model_calls for usage in used),
        "median_model_calls": median(usage.model_calls for usage in used),
        "input_tokens": sum(usage.input_tokens for usage in used),
        "output_tokens": sum(usage.output_tokens for usage in used),
        "seconds": round(sum(usage.seconds for usage in used), 3),
        "median_seconds": median(usage.seconds for usage in used),
    }


def _question(result: Result) -> Figures:
    turns = [
        {
            "question": answer.question,
            "status": answer.status,
            "model": answer.model,
            "markdown": answer.markdown,
            "steps": [call.step.model_dump() | {"judged": call.label} for call in calls],
            **answer.model_dump(mode="json", include={"repaired", "removed", "usage"}),
        }
        for answer, calls in result.turns
    ]
    question = result.question
    return {"id": question.id, "kind": question.kind, **result.mark.model_dump(), "turns": turns}


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
