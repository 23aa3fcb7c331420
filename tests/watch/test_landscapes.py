"""Watches that follow a search's trials, watches of PubMed, and weekly ones."""

import time

import pytest

from bot.chat.layout.watches import digest
from clinagent.errors import ClinAgentError
from clinagent.sources.pubmed import PaperQuery
from clinagent.sources.query import TrialQuery
from clinagent.styled.text import unstyled
from clinagent.watch import subjects_of
from tests.fakes.records import article, study
from tests.watch.test_watches import news, watches_of

OPEN_GOUT = TrialQuery(condition="gout", statuses=["RECRUITING"])
DAY = 24 * 3600


def gout(number, **fields):
    usual = {"status": "RECRUITING", "conditions": ["Gout"], "enrollment": number}
    return study(f"NCT991{number:05}", **usual | fields)


def test_a_search_reports_stops_results_statuses_and_slips_largest_first(agent, registry):
    registry.add(*(gout(number, primary_completion="2027-03") for number in range(1, 9)))
    watches_of(agent).add(OPEN_GOUT, None, "team")
    same = {"primary_completion": "2027-03"}
    registry.add(
        gout(1, status="TERMINATED", why_stopped="Futility", **same),
        gout(2, status="COMPLETED", patch={"hasResults": True}, **same),
        gout(3, status="ACTIVE_NOT_RECRUITING", **same),
        gout(4, primary_completion="2027-09"),
        gout(5, primary_completion="2027-03-31"),
        gout(6, primary_completion="2026-12"),
        gout(7, status="SUSPENDED", updated="2020-01-01"),
        gout(9),
    )
    assert [(what, record[-1], words) for what, record, words in news(agent)][:-1] == [
        ("Dates slipped", "4", "primary completion 2027-03 → 2027-09"),
        ("Status changed", "3", "Recruiting → Active, not recruiting"),
        ("Results posted", "2", "Recruiting → Completed; results posted"),
        ("Stopped early", "1", "Recruiting → Terminated (Futility)"),
    ]
    assert news(agent) == []
    registry.add(gout(3, status="ACTIVE_NOT_RECRUITING", patch={"hasResults": True}, **same))
    assert news(agent) == [("Results posted", "NCT99100003", "results posted")]


def test_a_watch_stored_without_the_flag_reports_new_matches_alone(agent, registry):
    registry.add(gout(1))
    (watch,), _ = watches_of(agent).add(OPEN_GOUT, None, "team")
    as_released = watch.snapshot.model_copy(update={"held": {}})
    watches_of(agent)._update(watch, follows_matches=False, snapshot=as_released)
    assert news(agent) == []
    registry.add(gout(1, status="TERMINATED"), gout(2))
    assert [change[:2] for change in news(agent)] == [("New match", "NCT99100002")]


def test_a_digest_stays_short_when_every_trial_changes(agent, registry):
    registry.add(*map(gout, range(1, 201)))
    watches_of(agent).add(OPEN_GOUT, None, "team")
    registry.add(*(gout(n, status=["TERMINATED", "COMPLETED"][n % 2]) for n in range(1, 201)))
    watches_of(agent).check(time.time())
    lines = [unstyled(line.spans) for line in digest(watches_of(agent).every(), "/")]
    assert len(lines) == 17
    assert (lines[2], lines[3][:11]) == ("Stopped early (100)", "NCT99100200")
    assert lines[8].startswith("95 more: NCT99100190") and lines[8].endswith("and 75 more")


def test_a_search_of_pubmed_reports_each_new_paper_once_even_after_an_outage(agent, pubmed):
    pubmed.add(article("99000501", title="Quorbitis at last"))
    subject = subjects_of(agent.ask("papers on quorbitis"))
    watches_of(agent).add(subject, None, "team")
    assert news(agent) == []
    pubmed.add(article("99000502", title="Quorbitis again", year=1999, retracted=True))
    ((what, record, words),) = news(agent)
    assert (what, record, words.startswith("Retracted")) == ("New paper", "PMID 99000502", True)
    pubmed.add(article("99000503", title="Quorbitis once more"))
    pubmed.fail("500", 99)
    assert news(agent) == []
    assert watches_of(agent).every()[0].snapshot.matches == ["99000501", "99000502"]


def test_a_word_that_pubmed_has_not_seen_is_waited_for(agent, pubmed):
    (watch,), _ = watches_of(agent).add(PaperQuery("zyzzumab heart failure"), None, "team")
    pubmed.add(article("99000501", title="Other drugs in heart failure"))
    assert (watch.snapshot.matches, news(agent)) == ([], [])
    pubmed.add(article("99000502", title="Zyzzumab in heart failure"))
    assert [change[1] for change in news(agent)] == ["PMID 99000502"]


def test_too_wide_a_search_of_pubmed_is_refused(agent, monkeypatch):
    monkeypatch.setattr("clinagent.watch.starts.MAX_PAPERS", 0)
    with pytest.raises(ClinAgentError, match="please narrow it"):
        watches_of(agent).add(PaperQuery("heart failure"), None, "team")


def test_a_weekly_watch_is_checked_on_the_seventh_day(agent, registry):
    watches_of(agent).add(OPEN_GOUT, None, "team", weekly=True)
    registry.add(gout(1))
    for days, has_news in [(1, False), (6, False), (7, True)]:
        watches_of(agent).check(time.time() + days * DAY)
        assert bool(watches_of(agent).every()[0].news) == has_news
