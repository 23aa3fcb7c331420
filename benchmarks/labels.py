"""What a section of a label costs, on the recorded labels in ../shared."""

import json
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.figure import Figure
from benchmarks.peers import ROOT
from clinagent.analysis.sandbox import Sandbox
from clinagent.records.label import LAYOUTS, parse_label
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from clinagent.tools.result import MAX_CHARACTERS
from tests.fakes.openfda import FakeOpenFda

RECORDS = "recorded data"
FOLDER = ROOT.parent / "shared" / "data" / "openfda"
PASSAGES = {"dosage": "renal", "adverse_reactions": "nausea", "special_populations": "pediatric"}


def measure() -> Iterator[Figure]:
    if not FOLDER.exists():
        print("  Skipped: the recorded data is not in ../shared.")
        return
    sections: dict[str, list[int]] = {name: [] for name in LAYOUTS}
    passages, requests = [], []
    with FakeOpenFda.recorded(FOLDER) as fda:
        for label in map(parse_label, fda.labels):
            drug, before = (label.generics or label.brands)[0][:200], len(fda.requests)
            with tempfile.TemporaryDirectory() as folder:
                settings = Settings(data_dir=Path(folder), fda=True, fda_url=fda.url, fda_rate=1000)
                with closing(Sources(settings)) as sources:
                    for name in filter(label.has, LAYOUTS):
                        sections[name].append(_size(sources, drug=drug, sections=[name]))
                        if words := PASSAGES.get(name):
                            passages.append(_size(sources, drug=drug, sections=[name], find=words))
            requests.append(len(fda.requests) - before)
        whole = statistics.median(len(json.dumps(raw)) for raw in fda.labels)
    sizes = [size for each in sections.values() for size in each]
    yield Figure("A label's JSON, median", whole, "chars")
    yield Figure("A section, median", statistics.median(sizes), "chars", 4_000)
    yield Figure("A section, largest", max(sizes), "chars", MAX_CHARACTERS)
    for name in ("adverse_reactions", "clinical_studies"):
        what = f"A page of {name.replace('_', ' ')}, median"
        yield Figure(what, statistics.median(sections[name]), "chars")
    yield Figure("Passages, median", statistics.median(passages), "chars", 4_000)
    yield Figure("Requests for all of a label's sections, most", max(requests), "", 2)


def _size(sources: Sources, **arguments: Any) -> int:
    result = Research(sources, Sandbox(), Notes()).call("search_fda", arguments)
    if not result.ok or not result.retrieved:
        raise RuntimeError(f"{arguments}: {result.summary}")
    return len(result.text)
