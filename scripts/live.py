"""`make live`: tries the real services with your network and keys, and prints a short report."""

import logging
import platform
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from clinagent import ClinAgent, Settings, markup
from clinagent.analysis.sandbox import Sandbox
from clinagent.cli import checkup
from clinagent.cli.checkup import Result
from clinagent.errors import ClinAgentError
from clinagent.records.parts import Part
from clinagent.sources import Sources
from clinagent.sources.pmc import KNOWN_PAPER
from clinagent.sources.pubmed import PaperQuery
from clinagent.sources.query import TrialQuery
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from clinagent.version import VERSION
from scripts import live_slack

# EMPEROR-Preserved ended in 2021, so its posted figures should stay as they are.
TRIAL, HAZARD_RATIO = "NCT03057951", "0.79"
KNOWN_DOI = "10.4172/2161-1122.1000448"
QUESTION = f"What was the hazard ratio for the primary outcome of {TRIAL}?"
_RATES = (
    "The primary outcome occurred at {} per 100 patient-years with empagliflozin and {} with "
    f"placebo [{TRIAL}]."
)
# The false one has real figures in the wrong places, which only reading can catch.
TRUE, FALSE = _RATES.format("6.86", "8.67"), _RATES.format("8.67", "6.86")

# Each call must retrieve a record, and show these words.
CALLS: dict[str, tuple[str, dict[str, Any], list[str]]] = {
    "A trial's results and harms": (
        "search_trials",
        {"nct_ids": [TRIAL], "sections": ["results", "adverse_events"]},
        ["6.86", "8.67", HAZARD_RATIO, "1,436/2,996"],
    ),
    "A search with filters": (
        "search_trials",
        {
            "condition": "heart failure",
            "intervention": "empagliflozin",
            "phases": ["PHASE3"],
            "has_results": True,
            "age": 70,
            "sort": "largest",
        },
        [TRIAL],
    ),
    "Papers": ("search_pubmed", {"query": "heart failure"}, ["PMID"]),
    "A paper's table": (
        "search_pubmed",
        {"pmids": [KNOWN_PAPER], "find": "robot-assisted"},
        ["Placebo (N = 141): 44 (31.2)", "CC BY"],
    ),
    "A paper by its DOI": ("search_pubmed", {"pmids": [KNOWN_DOI]}, ["PMID 29226023"]),
}
# Only with CLINAGENT_FDA=1. Atorvastatin has hundreds of labels, so it takes the second search.
FDA_CALLS: dict[str, tuple[str, dict[str, Any], list[str]]] = {
    "A label and its approvals": (
        "search_fda",
        {"drug": "semaglutide"},
        ["THYROID C-CELL TUMORS", "5 December 2017"],
    ),
    "A label that names a trial": ("search_fda", {"nct_id": "NCT04435626"}, ["Kerendia"]),
    "A brand among its generics": (
        "search_fda",
        {"drug": "atorvastatin", "sections": ["indications"]},
        ["| NDA"],
    ),
}
# Each is sent in a different syntax.
SITE_SEARCHES: dict[str, dict[str, Any]] = {
    "Recruiting near a city": {"near": "Boston, MA", "statuses": ["RECRUITING"]},
    "Recruiting in a place": {"place": "Texas", "statuses": ["RECRUITING"]},
    "Recruiting or opening in a place": {
        "place": "Texas",
        "statuses": ["RECRUITING", "NOT_YET_RECRUITING"],
    },
}


def main() -> int:
    print(f"ClinAgent {VERSION}, Python {platform.python_version()}, {platform.platform()}")
    failed = False
    for name, result in _checks():
        line = f"{result.state:<5}{name}: {result.found}\n     {result.fix}"
        print(markup.printable(line).rstrip(), flush=True)
        failed |= result.state == "FAIL"
    return int(failed)


def _checks() -> Iterator[tuple[str, Result]]:
    # An empty folder, so that no reply comes from the cache and no conversation is kept.
    with tempfile.TemporaryDirectory() as folder:
        try:
            settings = Settings.load(data_dir=Path(folder))
            if settings.offline or settings.sample:
                fix = "Unset CLINAGENT_OFFLINE and CLINAGENT_SAMPLE."
                yield "Settings", Result("FAIL", "they keep the services out of use.", fix)
                return
            states = {}
            for name, result in checkup.run():
                states[name] = result.state
                yield name, result
            yield "ClinicalTrials.gov's speed", checkup.attempt(_registry_speed, settings)
            yield "PubMed's speed", checkup.attempt(_pubmed_speed, settings)
            with ClinAgent(settings.model_copy(update={"database_url": None})) as agent:
                for name, use in _uses(settings).items():
                    yield name, checkup.attempt(lambda _, use=use: use(agent), settings)
            if states["Slack"] == "ok":
                yield from live_slack.checks(settings)
        except (ClinAgentError, OSError) as error:
            yield "Starting", Result("FAIL", str(error))


