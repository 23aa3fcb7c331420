"""`clinagent eval`: the three-phase evaluation, for one back end or several side by side."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clinagent.cli.options import SampleOption
from clinagent.errors import ClinAgentError

if TYPE_CHECKING:
    from clinagent.evaluation.questions import Question
    from clinagent.evaluation.results import Result
    from clinagent.evaluation.scores import Figures
    from clinagent.evaluation.sheets import Ratings
    from clinagent.settings import Settings


class Only(StrEnum):
    NEEDS_MODEL = "needs-model"
    NO_MODEL = "no-model"


def evaluate(
    file: Annotated[
        str, typer.Argument(help="Questions as JSON Lines, or a bundled set: sample or landmarks.")
    ],
    models: Annotated[
        list[str] | None,
        typer.Option("--model", "-m", help="As CLINAGENT_MODEL, or none for rules. Repeatable."),
    ] = None,
    only: Annotated[Only | None, typer.Option(help="Ask only these questions.")] = None,
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", file_okay=False, help="Keep results here, and resume from it."),
    ] = Path("evaluation"),
    ratings: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A rater's filled sheet. Repeatable.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    sample: SampleOption = False,
) -> None:
    """Score the answers to a set of questions. Run it again to resume."""
    from clinagent.cli import screen
    from clinagent.evaluation import experts, questions, report, scores, sheets

    wanted = [only is Only.NEEDS_MODEL] if only else [True, False]
    asked = [question for question in questions.read(file) if question.needs_model in wanted]
    if not asked:
        raise ClinAgentError(f"{file} holds no {only} questions.")
    backends = _backends(models, sample=sample or file == questions.SAMPLE)
    filled = {path.resolve(): sheets.read(path) for path in ratings or []}
    if filled and not out.is_dir():
        raise ClinAgentError(f"There is no run in {out} to rate. Name its folder with --out.")
    try:
        runs = {name: _run(asked, settings, out) for name, settings in backends.items()}
        results = [result for run in runs.values() for result in run]
        _match_items(filled, set(map(sheets.item_of, results)))
        rated = {name: experts.assessment(run, [*filled.values()]) for name, run in runs.items()}
        summary = scores.summary(Path(file).name, runs, rated)
        (out / "report.html").write_text(report.html(summary), "utf-8", errors="replace")
        blank = sheets.write(results, out)
        (out / "summary.json").write_text(json.dumps(summary, indent=2))
    except OSError as error:
        raise ClinAgentError(f"Cannot use {error.filename or out}: {error.strerror}.") from None
    except KeyboardInterrupt:
        screen.note(f"Stopped. The answers so far are in {out}. The same command resumes.")
        raise typer.Exit(130) from None
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        _show(summary)
    screen.note(f"Report: {out / 'report.html'}")
    if blank and not filled:
        screen.note(f"For phase 3 and an overall score, have experts fill in {blank}.")


def _backends(models: list[str] | None, *, sample: bool) -> "dict[str, Settings]":
    """All of them at once, so that a missing key is found before any question is paid for."""
    from clinagent.evaluation.results import NO_MODEL, backend_of
    from clinagent.settings import Settings

    shared = {"sample": True} if sample else {}
    if not models:
        settings = Settings.load(**shared)
        return {backend_of(settings): settings}
    backends = {}
    for model in models:
        try:
            settings = Settings.load(model=model, **shared)
        except ClinAgentError as error:
            raise ClinAgentError(f"Cannot run --model {model}. {error}") from None
        if not settings.model_choice and model.lower() != NO_MODEL:
            raise ClinAgentError(
                f"Cannot run --model {model}. With CLINAGENT_OFFLINE, only a local model is used."
            )
        backends[backend_of(settings)] = settings
    return backends


def _run(questions: "list[Question]", settings: "Settings", out: Path) -> "list[Result]":
    from clinagent.cli import screen
    from clinagent.evaluation.running import run

    results = []
    for result, is_kept in run(questions, settings, out):
        results.append(result)
        place = f"[{len(results)}/{len(questions)}] {result.backend} {result.question.id}"
        faults = f": {'; '.join(result.mark.faults)}" if result.mark.faults else ""
        screen.note(f"{place} {result.mark.verdict}{faults}{' (kept)' if is_kept else ''}")
    return results


def _match_items(filled: "dict[Path, Ratings]", known: set[str]) -> None:
    from clinagent.cli import screen

    for path, ratings in filled.items():
        items = {item for item, _ in ratings}
        if not items & known:
            raise ClinAgentError(
                f"{path} rates no answer of this run. Use the --out and --model that made it."
            )
        if strays := sorted(items - known):
            screen.note(f"{path}: not in this run, so left out: {', '.join(strays)}.")


def _show(summary: "Figures") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from clinagent.evaluation.table import sections

    table = Table("", box=box.SIMPLE_HEAD)
    for backend in summary["backends"]:
        table.add_column(Text(backend), justify="right", overflow="fold")
    for title, rows in sections(summary).items():
        table.add_row(title, style="bold")
        for label, *cells in rows:
            table.add_row(f"  {label}", *cells)
    Console().print(table)
