"""The bundled sample: useful, consistent, plainly fictional and apart from real data."""

import io
import json
import math
import re

import pytest
from markdown_it import MarkdownIt

from clinagent import ClinAgent, Settings, markup
from clinagent.answer import FICTIONAL
from clinagent.cli.chat import DEMONSTRATED, TO_TRY
from clinagent.records.study import parse_trial
from clinagent.sample import papers, trials
from tests.fakes.model import calls
from tests.fakes.slack_ladder import messages_of


@pytest.fixture
def sample(request, registry, pubmed):
    if "model" in request.fixturenames:
        request.getfixturevalue("model")
    with ClinAgent(Settings(sample=True)) as agent:
        yield agent
    assert (registry.requests, pubmed.requests) == ([], [])


def test_each_question_to_try_is_answered_labelled_and_links_nowhere(sample):
    for question in (each for each in TO_TRY if not each.startswith("/")):
        answer = sample.ask(question)
        assert answer.status == "answered", question
        assert answer.citations or answer.charts or answer.tables, question
        in_slack = str(messages_of(answer))
        for shown in (answer.markdown, in_slack):
            assert FICTIONAL in shown
            assert "http" not in shown and "ClinicalTrials.gov" not in shown


@pytest.mark.parametrize("text", ["[NCT99000001]: /elsewhere", "See [NCT99000001](a b) or [x](/y)"])
def test_a_fictional_citation_cannot_be_made_into_a_link(text):
    html = MarkdownIt().render(markup.with_citation_links(text, {"NCT99000001": ""}))
    assert "[NCT99000001]" in html and "<a" not in html


def test_a_retracted_paper_is_flagged(sample):
    assert sample.ask("PMID 99000005").citations[0].warning == "Retracted"


def test_exports_are_labelled_and_link_nowhere(sample):
    answer = sample.ask("NCT99000001 PMID 99000001")
    for format in ("csv", "ris"):
        export = sample.export(answer, format)
        assert export.filename.startswith("fictional-") and FICTIONAL in export.note
        assert b"FICTIONAL: Fictagliflozin" in export.data and b"http" not in export.data


def test_each_kind_of_chart_can_be_made_and_is_labelled(model, sample):
    def attach_all(request):
        return "\n\n".join(dict.fromkeys(re.findall(r"\[chart: [^\]]*\d\]", str(request.body))))

    wanted = [
        {"chart": "bar", "breakdown": ["phase"]},
        {"chart": "trend"},
        {"chart": "timeline"},
        {"chart": "forest"},
    ]
    search = ("search_trials", {"intervention": "fictagliflozin"})
    model.script(calls(search, *(("analyze_trials", each) for each in wanted)), attach_all)
    charts = sample.ask("Draw them all").charts
    assert [chart.plot.kind for chart in charts] == [each["chart"] for each in wanted]
    assert all(c.title.startswith("Fictional: ") and "fictional" in c.credit for c in charts)
    assert not any("ClinicalTrials.gov" in chart.model_dump_json() for chart in charts)


def test_its_trials_can_be_pooled(model, sample):
    search = ("search_trials", {"intervention": "fictagliflozin"})
    outcome = "cardiovascular death or hospitalisation for heart failure"
    model.script(
        calls(search, ("analyze_trials", {"evidence": outcome, "pool": True})), "See below."
    )
    answer = sample.ask("Pool them")
    assert "HR 0.84 (0.75 to 0.94)" in answer.tables[0].markdown
    assert answer.charts[0].title.startswith("Fictional: ")
    assert "ClinicalTrials.gov" not in answer.charts[0].model_dump_json()


def test_the_sample_and_real_data_share_no_records_or_conversations(clinagent):
    fictional = json.loads(clinagent("ask", "NCT99000001", "--sample", "-c", "c", "--json").out)
    assert "Makebelieve" in fictional["markdown"]
    with ClinAgent() as real:
        assert real.recall(fictional["id"], "c") is None
        answer = real.ask("NCT99000001", "c")
    assert "Northwind" in answer.markdown and not answer.fictional


def test_a_text_can_be_checked_against_the_sample(clinagent):
    code, out, _ = clinagent("check", "--sample", "NCT99000001 enrolled 4,100 participants.")
    assert code == 1
    assert out.startswith(FICTIONAL) and "4,000" in out


@pytest.mark.parametrize(("typed", "answers"), [("", DEMONSTRATED), ("NCT99000002\n", 1)])
def test_the_chat_asks_its_own_questions_only_if_given_none(clinagent, monkeypatch, typed, answers):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    code, out, err = clinagent("chat", "--sample")
    assert (code, out.count(FICTIONAL)) == (0, answers)
    assert TO_TRY[-1] in err
    for shown in ("Imaginary Hospital of Boston", "RR 0.94 (0.89 to 0.99)", "Pre-screen", "boxed"):
        assert (shown in out) == (not typed)


def test_the_chat_pools_only_after_a_search(clinagent, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("/pool\n/pool deaths\n"))
    _, out, err = clinagent("chat", "--sample")
    assert "Say which outcome" in err and "Search for trials first" in out


def test_the_posted_figures_agree_with_each_other():
    posted = [trial for trial in map(parse_trial, trials.studies()) if trial.results]
    assert len(posted) == 7
    for trial in posted:
        for outcome in trial.results.outcomes:
            assert sum(outcome.analysed.values()) == trial.enrollment
            for analysis in (a for a in outcome.analyses if "Hazard" in a.parameter):
                treated, control = (int(each.value) for each in outcome.measurements)
                reach = math.exp(1.96 * math.sqrt(1 / treated + 1 / control))
                ratio = float(analysis.estimate)
                assert float(analysis.lower) == pytest.approx(ratio / reach, abs=0.011)
                assert float(analysis.upper) == pytest.approx(ratio * reach, abs=0.011)
        for totals in trial.harms.totals:
            for serious, total in ((True, totals.serious), (False, totals.other)):
                events = [event for event in trial.harms.events if event.serious == serious]
                affected = [event.rates[totals.group.title].affected for event in events]
                assert max(affected) <= total.affected <= total.at_risk
                # Serious events are only a selection; the others account for their total.
                assert serious or total.affected <= sum(affected)


def test_no_paper_contradicts_its_trial(sample):
    for paper in papers.written().values():
        if "trial" in paper and "retracted_in" not in paper:
            findings = sample.check(f"In {paper['trial']}: {paper['abstract']['RESULTS']}")
            assert findings[0].verdict != "unsupported", findings
