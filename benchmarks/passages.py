"""What a passage of a paper costs, on the recorded full texts in ../shared."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.figure import Figure
from benchmarks.peers import ROOT
from clinagent.analysis.sandbox import Sandbox
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from clinagent.tools.result import MAX_CHARACTERS
from tests.fakes.full_texts import full_text
from tests.fakes.pubmed import FakePubMed

RECORDS = "recorded data"
FOLDER = ROOT.parent / "shared" / "data" / "pmc"
WORDS = ["primary outcome", "serious adverse events", "age", "sample size", "excluded, withdrew"]
ABSURD = {
    "nested 100,000 deep": "<sec>" * 100_000 + "</sec>" * 100_000,
    "of a million elements": "<p/>" * 1_000_000,
    "of 50 MB": f"<p>{'long ' * 10_000_000}</p>",
}


def measure() -> Iterator[Figure]:
    if not FOLDER.exists():
        print("  Skipped: the recorded data is not in ../shared.")
        return
    texts = {path.stem: path.read_text() for path in sorted(FOLDER.glob("PMC*.xml"))}
    with FakePubMed() as pubmed:
        pubmed.full_texts = {
            name: xml[xml.index("<article ") : xml.rindex("</article>")] + "</article>"
            for name, xml in texts.items()
        }
        found = [_cold(pubmed, name, find=words) for name in texts for words in WORDS]
        sections = [_cold(pubmed, name, sections="results")[0] for name in texts]
        sizes, requests, seconds = zip(*found, strict=True)
        yield Figure("A paper's XML, median", statistics.median(map(len, texts.values())), "chars")
        yield Figure("Passages, median", statistics.median(sizes), "chars", 4_000)
        yield Figure("Passages, largest", max(sizes), "chars", MAX_CHARACTERS)
        yield Figure("Requests, most", max(requests), "", 2)
        yield Figure("Time, median", 1000 * statistics.median(seconds), "ms")
        yield Figure("A page of the results section, median", statistics.median(sections), "chars")
        for what, body in ABSURD.items():
            pubmed.full_texts["PMC999"] = full_text("PMC999", body=body)
            yield Figure(f"Refusing XML {what}", _cold(pubmed, "PMC999", find="age")[2], "s", 2)


def _cold(pubmed: FakePubMed, paper: str, **arguments: Any) -> tuple[int, int, float]:
    """The characters, requests and seconds of one call, with an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), pubmed_url=pubmed.url, pubmed_rate=100)
        with closing(Sources(settings)) as sources:
            research = Research(sources, Sandbox(), Notes())
            before, started = len(pubmed.requests), time.monotonic()
            result = research.call("search_pubmed", {"pmids": [paper], **arguments})
            seconds = time.monotonic() - started
    if result.ok == ("too large" in result.summary):
        raise RuntimeError(f"{paper}: {result.summary}")
    return len(result.text), len(pubmed.requests) - before, seconds
