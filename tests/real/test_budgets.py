"""The requests and compressed bytes of the benchmark's jobs, on real records."""

import pytest

from clinagent.tools import Research
from clinagent.tools.notes import Notes

THREE = ["NCT03057951", "NCT03619213", "NCT01920711"]
CONDITION = {"condition": "heart failure"}


@pytest.mark.parametrize(
    ("calls", "requests", "kilobytes"),
    [
        ({"search_trials": {"nct_ids": THREE[:1], "sections": "adverse_events"}}, 1, 55),
        ({"search_trials": CONDITION | {"intervention": "empagliflozin"}}, 1, 18),
        ({"search_trials": CONDITION, "analyze_trials": {"breakdown": "phase"}}, 2, 24),
        ({"search_trials": CONDITION, "analyze_trials": {"breakdown": "sponsor"}}, 3, 50),
        ({"search_trials": {"nct_ids": THREE, "sections": "results"}}, 1, 42),
        ({"search_pubmed": {"query": "heart failure"}}, 2, 31),
    ],
)
def test_a_job_stays_within_its_budget(standin, open_tools, calls, requests, kilobytes):
    research = Research(open_tools().sources, None, Notes())
    assert all(research.call(tool, arguments).ok for tool, arguments in calls.items())
    sent = [entry["bytes"] for entry in standin.log()]
    assert len(sent) == requests
    assert sum(sent) <= 1000 * kilobytes
