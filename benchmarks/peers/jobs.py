"""The seven jobs, as each client does them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from benchmarks.peers import facts
from benchmarks.peers.facts import Facts
from benchmarks.peers.standin import StandIn

EMPEROR = "NCT03057951"
THREE = [EMPEROR, "NCT03619213", "NCT01920711"]
CONDITION, DRUG = "heart failure", "empagliflozin"
ROW = (
    "NCTId,BriefTitle,OverallStatus,Phase,LeadSponsorName,EnrollmentCount,Condition,"
    "InterventionName"
)
SUMMARY = f"{ROW},StartDate,CompletionDate,BriefSummary"
OUTCOMES = "NCTId,OutcomeMeasuresModule"


@dataclass(frozen=True)
class Job:
    name: str
    calls: list[tuple[str, dict[str, Any]]]
    """Of our tools."""
    bare: Callable[[], str]
    """The fewest API calls and fields that hold the facts."""
    commands: list[str]
    """Of BioMCP."""
    facts: Facts
    module: str = ""
    """The raw module that our output should be a small part of."""
    peer_facts: Facts | None = None
    """Where BioMCP reads the job in another way that is also right."""


def all_of(api: StandIn) -> list[Job]:
    return [*_records(api), _search(api), _count(api), _abstracts(api), _comparison(api)]


def _records(api: StandIn) -> list[Job]:
    def fields(names: str) -> str:
        return api.studies(f"/{EMPEROR}", fields=names)

    completed = "2021-04-26|26 April 2021"
    return [
        Job(
            "Summary",
            [("search_trials", {"nct_ids": [EMPEROR]})],
            lambda: fields(SUMMARY),
            [f"get trial {EMPEROR}"],
            facts.values("completed", "phase ?3", "Boehringer", "5988", DRUG, completed),
        ),
        Job(
            "Results by arm",
            [("search_trials", {"nct_ids": [EMPEROR], "sections": ["results"]})],
            lambda: fields(OUTCOMES),
            [f"get trial {EMPEROR} outcomes"],
            facts.numbers("6.86 8.67 2997 2991 0.79 0.69 0.90 0.0003"),
            fields("OutcomeMeasuresModule"),
        ),
        Job(
            "Serious events",
            [("search_trials", {"nct_ids": [EMPEROR], "sections": ["adverse_events"]})],
            lambda: fields("EventGroup"),
            [f"get trial {EMPEROR} all"],
            facts.numbers("1436 2996 1543 2989"),
            fields("AdverseEventsModule"),
        ),
    ]


def _search(api: StandIn) -> Job:
    query = {"query.cond": CONDITION, "query.intr": DRUG}
    matches = re.findall(r"NCT\d{8}", "".join(api.every_page(**query, fields="NCTId")))
    return Job(
        "Search, 10 rows",
        [("search_trials", {"condition": CONDITION, "intervention": DRUG})],
        lambda: api.studies(**query, fields=ROW, pageSize=10, countTotal="true"),
        [f"search trial -c '{CONDITION}' -i {DRUG} --no-alias-expand -l 10"],
        facts.any_of(matches, 10) + facts.numbers(str(len(matches))),
    )


def _count(api: StandIn) -> Job:
    def tally(terms: str = f'"{CONDITION}"', overlapping: bool = False) -> dict[str, int]:
        return facts.by_phase(api.every_page(**{"query.cond": terms}, fields="Phase"), overlapping)

    everything = f"search trial -c '{CONDITION}' --count-only"
    phases = ["early_phase1", "1", "2", "3", "4", "NA"]
    return Job(
        "Count by phase",
        [("search_trials", {"condition": CONDITION}), ("analyze_trials", {"breakdown": ["phase"]})],
        lambda: json.dumps(tally()),
        [everything, *(f"{everything} -p {phase}" for phase in phases)],
        facts.values(*map(str, tally().values())),
        peer_facts=facts.values(*map(str, tally(CONDITION, overlapping=True).values())),
    )


def _abstracts(api: StandIn) -> Job:
    return Job(
        "Five abstracts",
        [("search_pubmed", {"query": CONDITION})],
        lambda: api.papers(CONDITION, 5),
        [f"search article -k '{CONDITION}' --source pubmed -l 5"],
        facts.abstracts(api.papers(CONDITION, 200), 5),
    )


def _comparison(api: StandIn) -> Job:
    listed = ",".join(THREE)
    return Job(
        "Compare 3 trials",
        [("search_trials", {"nct_ids": THREE, "sections": ["results"]})],
        lambda: api.studies(**{"filter.ids": listed}, fields=OUTCOMES),
        [f"batch trial {listed} --sections outcomes"],
        facts.numbers("6.86 8.67 0.79 512 610 0.82 894 1009 0.8698"),
    )
