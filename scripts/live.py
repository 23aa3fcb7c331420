"""`make live`: a smoke test against the real services, with your network and keys."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from clinagent import ClinAgent, Settings, markup
from clinagent.analysis.sandbox import Sandbox
from clinagent.cli import checkup
from clinagent.cli.checkup import Result
from clinagent.errors import ClinAgentError
from clinagent.tools import Research
from clinagent.tools.notes import Notes

# EMPEROR-Preserved ended in 2021, so its posted figures should stay as they are.
TRIAL, HAZARD_RATIO = "NCT03057951", "0.79"
QUESTION = f"What was the hazard ratio for the primary outcome of {TRIAL}?"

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
    "A search by distance": (
        "search_trials",
        {"condition": "heart failure", "statuses": ["RECRUITING"], "near": "Boston, MA"},
        ["miles"],
    ),
    "Papers": ("search_pubmed", {"query": "heart failure"}, ["PMID"]),
}


def main() -> int:
    failed = False
    for name, result in _checks():
        line = f"{result.state:<5}{name}: {result.found} {result.fix}"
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
            yield from checkup.run()
            with ClinAgent(settings.model_copy(update={"database_url": None})) as agent:
                for name, call in CALLS.items():
                    yield name, _call(agent, *call)
                yield "A question for the model", _ask(agent)
        except ClinAgentError as error:
            yield "Starting", Result("FAIL", str(error))


def _call(agent: ClinAgent, tool: str, arguments: dict[str, Any], expected: list[str]) -> Result:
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
    return Result("ok", f"{answer.model}, in {answer.usage.model_calls} calls: {answer.text}")


if __name__ == "__main__":
    sys.exit(main())
