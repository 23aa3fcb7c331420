"""Classes, names and design filters on real records, against labels and the raw JSON."""

import gzip
import json
import re

import pytest

from clinagent.records.names import classes, drugs
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry.relevance import is_about

ASKED_AS = {
    "sglt2": "SGLT2i",
    "glp1": "GLP-1 agonists",
    "mra": "MRAs",
    "pde5": "PDE5 inhibitors",
    "beta_blocker": "beta-blockers",
    "ace": "ACE inhibitors",
    "arb": "ARBs",
    "anticoagulant": "anticoagulants",
    "statin": "statins",
    "pd1": "PD-1/PD-L1 inhibitors",
    "cgrp": "CGRP antagonists",
}


@pytest.fixture(scope="module")
def studies(shared):
    with gzip.open(shared / "data/ctgov/studies.jsonl.gz") as lines:
        return {
            s["protocolSection"]["identificationModule"]["nctId"]: s for s in map(json.loads, lines)
        }


def words(*texts):
    """Without plurals, and spaced so that `in` finds a phrase."""
    found = re.findall(r"[^\W_]+", json.dumps(texts, ensure_ascii=False).lower())
    return f" {' '.join(word.removesuffix('s') for word in found)} "


def why_found(study, expansion):
    protocol = study["protocolSection"]
    arms, titles = protocol.get("armsInterventionsModule", {}), protocol["identificationModule"]
    names = [(each.get("name"), each.get("otherNames")) for each in arms.get("interventions", [])]
    title = titles.get("briefTitle"), titles.get("officialTitle")
    keywords = protocol.get("conditionsModule", {}).get("keywords")
    headings = study.get("derivedSection", {}).get("interventionBrowseModule")
    members = [*expansion.members, *expansion.codes]
    for reason, text, phrases in [
        ("an intervention is a member that the labels lack", words(names), members),
        ("an intervention is the class", words(names), expansion.words),
        ("the title has a member", words(title), members),
        ("the title has the class", words(title), expansion.words),
        ("an arm, a keyword or a heading has a member", words(arms, keywords, headings), members),
    ]:
        if any(words(phrase) in text for phrase in phrases):
            return reason
    return None


@pytest.mark.parametrize("key", ASKED_AS)
def test_a_class_finds_its_members_trials_and_every_other_is_explained(
    key, standin, agent, shared, studies
):
    labels = json.loads((shared / "data/names/classes.json").read_text())["classes"]
    assert labels.keys() == ASKED_AS.keys()
    members = set(labels[key]["member_trials"])
    answer = agent.ask(f"{ASKED_AS[key]} trials")
    query = TrialQuery.model_validate(answer.search.filters)
    found = {trial.id: trial for trial in agent.sources.registry.search(query, 1000).records}
    extras = {i: why_found(studies[i], query.expansions[0]) for i in sorted(found.keys() - members)}
    print(f"\n{ASKED_AS[key]}: {len(members & found.keys())} of {len(members)}")
    for nct_id, reason in extras.items():
        print(f"  {nct_id}{'' if is_about(found[nct_id], query) else ' (indirect)'}: {reason}")
    assert len(members & found.keys()) >= 0.95 * len(members)
    assert all(extras.values())
    assert ", ".join(classes.named(ASKED_AS[key]).members) in answer.notices[0]


def test_registered_names_resolve_exactly(shared):
    lines = (shared / "data/names/names.jsonl").read_text().splitlines()
    scored = [row for row in map(json.loads, lines) if row["kind"] not in ("other", "code")]
    exact = sum(list(drugs.ingredients(r["name"])) == sorted(r["ingredients"]) for r in scored)
    print(f"\n{exact} of {len(scored)}")
    assert exact >= 0.93 * len(scored)
    assert [row["name"] for row in scored if drugs.is_control(row["name"]) != row["control"]] == []


def test_design_filters_equal_a_count_of_the_raw_records(standin, tools, studies):
    expected = dict.fromkeys(["randomized", "blinded", "double-blind", "placebo-controlled"], 0)
    for study in studies.values():
        design = study["protocolSection"].get("designModule", {}).get("designInfo", {})
        arms = study["protocolSection"].get("armsInterventionsModule", {})
        names = [(i.get("name"), i.get("otherNames")) for i in arms.get("interventions", [])]
        types = {arm.get("type") for arm in arms.get("armGroups", [])}
        masking = design.get("maskingInfo", {}).get("masking", "NONE")
        expected["randomized"] += design.get("allocation") == "RANDOMIZED"
        expected["blinded"] += masking != "NONE"
        expected["double-blind"] += masking not in ("NONE", "SINGLE")
        expected["placebo-controlled"] += "PLACEBO_COMPARATOR" in types or " placebo " in words(
            names
        )
    assert {name: tools.trials(designs=name).result_set.total for name in expected} == expected