def _uses(settings: Settings) -> dict[str, Callable[[ClinAgent], Result]]:
    calls = CALLS | (FDA_CALLS if settings.fda else {})
    return {
        **{name: partial(_call, *call) for name, call in calls.items()},
        **{name: partial(_site_search, filters) for name, filters in SITE_SEARCHES.items()},
        "A question for the model": _ask,
        "A text for the reader": _read,
    }


def _registry_speed(settings: Settings) -> Result:
    with _unpaced(settings) as sources:
        query, pause = TrialQuery(conditions=["asthma"]), 1 / settings.ctgov_rate
        _, search = _timed(lambda: sources.registry.search(query, 10), pause)
        _, record = _timed(lambda: sources.registry.read([TRIAL], whole=True), pause)
    return _speed(search, record, settings)


def _pubmed_speed(settings: Settings) -> Result:
    with _unpaced(settings) as sources:
        hits, search = _timed(lambda: sources.pubmed.search(PaperQuery("asthma"), 10), 0.4)
        _, record = _timed(lambda: sources.pubmed.read(hits.pmids[:1], whole=True), 0.4)
    return _speed(search, record, settings)


def _unpaced(settings: Settings) -> closing[Sources]:
    """So that no wait for a turn is timed. The pauses between calls keep the pace."""
    changes = {"ctgov_rate": 100, "pubmed_rate": 100, "data_dir": settings.data_dir / "timed"}
    return closing(Sources(settings.model_copy(update=changes)))


def _timed(call: Callable[[], Any], pause: float) -> tuple[Any, float]:
    started = time.monotonic()
    found = call()
    seconds = time.monotonic() - started
    if found.caveat:
        raise ClinAgentError(found.caveat)
    time.sleep(pause)
    return found, seconds


def _speed(search: float, record: float, settings: Settings) -> Result:
    found = f"a search took {search:.2f} s, and a whole record {record:.2f} s."
    if max(search, record) > settings.source_timeout:
        return Result("warn", found, "Raise CLINAGENT_SOURCE_TIMEOUT.")
    return Result("ok", found)


def _site_search(filters: dict[str, Any], agent: ClinAgent) -> Result:
    """The registry must take the query, and mean by it what we do."""
    query = TrialQuery(conditions=["heart failure"], **filters)
    found = agent.sources.registry.search(query, 10, [Part.SITES])
    if found.caveat or not found.records:
        return Result("FAIL", found.caveat or "no trial matches.")
    fits = query.site_test()
    if wrong := [trial.id for trial in found.records if not any(map(fits, trial.sites))]:
        return Result("FAIL", f"there is no such site in {', '.join(wrong)}.")
    return Result("ok", f"{found.total:,} match; the {len(found.records)} read have such a site.")


def _call(tool: str, arguments: dict[str, Any], expected: list[str], agent: ClinAgent) -> Result:
    with closing(Sandbox()) as sandbox:
        result = Research(agent.sources, sandbox, Notes()).call(tool, arguments)
    caveats = [each.caveat for each in result.coverage if each.caveat]
    if caveats or not result.retrieved:
        return Result("FAIL", " ".join(caveats) or result.summary)
    if missing := [words for words in expected if words not in result.text]:
        return Result("FAIL", f"{result.summary} It does not show {'; '.join(missing)}.")
    return Result("ok", result.summary)


def _ask(agent: ClinAgent) -> Result:
    if not agent.settings.model_choice:
        return Result("off", "no model is set")
    answer = agent.ask(QUESTION)
    problems = {
        "the model did not write the answer": not answer.model,
        "no tool call worked": not any(step.ok for step in answer.steps),
        f"the answer lacks {HAZARD_RATIO}": HAZARD_RATIO not in answer.text,
    }
    if problem := next((problem for problem, is_so in problems.items() if is_so), None):
        return Result("FAIL", " ".join([f"{problem}.", *answer.notices]))
    usage = answer.usage
    return Result("ok", f"{answer.model}, in {usage.model_calls} calls and {usage.seconds:.1f} s.")


def _read(agent: ClinAgent) -> Result:
    if not (reader := agent.settings.reader_choice):
        return Result("off", "no reader is set")
    started = time.monotonic()
    true, false = agent.check(f"{TRUE}\n\n{FALSE}", reader=True)
    found = (
        f"{reader} found a true sentence {true.verdict} and a false one {false.verdict}, "
        f"in {time.monotonic() - started:.1f} s."
    )
    if (true.verdict, false.verdict) == ("supported", "unsupported"):
        return Result("ok", found)
    return Result("FAIL", found, "Try another model as CLINAGENT_READER.")


if __name__ == "__main__":
    # A library's own words can quote a key.
    logging.disable()
    sys.exit(main())
