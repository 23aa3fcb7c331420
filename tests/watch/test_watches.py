"""What a check of the watches finds, and what it costs."""

import time

import pytest

from clinagent.errors import ClinAgentError
from clinagent.sources.query import TrialQuery
from clinagent.watch import Watches, subjects_of
from tests.fakes.model import calls
from tests.fakes.records import article, reference, site, study

TRIAL = "NCT99000801"
GOUT = TrialQuery(condition="gout")
OPEN = {"status": "RECRUITING"}


def watches_of(agent):
    return Watches(agent.databases, agent.sources)


def news(agent):
    """A check's changes, which then count as sent."""
    watches_of(agent).check(time.time())
    watches = watches_of(agent).every()
    watches_of(agent).sent(watches)
    changes = [change for watch in watches if watch.news for change in watch.news.changes]
    return [(change.what, change.record or change.old, change.new) for change in changes]


@pytest.fixture
def watched(agent, registry):
    registry.add(study(TRIAL, **OPEN))
    watches_of(agent).add([TRIAL], "ada", "team")
    return agent


def test_each_change_is_given_old_and_new_and_only_once(agent, registry):
    sites = [site(city, "Norway", facility="Clinic", status="RECRUITING") for city in "ABC"]
    registry.add(study(TRIAL, **OPEN, primary_outcomes=["Death"], sites=sites[:2]))
    watches_of(agent).add([TRIAL], "ada", "team")
    assert news(agent) == []
    stopped = {"status": "TERMINATED", "why_stopped": "Futility", "enrollment": 61}
    later = [sites[0] | {"status": "TERMINATED"}, sites[2]]
    registry.add(
        study(TRIAL, **stopped, primary_outcomes=["Walk"], sites=later, patch={"hasResults": True})
    )
    found = {what: (old, new) for what, old, new in news(agent)}
    assert [title.split()[0] for title in found.pop("Primary outcome")] == ["Death", "Walk"]
    assert found == {
        "Status": ("Recruiting", "Terminated"),
        "Why it stopped": ("", "Futility"),
        "Results": ("not posted", "posted"),
        "Primary completion": ("2023-03-31 (estimated)", "2023-03-31 (actual)"),
        "Completion": ("2023-06-30 (estimated)", "2023-06-30 (actual)"),
        "Enrolment": ("100 (estimated)", "61 (actual)"),
        "Sites added (1)": ("", "Clinic, C, Norway"),
        "Sites removed (1)": ("", "Clinic, B, Norway"),
        "Sites, recruiting → terminated (1)": ("", "Clinic, A, Norway"),
    }
    assert news(agent) == []


def test_new_and_retracted_papers_are_news_and_background_reading_is_not(watched, registry, pubmed):
    pubmed.add(article(99000801, nct_ids=[TRIAL]), article(99000802, nct_ids=["NCT99000802"]))
    cited = [reference(99000801), reference(99000803), reference(99000804, "BACKGROUND")]
    registry.add(study(TRIAL, **OPEN, references=cited))
    assert [n[:2] for n in news(watched)] == [("New paper", f"PMID 9900080{n}") for n in (1, 3)]
    pubmed.add(article(99000801, nct_ids=[TRIAL], retracted=True))
    assert [n[:2] for n in news(watched)] == [("Paper retracted", "PMID 99000801")]
    assert news(watched) == []


def test_one_service_failing_neither_blocks_the_other_nor_loses_its_news(watched, registry, pubmed):
    registry.add(study(TRIAL, status="SUSPENDED"))
    pubmed.add(article(99000801, nct_ids=[TRIAL]))
    registry.fail("down")
    assert [n[0] for n in news(watched)] == ["New paper"]
    registry.recover()
    pubmed.add(article(99000802, nct_ids=[TRIAL]))
    pubmed.fail("down")
    assert news(watched) == [("Status", "Recruiting", "Suspended")]
    pubmed.recover()
    assert [n[:2] for n in news(watched)] == [("New paper", "PMID 99000802")]


def test_a_saved_record_is_never_news_nor_the_start_of_a_watch(watched, registry):
    registry.add(study(TRIAL, status="SUSPENDED"))
    watches_of(watched).add([TRIAL], "ben", "other team")
    registry.fail("down")
    assert news(watched) == []
    with pytest.raises(ClinAgentError, match="No watch was made"):
        watches_of(watched).add([TRIAL], "cai", "third team")


def test_a_missing_or_an_older_record_is_not_a_change(watched, registry):
    registry.clear()
    assert news(watched) == []
    registry.add(study(TRIAL, status="NOT_YET_RECRUITING", updated="2020-01-01"))
    assert news(watched) == []
    registry.add(study(TRIAL, status="SUSPENDED"))
    assert news(watched) == [("Status", "Recruiting", "Suspended")]


def test_old_papers_are_not_news_when_pubmed_was_down_at_the_start(agent, registry, pubmed):
    registry.add(study(TRIAL))
    pubmed.add(article(99000801, nct_ids=[TRIAL]))
    pubmed.fail("down")
    watches_of(agent).add([TRIAL], "ada", "team")
    pubmed.recover()
    assert news(agent) == []


def test_a_trial_is_a_new_match_once_even_if_it_drops_out_and_returns(agent, registry):
    watches_of(agent).add(GOUT, "ada", "team")
    for condition, expected in [("Gout", [TRIAL]), ("Asthma", []), ("Gout", [])]:
        registry.add(study(TRIAL, conditions=[condition]))
        assert [n[1] for n in news(agent)] == expected


def test_a_check_is_batched(agent, registry, pubmed):
    nct_ids = [f"NCT99001{n:03}" for n in range(250)]
    registry.add(*map(study, nct_ids))
    for team in range(6):
        watches_of(agent).add(nct_ids[team * 42 : team * 42 + 45], "ada", f"team {team}")
        watches_of(agent).add(GOUT, "ada", f"team {team}")
    registry.requests.clear()
    pubmed.requests.clear()
    assert news(agent) == []
    asked = [request.params.get("filter.ids", "").count("NCT") for request in registry.requests]
    assert (asked, len(pubmed.requests)) == ([200, 50, 0], 5)


def test_limits_and_unknown_trials_are_refused_whole(watched, registry, monkeypatch):
    monkeypatch.setattr("clinagent.watch.starts.MAX_MATCHES", 1)
    for subject, reason in [
        ([f"NCT99001{n:03}" for n in range(51)], "may have 50"),
        ([TRIAL, "NCT99000899"], "has no NCT99000899"),
        (TrialQuery(condition="heart failure"), "please narrow it"),
    ]:
        with pytest.raises(ClinAgentError, match=reason):
            watches_of(watched).add(subject, "ada", "other team")
    assert watches_of(watched).of("other team") == []


def test_a_search_that_matches_nothing_yet_is_watched_with_all_of_its_filters(model, agent):
    model.script(calls(("search_trials", {"condition": "gout", "phase": "3"})), "None match.")
    subject = subjects_of(agent.ask("phase 3 trials in gout"))
    assert subject == TrialQuery(condition="gout", phases=["PHASE3"])
