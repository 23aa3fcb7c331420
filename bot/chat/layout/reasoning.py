"""The reasoning behind an answer: its steps, and what the check changed."""

import json
from collections.abc import Sequence

from clinagent.answer import Answer, Finding, Step
from clinagent.styled.text import Line, Span, bold, clip

# For Slack's modal, which holds 100 blocks and 250 kB of JSON. A byte of text can take three.
MAX_STEPS = 90
ALL_ARGUMENTS_BYTES = 24_000
ARGUMENTS_BYTES = 6_000
ALL_NOTES_BYTES = 18_000
NOTE_BYTES = 1_000
MAX_FINDINGS = 10
FINDING_BYTES = 400


def groups(answer: Answer) -> list[list[Line]]:
    """The question, each step, and what was sent back or removed. A group may be empty."""
    steps = answer.steps[:MAX_STEPS]
    return [
        [Line([Span(clip(answer.question, NOTE_BYTES))], "quote")],
        *(_step(number, step, len(steps)) for number, step in enumerate(steps, start=1)),
        _findings("Sent back to the model, which changed it", answer.repaired),
        _findings("Removed by the check", answer.removed),
    ]


def summary(answer: Answer) -> str:
    facts = [answer.model or "No model", f"{answer.usage.seconds:.1f} s in all"]
    if len(answer.steps) > MAX_STEPS:
        facts.append(f"first {MAX_STEPS} of {len(answer.steps)} steps")
    return clip(" · ".join(facts), NOTE_BYTES)


def purpose_of(step: Step) -> str:
    return step.purpose.strip() or step.tool.replace("_", " ").capitalize()


def _step(number: int, step: Step, among: int) -> list[Line]:
    note_bytes = min(NOTE_BYTES, ALL_NOTES_BYTES // (2 * among))
    arguments_bytes = min(ARGUMENTS_BYTES, ALL_ARGUMENTS_BYTES // among)
    tool = clip(step.tool, 60)
    heading = [
        bold(f"{number}. {clip(purpose_of(step), note_bytes)}\n"),
        Span(tool, frozenset({"code"})),
        Span(f" · {step.seconds:.1f} s"),
    ]
    outcome = [bold("Result: " if step.ok else "Failed: "), Span(clip(step.result, note_bytes))]
    arguments = Span(clip(_arguments(step), arguments_bytes))
    return [Line(heading), Line([arguments], "code"), Line(outcome)]


def _findings(heading: str, findings: Sequence[Finding]) -> list[Line]:
    """Struck through and never linked, since these hold wrong figures and invented ids."""
    lines = []
    for finding in findings[:MAX_FINDINGS]:
        sentence = Span(clip(finding.sentence, FINDING_BYTES), frozenset({"strike"}))
        reason = Span(f"\n{clip(finding.reason, FINDING_BYTES)}")
        lines.append(Line([bold(f"{heading}: "), sentence, reason]))
    if len(findings) > MAX_FINDINGS:
        lines.append(Line([bold(f"{heading}: {len(findings) - MAX_FINDINGS} more.")]))
    return lines


def _arguments(step: Step) -> str:
    lines = []
    for name, value in step.arguments.items():
        if name != "purpose":
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            lines.append(f"{name}:\n{text}" if "\n" in text else f"{name}: {text}")
    return "\n".join(lines)
