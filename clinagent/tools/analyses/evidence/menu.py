"""What could be chosen for the trials that code would not guess at."""

from collections.abc import Iterator

from clinagent.analysis.evidence import posted
from clinagent.analysis.evidence.gathering import Evidence, LeftOut
from clinagent.analysis.evidence.options import Option
from clinagent.analysis.evidence.request import letter
from clinagent.records.text import clip

MOST_OPTIONS = 8


def menus(evidence: Evidence) -> list[str]:
    """One for each trial that has options, the largest trial first."""
    open_ = [each for each in evidence.left_out if each.options]
    open_.sort(key=lambda each: (each.is_only_near, -(each.trial.enrollment or 0)))
    return ["\n".join(_menu(each)) for each in open_]


def arms_of(option: Option) -> str:
    sizes = option.sizes
    groups = ((key, group.title) for key, group in option.lettered.items() if group.title in sizes)
    return "; ".join(f"{key} {clip(title, 70)} (n={sizes[title]:,})" for key, title in groups)


def _menu(left_out: LeftOut) -> Iterator[str]:
    trial, arms, title = left_out.trial, "", ""
    yield f"{' '.join(filter(None, [trial.id, trial.acronym]))}: {left_out.reason}."
    for option in left_out.options[:MOST_OPTIONS]:
        if arms != (arms := arms_of(option)):
            yield f"  Arms: {arms or 'none analysed'}"
        if title == (title := f"{clip(option.title, 260)} [{clip(option.time_frame, 60)}]"):
            unit = option.outcome.unit if option.outcome else ""
            yield f"  {option.key}: the same: {option.row or unit}"
        else:
            yield f"  {option.key}: {title}{': ' * bool(option.row)}{option.row}"
        if left_out.reason == posted.SEVERAL and option.outcome:
            for index, each in enumerate(option.outcome.analyses[:MOST_OPTIONS]):
                about = f"{each.parameter} {each.estimate}, {' and '.join(each.groups)}"
                key = option.key + letter(index).lower()
                yield f"  {key}: {about}. {clip(each.description, 120)}"
    if more := len(left_out.options[MOST_OPTIONS:]):
        yield f"  and {more} more; add a time point or other words to narrow them"
