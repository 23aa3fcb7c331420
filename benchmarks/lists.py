"""The largest list allowed: attached, counted, narrowed and exported."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from benchmarks import generated
from benchmarks.figure import Figure
from clinagent import exports
from clinagent.analysis import charts
from clinagent.analysis.sandbox import Sandbox
from clinagent.answer import Draft
from clinagent.records.study import id_of
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.sources.uploads import MAX_IDS, Upload
from clinagent.tools import Research
from clinagent.tools.lists import read_files
from clinagent.tools.notes import Notes
from tests.fakes.registry import FakeRegistry


def measure() -> Iterator[Figure]:
    studies = generated.studies(MAX_IDS)
    file = Upload("list.txt", "\n".join(map(id_of, studies)).encode())
    with tempfile.TemporaryDirectory() as folder, FakeRegistry(studies) as registry:
        url = registry.url
        settings = Settings(
            _env_file=None, ctgov_url=url, pubmed_url=url, ctgov_rate=1000, data_dir=Path(folder)
        )
        with closing(Sources(settings)) as sources, closing(Sandbox()) as sandbox:
            for what, step in _steps(Research(sources, sandbox, Notes()), file).items():
                registry.requests.clear()
                # The fake registry works in other threads.
                started = time.thread_time()
                step()
                used = 1000 * (time.thread_time() - started)
                yield Figure(f"{what} ({len(registry.requests)} requests)", used, "ms CPU")


def _steps(research: Research, file: Upload) -> dict[str, Callable[[], object]]:
    def call(tool: str, **arguments: object) -> None:
        if not (result := research.call(tool, arguments)).ok:
            raise RuntimeError(result.text)

    def export() -> None:
        answer = research.answer(Draft(text=""), id="a", conversation="c", question="q")
        rows = exports.export(answer, "csv", research.sources, charts.png).data.count(b"\n") - 1
        if rows != research.known.result_sets[-1].total:
            raise RuntimeError(f"The export has {rows:,} rows")

    return {
        f"Attach {MAX_IDS:,} ids": lambda: research.attach(read_files([file])),
        "Break down": lambda: call("analyze_trials", breakdown=["phase", "sponsor"]),
        "Run code": lambda: call("analyze_trials", code="trials.enrollment.median()"),
        "Export": export,
        "Narrow": lambda: call("search_trials", result_set="list_1", statuses=["RECRUITING"]),
        "Export what is left": export,
    }
