"""Scoring a reader for the check, on true and false sentences about the fictional sample."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from clinagent import markup, sample
from clinagent.agent.reading import ReadingModel
from clinagent.answer import Data, Verdict
from clinagent.check.checker import check
from clinagent.check.reader import Reader, ReaderError
from clinagent.check.shelf import Shelf
from clinagent.errors import ClinAgentError
from clinagent.evaluation.scores import Figures
from clinagent.records import ids
from clinagent.settings import ModelChoice, Settings

NAME = "claims"
ORIGIN = "The sentences are model-written and model-labelled, about the fictional sample."
# About as many as an answer has.
AT_A_TIME = 10

_FILE = Path(__file__).parent / "sets" / f"{NAME}.jsonl"


class Claim(Data):
    is_true: bool
    text: str
    header: str = ""
    """The headings above it, if it is a table's row."""
    language: str = "en"

    @property
    def markdown(self) -> str:
        rule = "|" + "---|" * (self.header.count("|") - 1)
        return f"{self.header}\n{rule}\n{self.text}" if self.header else self.text


class Judged(Claim):
    verdict: Verdict
    reason: str
    was_judged: bool
    """False if the reader's reply for its batch was faulty."""

    @property
    def is_right(self) -> bool:
        return self.verdict == ("supported" if self.is_true else "unsupported")


_RATES: dict[str, tuple[str, bool, Verdict]] = {
    "false_unsupported": ("False, and caught", False, "unsupported"),
    "false_supported": ("False, but passed", False, "supported"),
    "true_supported": ("True, and passed", True, "supported"),
    "true_unsupported": ("True, but flagged", True, "unsupported"),
}
_GROUPS: dict[str, Callable[[Claim], bool]] = {
    "all": lambda _: True,
    "trials": lambda claim: not ids.find_pmids(claim.text),
    "papers": lambda claim: bool(ids.find_pmids(claim.text)),
    "other_languages": lambda claim: claim.language != "en",
}


def bundled() -> list[Claim]:
    return [Claim.model_validate_json(line) for line in _FILE.read_text("utf-8").splitlines()]


def judge(claims: Sequence[Claim], settings: Settings) -> Iterator[Judged]:
    """By the settings' reader, or else by rules. Raises an error if the reader is down."""
    reader = _reader_that_must_answer(choice) if (choice := settings.reader_choice) else None
    with tempfile.TemporaryDirectory(prefix="clinagent-eval-") as scratch:
        apart = settings.model_copy(update={"data_dir": Path(scratch), "sample": True})
        with closing(sample.sources(apart)) as sources:
            shelf = Shelf(sources)
            for start in range(0, len(claims), AT_A_TIME):
                yield from _judged(claims[start : start + AT_A_TIME], shelf, reader)


def summary(runs: dict[str, list[Judged]]) -> Figures:
    readers = {
        name: {group: _rates(list(filter(has, run))) for group, has in _GROUPS.items()}
        | {"missed": [each.model_dump() for each in run if not each.is_right]}
        for name, run in runs.items()
    }
    return {"set": NAME, "origin": ORIGIN, "readers": readers}


def sections(readers: Figures) -> dict[str, list[list[str]]]:
    """Rows of a label and a cell for each reader."""
    return {
        group.replace("_", " ").capitalize(): [
            [label, *(_cell(reader[group][rate]) for reader in readers.values())]
            for rate, (label, *_) in _RATES.items()
        ]
        for group in _GROUPS
    }


def _reader_that_must_answer(choice: ModelChoice) -> Reader:
    """The check carries on by rules when its reader is down, which would score nothing."""
    reader = ReadingModel(choice).reader()

    def ask(instructions: str, message: str) -> str:
        try:
            return reader(instructions, message)
        except ReaderError as error:
            raise ClinAgentError(str(error)) from None

    return ask


def _judged(claims: Sequence[Claim], shelf: Shelf, reader: Reader | None) -> Iterator[Judged]:
    report = check(markup.paragraphs(*(claim.markdown for claim in claims)), shelf, reader)
    found = {each.claim.unit.text: (each.verdict, each.reason) for each in report.sentences}
    for claim in claims:
        # Rules fill the gaps in a faulty reading, and the reader must get no credit for that.
        verdict, reason = ("unchecked", report.problem) if report.problem else found[claim.text]
        yield Judged(
            **claim.model_dump(), verdict=verdict, reason=reason, was_judged=not report.problem
        )


def _rates(run: Sequence[Judged]) -> Figures:
    rates = {}
    for name, (_, is_true, verdict) in _RATES.items():
        given = [each.verdict for each in run if each.is_true == is_true]
        count = given.count(verdict)
        rates[name] = {"count": count, "of": len(given), "share": count / len(given)}
    return rates


def _cell(rate: Figures) -> str:
    return f"{rate['count']} of {rate['of']} ({rate['share']:.0%})"
