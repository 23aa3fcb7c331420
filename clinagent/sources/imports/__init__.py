"""Internal: loading the registry's JSON and PubMed's XML from files into the library."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import orjson

from clinagent.errors import ClinAgentError
from clinagent.sources import Sources
from clinagent.sources.imports import files, forms
from clinagent.sources.imports.item import Fault, Item, NotRecords
from clinagent.sources.local.library import ImportedRecord, Kind, Outcome

BATCH = 250
BATCH_BYTES = 8_000_000


@dataclass
class Report:
    """What has been saved so far."""

    outcomes: Counter[tuple[Kind, Outcome]] = field(default_factory=Counter)
    bad: int = 0
    skipped: int = 0
    """Files in a folder or a zip that hold something else."""
    bytes_read: int = 0
    bytes_in_all: int = 0

    def count(self, kind: Kind) -> int:
        return sum(number for (each, _), number in self.outcomes.items() if each == kind)


def load(
    paths: Iterable[Path],
    sources: Sources,
    on_progress: Callable[[Report], None] | None = None,
    on_problem: Callable[[str], None] | None = None,
) -> Report:
    """Import files and folders. Each batch is saved whole, so it is safe to stop or repeat."""
    paths = list(paths)
    if absent := [str(path) for path in paths if not path.exists()]:
        raise ClinAgentError(f"There is no such file or folder: {', '.join(absent)}.")
    report = Report(bytes_in_all=sum(files.size_of(path) for path in paths))
    batch: list[ImportedRecord] = []
    size = 0

    def save() -> None:
        if batch:
            report.outcomes += sources.library.save(batch)
        batch.clear()
        if on_progress:
            on_progress(report)

    for record in _records(paths, report):
        if isinstance(record, str):
            report.bad += 1
            if on_problem:
                on_problem(record)
            continue
        batch.append(record)
        size += len(record.body)
        if len(batch) >= BATCH or size >= BATCH_BYTES:
            save()
            size = 0
    report.bytes_read = report.bytes_in_all
    save()
    return report


def _records(paths: list[Path], report: Report) -> Iterator[ImportedRecord | str]:
    """Each record, or what is wrong with it."""

    def advance(count: int) -> None:
        report.bytes_read += count

    for path in paths:
        for item in files.read(path, advance):
            if not isinstance(item.value, NotRecords):
                yield _record(item)
            elif item.place == str(path):
                yield f"{path}: holds neither the registry's JSON studies nor PubMed's XML articles"
            else:
                report.skipped += 1


def _record(item: Item) -> ImportedRecord | str:
    value = item.value
    if isinstance(value, Fault):
        return f"{item.place}: {value.cause}"
    try:
        if isinstance(value, Element):
            return ImportedRecord.of_article(value)
        if not isinstance(value, dict) or "protocolSection" not in value:
            return f"{item.place}: not a study, as it has no protocolSection"
        study = _without_nulls(value) if b":null" in orjson.dumps(value) else value
        forms.check(study)
        return ImportedRecord.of_study(study)
    except KeyError as error:
        cause = f"it has no {error.args[0]}"
    except ValueError as error:
        cause = str(error)[:200]
    except (TypeError, AttributeError, LookupError, ArithmeticError, RecursionError):
        cause = "a field does not have the form that its source gives it"
    name = re.search(r"'nctId': '(NCT\d{8})'", repr(value))
    return f"{item.place}{f' ({name[1]})' if name else ''}: {cause}"


def _without_nulls(value: Any) -> Any:
    """The registry leaves an empty field out, and tools that rewrite its JSON put null."""
    if isinstance(value, dict):
        return {name: _without_nulls(item) for name, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value
