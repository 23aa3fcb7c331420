"""`clinagent eval`: answers, or the check's reader, for one back end or several side by side."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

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
        str, typer.Argument(help="Questions as JSON Lines, or a set: sample, landmarks or claims.")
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
    """Score the answers to a set of questions. Run it again to resume.

    The set "claims" scores the check's reader instead, and --model then names the reader.
    """
    from clinagent.cli import display
    from clinagent.evaluation import claims, experts, questions, report, scores, sheets, table

    if file == claims.NAME:
        if only or ratings:
            raise typer.BadParameter("--only and --ratings are for questions, not for claims.")
        _score_readers(models, as_json=as_json)
        return
    wanted = [only is Only.NEEDS_MODEL] if only else [True, False]
    asked = [question for question in questions.read(file) if question.needs_model in wanted]
    if not asked:
        raise ClinAgentError(f"{file} holds no {only} questions.")
    backends = _backends(models, "model", sample=sample or file == questions.SAMPLE)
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
        display.note(f"Stopped. The answers so far are in {out}. The same command resumes.")
        raise typer.Exit(130) from None
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        _show(summary["backends"], table.sections(summary))
    display.note(f"Report: {out / 'report.html'}")
    if blank and not filled:
        display.note(f"For phase 3 and an overall score, have experts fill in {blank}.")


def _score_readers(models: list[str] | None, *, as_json: bool) -> None:
    from clinagent.cli import display
    from clinagent.evaluation import claims

    runs = {}
    for name, settings in _backends(models, "reader", sample=True).items():
        display.note(f"Reading with {name if settings.reader_choice else 'no model, by rules'}.")
        runs[name] = list(claims.judge(claims.bundled(), settings))
        for problem in {each.reason for each in runs[name] if not each.was_judged}:
            display.note(f"{problem} The sentences of that call count as unchecked.")
    summary = claims.summary(runs)
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        _show(summary["readers"], claims.sections(summary["readers"]))
        display.say(f"The rest were unchecked; --json lists every miss. {claims.ORIGIN}")


def _backends(
    models: list[str] | None, role: Literal["model", "reader"], *, sample: bool
) -> "dict[str, Settings]":
    """All of them at once, so that a missing key is found before any question is paid for."""
    from clinagent.evaluation.results import NO_MODEL
    from clinagent.settings import Settings

    shared = {"sample": True} if sample else {}
    backends = {}
    for model in models or [""]:
        try:
            settings = Settings.load(**shared, **({role: model} if model else {}))
        except ClinAgentError as error:
            raise ClinAgentError(
                f"Cannot run --model {model}. " * bool(model) + str(error)
            ) from None
        choice = settings.model_choice if role == "model" else settings.reader_choice
        if not choice and model.lower() not in ("", NO_MODEL):
            raise ClinAgentError(
                f"Cannot run --model {model}. With CLINAGENT_OFFLINE, only a local model is used."
            )
        backends[str(choice or NO_MODEL)] = settings
    return backends


def _run(questions: "list[Question]", settings: "Settings", out: Path) -> "list[Result]":
    from clinagent.cli import display
    from clinagent.evaluation.running import run

    results = []
    for result, is_kept in run(questions, settings, out):
        results.append(result)
        place = f"[{len(results)}/{len(questions)}] {result.backend} {result.question.id}"
        faults = f": {'; '.join(result.mark.faults)}" if result.mark.faults else ""
        display.note(f"{place} {result.mark.verdict}{faults}{' (kept)' if is_kept else ''}")
    return results


def _match_items(filled: "dict[Path, Ratings]", known: set[str]) -> None:
    from clinagent.cli import display

    for path, ratings in filled.items():
        items = {item for item, _ in ratings}
        if not items & known:
            raise ClinAgentError(
                f"{path} rates no answer of this run. Use the --out and --model that made it."
            )
        if strays := sorted(items - known):
            display.note(f"{path}: not in this run, so left out: {', '.join(strays)}.")


def _show(backends: "Figures", sections: dict[str, list[list[str]]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("", box=box.SIMPLE_HEAD)
    for backend in backends:
        table.add_column(Text(backend), justify="right", overflow="fold")
    for title, rows in sections.items():
        table.add_row(title, style="bold")
        for label, *cells in rows:
            table.add_row(f"  {label}", *cells)
    Console().print(table)
