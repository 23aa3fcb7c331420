"""Internal: a few invented records, for trying ClinAgent with no network and no keys."""

import hashlib
from pathlib import Path

from filelock import FileLock

from clinagent.answer import Answer, Chart, Coverage
from clinagent.sample.fda import SampleFda
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.sources.local.library import ImportedRecord
from clinagent.sources.standby import LOCAL_ONLY

CREDIT = "a fictional sample"

_FOLDER = Path(__file__).parent


def sources(settings: Settings) -> Sources:
    """Offline sources that hold the sample and nothing else."""
    # Named for its contents, so that a new release's sample does not mix with the last one's.
    files = sorted([*_FOLDER.glob("*.toml"), *_FOLDER.glob("*.py")])
    edition = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]
    folder = settings.state_dir / f"records-{edition}"
    with FileLock(settings.state_dir / "records.lock"):
        offline = settings.model_copy(update={"data_dir": folder, "offline": True})
        opened = Sources(offline, SampleFda())
        if not (folder / "loaded").exists():
            _load(opened)
            (folder / "loaded").touch()
    opened.pmc.files = {path.stem: path for path in _FOLDER.glob("PMC*.xml")}
    return opened


def labelled(answer: Answer) -> Answer:
    """The answer marked as fictional in each part that can be seen alone, and with no links."""
    coverage = [_of_the_sample(each) for each in answer.coverage]
    changes = {
        "fictional": True,
        "citations": [citation.model_copy(update={"url": ""}) for citation in answer.citations],
        "coverage": [each for each in coverage if each.filters or each.caveat] or coverage[:1],
        "charts": [_labelled_chart(chart) for chart in answer.charts],
    }
    return answer.model_copy(update=changes)


def _of_the_sample(coverage: Coverage) -> Coverage:
    # That no service was asked goes without saying, but not that an id is absent.
    caveat = coverage.caveat.rpartition(LOCAL_ONLY)[2].strip()
    return coverage.model_copy(update={"fictional": True, "as_of": None, "caveat": caveat})


def _labelled_chart(chart: Chart) -> Chart:
    figures = chart.alt_text.rsplit(" Source: ", 1)[0]
    changes = {
        "title": f"Fictional: {chart.title}",
        "credit": CREDIT,
        "alt_text": f"{figures} Source: {CREDIT}.",
    }
    return chart.model_copy(update=changes)


def _load(into: Sources) -> None:
    from clinagent.sample import papers, trials

    into.library.save(map(ImportedRecord.of_study, trials.studies()))
    into.library.save(map(ImportedRecord.of_article, papers.articles()))
