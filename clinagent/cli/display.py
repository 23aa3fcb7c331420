"""Answers, traces and progress in a terminal. No text from outside can style or steer it."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from clinagent import markup
from clinagent.answer import Answer, Finding, Progress, evidence
from clinagent.check.verdicts import in_brief


def say(text: str, style: str = "", *, stderr: bool = False) -> None:
    Console(stderr=stderr).print(_plain(text, style), soft_wrap=True)


def note(text: str) -> None:
    """Say something that is not part of the output."""
    say(text, "dim", stderr=True)


def show_answer(answer: Answer) -> None:
    """Formatted in a terminal, and as Markdown in a pipe or a file."""
    if sys.stdout.isatty():
        # Rich's Markdown is slow to import, and a pipe has no use for it.
        from clinagent.cli.prose import Prose

        Console().print(Prose(answer.markdown))
    else:
        print(answer.markdown, flush=True)


def show_json(answer: Answer) -> None:
    print(json.dumps(answer.model_dump(mode="json") | {"markdown": answer.markdown}, indent=2))


def show_trace(answer: Answer) -> None:
    say("\nReasoning", "bold")
    if not answer.steps:
        say("No tool was used.")
    for number, step in enumerate(answer.steps, 1):
        say(f"{number}. {step.purpose or step.tool}", "bold")
        say(f"   {step.tool}, {step.seconds:.1f} s", "dim")
        for name, value in step.arguments.items():
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            say(f"   {name}: {shown}".replace("\n", "\n     "), "dim")
        say(f"   → {step.result}" if step.ok else f"   Failed: {step.result}")
    for finding in answer.repaired:
        _show_finding("Sent back to the model, which changed it", finding, "yellow", finding.reason)
    for finding in answer.removed:
        _show_finding("Removed by the check", finding, "red", finding.reason)
    if (usage := answer.usage).model_calls:
        tokens = f"{usage.input_tokens:,} in, {usage.output_tokens:,} out"
        say(f"Model calls: {usage.model_calls}. Tokens: {tokens}. {usage.seconds:.1f} s.", "dim")
    if answer.findings:
        say("\nEvidence", "bold")
        was_read = answer.checked.was_read
        show_findings(answer.findings, was_read=was_read, fictional=answer.fictional)


def show_findings(
    findings: list[Finding],
    *,
    was_read: bool,
    fictional: bool,
    has_lines: Callable[[Finding], bool] = lambda _: True,
) -> None:
    colours = {"supported": "green", "unsupported": "red", "unchecked": "yellow"}
    for finding in findings:
        reason = evidence.reason(finding, was_read=was_read)
        _show_finding(finding.verdict.capitalize(), finding, colours[finding.verdict], reason)
        for line in evidence.quotations(finding, fictional=fictional) if has_lines(finding) else ():
            if line.record:
                say(f"   {line.record} {line.url}".rstrip(), "dim")
            say(f"   > {line.text}")
        say("")
    say(in_brief(findings), "bold")
    say(evidence.method(was_read=was_read), "dim")


def _show_finding(label: str, finding: Finding, style: str, reason: str) -> None:
    say(f"{label}: {' '.join(finding.sentence.split())}", style)
    if reason:
        say(f"   {' '.join(reason.split())}", "dim")


def show_how_to_continue(command: str, conversation: str, *, sample: bool) -> None:
    flags = ["--sample"] if sample else []
    line = shlex.join(["clinagent", command, *flags, "--conversation", conversation])
    note(f"\nTo follow up: {line}")


@contextmanager
def progress() -> Iterator[Callable[[Progress], None] | None]:
    """An `on_step` that shows the work on stderr and then clears it, if that is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    spinner = Spinner("dots", "Working")
    lines: dict[int, str] = {}

    def on_step(news: Progress) -> None:
        step = news.step
        mark = ("✓" if step.ok else "✗") if news.done else "…"
        line = " · ".join(filter(None, [step.purpose or step.tool, step.result]))
        lines[news.index] = f"  {mark} {' '.join(line.split())}"
        spinner.update(text=_plain("\n".join(["Working", *lines.values()]), "dim"))

    with Live(spinner, console=Console(stderr=True), transient=True, redirect_stdout=False):
        yield on_step


def _plain(text: str, style: str) -> Text:
    return Text(markup.printable(text), style)
