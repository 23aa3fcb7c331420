"""Sharing a text out among its records, and what becomes of figures that no record speaks to."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from clinagent.answer import Count
from clinagent.check.rules.checker import MAX_CHARACTERS, Checker, Evidence, TooLongError
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.sources.cache import LIFETIME
from tests.fakes.records import study

VELA, BORVA, PAPER = "[NCT99000001]", "[NCT99000004]", "[PMID 99000001]"
COUNTED = Evidence(
    counts=[
        Count("Trials matching condition: heart failure; start: from 2020", 40),
        Count("Status: Recruiting", 12),
        Count("Status: Not yet recruiting", 3),
        Count("Status: Completed", 20),
        Count("Status: Terminated", 5),
        Count("Phase: Phase 3", 9),
        Count("Phase: Phase 2/3", 4),
        Count("Start year: 2021", 7),
        Count("Lead sponsor: Northwind Pharma Inc.", 6),
        Count("Country: distinct values", 14),
        Count("Enrolment, All: Median", 180),
        Count("Papers matching search: velatrexin", 17),
    ],
    filters=["condition: heart failure; start: from 2020"],
    retrieved=["NCT99000001"],
)


@pytest.fixture
def checker():
    with closing(Sources(Settings())) as sources:
        yield Checker(sources)


@pytest.fixture
def verdicts(checker):
    def of(text, evidence=None):
        return [checked.finding.verdict for checked in checker.check(text, evidence).sentences]

    return of


def assert_each(verdicts, verdict, texts, evidence=None):
    got = {text: verdicts(text, evidence)[-1] for text in texts}
    assert got == dict.fromkeys(texts, verdict)


def test_an_id_counts_in_any_spelling_as_a_link_or_by_an_alias(verdicts, registry):
    registry.add(study("NCT99000010", aliases=["NCT99000011"], enrollment=2400))
    ids = ["nct 99000001", "<https://clinicaltrials.gov/study/NCT99000001>", "NCT99000011"]
    ids += ["[the record](https://clinicaltrials.gov/study/NCT99000001)", "NCT9900**0001**"]
    assert_each(verdicts, "supported", [f"It enrolled 2,400 patients ({i})." for i in ids])
    assert_each(verdicts, "unsupported", [f"It enrolled 2,500 patients ({i})." for i in ids])


@pytest.mark.parametrize(
    "form",
    [
        f"VELA-HF enrolled {{}} patients {VELA} and the lung trial plans to enrol {{}} {BORVA}.",
        f"{VELA} enrolled {{}} patients, while {BORVA} is to enrol {{}}.",
        f"In {VELA}, enrolment was {{}}, and in {BORVA}, enrolment is {{}}.",
        f"They enrol {{}} and {{}} patients, respectively {VELA}{BORVA}.",
        f"{VELA} and {BORVA} enrol {{}} and {{}} patients.",
        f"VELA-HF enrolled {{}} patients and the borvanib trial enrols {{}} {BORVA} {VELA}.",
        f"| Trial | Enrolment |\n|-|-|\n| {VELA} | {{}} |\n| {BORVA} | {{}} |",
        f"| | {VELA} | {BORVA} |\n|-|-|-|\n| Enrolment | {{}} | {{}} |",
    ],
)
def test_values_swapped_between_two_trials_fail(verdicts, form):
    assert verdicts(form.format("2,400", "620"))[-1] == "supported"
    assert verdicts(form.format("620", "2,400"))[-1] == "unsupported"


def test_what_is_said_of_both_trials_must_hold_for_each(verdicts):
    assert verdicts(f"Both are phase 3 trials {VELA}{BORVA}.") == ["supported"]
    texts = [f"{subject} are recruiting {VELA}{BORVA}." for subject in ("Both", "They")]
    assert_each(verdicts, "unsupported", [*texts, f"{VELA} and {BORVA} are recruiting."])


def test_an_arms_size_in_a_header_is_neither_the_enrolment_nor_passed_in_silence(checker):
    table = VELA + ":\n\n| Event | Placebo (n={}) |\n|-|-|\n| Hypotension | 72 |"
    _, right, row = checker.check(table.format("1,198")).sentences
    _, wrong, _ = checker.check(table.format("2,400")).sentences
    assert right.finding.verdict != "unsupported"
    assert row.finding.verdict == "supported"
    assert wrong.needs_mark or wrong.finding.verdict == "unsupported"


def test_either_a_trial_or_its_paper_may_back_a_figure(verdicts):
    both = f"{PAPER} {VELA}"
    assert verdicts(f"Hypotension affected 114 patients on velatrexin {both}.") == ["supported"]
    assert verdicts(f"The primary hazard ratio was 0.65 {both}.") == ["unsupported"]


def test_a_figure_with_no_citation_leans_on_the_nearest_sources(verdicts):
    wrong = "It enrolled 620 patients."
    texts = [
        f"One is recruiting {BORVA}.\n\nAnother is complete {VELA}. {wrong}",
        f"One is recruiting {BORVA}. Another is complete {VELA}. {wrong}",
        f"One is recruiting {BORVA}.\n\nAbout {VELA}:\n\n- {wrong}",
        f"It is complete {VELA}.\n\n{wrong}",
    ]
    assert_each(verdicts, "unsupported", texts)
    assert_each(verdicts, "supported", [text.replace("620", "2,400") for text in texts])
    assert verdicts(wrong, Evidence(retrieved=["NCT99000001"])) == ["unsupported"]


def test_a_figure_with_nothing_to_lean_on_is_marked(checker):
    evidence = Evidence(retrieved=["NCT99000001", "NCT99000004"])
    figure, words = checker.check("The HR was 0.78. That is good.", evidence).sentences
    assert (figure.finding.verdict, figure.needs_mark) == ("unchecked", True)
    assert not words.needs_mark


def test_a_trial_that_is_named_but_not_cited_is_not_judged_by_another(verdicts):
    text = f"It is complete {VELA}.\n\nORBIT-HF enrolled 900 patients."
    assert verdicts(text) == ["supported", "unchecked"]


def test_a_cell_is_bound_to_its_row_and_column(verdicts):
    table = f"Harms in {VELA}:\n\n| Event | Velatrexin, n (%) | Placebo, n (%) |\n|-|-|-|\n"
    rows = [
        "| Hypotension | 114 (9.5) | 72 (6.0) |",
        "| Hypotension | 72 (6.0) | 114 (9.5) |",
        "| Dizziness | 114 (9.5) | 72 (6.0) |",
    ]
    assert verdicts(table + "\n".join(rows))[2:] == ["supported", "unsupported", "unsupported"]


def test_an_interval_in_its_own_column_belongs_to_the_estimate(verdicts):
    table = f"{VELA}:\n\n| Outcome | HR | 95% CI | p |\n|-|-|-|-|\n| Death from any cause | 0.93 |"
    assert verdicts(f"{table} 0.73–1.18 | 0.55 |")[-1] == "supported"
    assert verdicts(f"{table} 0.65–0.94 | 0.55 |")[-1] == "unsupported"


def test_an_id_with_no_record_is_unsupported_unless_that_is_what_is_said(verdicts):
    ids = ["NCT99999999", "PMID 99999999", "NCT123"]
    assert_each(verdicts, "unsupported", [f"It is recruiting [{id_}]." for id_ in ids])
    assert_each(verdicts, "unchecked", [f"I could not find {id_}." for id_ in ids])


def test_a_service_failure_leaves_a_sentence_unchecked_and_says_why(checker, registry):
    registry.fail("down")
    (checked,) = checker.check(f"It enrolled 2,400 patients {VELA}.").sentences
    assert (checked.finding.verdict, checked.needs_mark) == ("unchecked", True)
    assert "ClinicalTrials.gov" in checked.finding.reason


def test_a_count_is_compared_with_the_count_of_the_same_thing(verdicts):
    forms = {
        "I found {} heart failure trials that started since 2020.": (40, 12),
        "{} trials are recruiting.": (12, 3),
        "Of these, {} are not yet recruiting.": (3, 12),
        "Of the 40 trials, 20 are completed and {} were terminated.": (5, 20),
        "12 of the {} trials are recruiting.": (40, 20),
        "There are {} phase III trials.": (9, 4),
        "{} trials are completed or terminated.": (25, 20),
        "12 trials ({}%) are recruiting.": (30, 50),
        "{} trials started in 2021.": (7, 40),
        "The largest group is completed (20), followed by recruiting ({}).": (12, 5),
        "By phase, 9 are phase 3 and {} are phase 2/3.": (4, 9),
        "Most ({} of 40) are completed.": (20, 25),
        "Northwind Pharma leads with {} trials.": (6, 9),
        "The trials run in {} countries.": (14, 40),
        "Median enrolment is {} participants.": (180, 2400),
        "PubMed lists {} papers on velatrexin.": (17, 40),
        "Trials by status:\n\n- Recruiting: {}": (12, 20),
        "| Status | Trials |\n|-|-|\n| Completed | {} |": (20, 12),
    }
    assert_each(verdicts, "supported", [f.format(n) for f, (n, _) in forms.items()], COUNTED)
    assert_each(verdicts, "unsupported", [f.format(n) for f, (_, n) in forms.items()], COUNTED)


def test_a_wrong_count_is_told_the_right_one_and_a_right_one_is_not_a_match(checker):
    text = f"15 trials are recruiting. 40 trials match, such as {VELA}."
    wrong, right = checker.check(text, COUNTED).sentences
    assert "is 12" in wrong.finding.reason
    assert (right.counted, right.matched) == (1, 0)


def test_a_count_that_nothing_counted_is_unchecked(verdicts):
    texts = [
        "5 trials used a placebo.",
        "40 trials showed a benefit.",
        "2 phase 3 trials are recruiting.",
    ]
    assert_each(verdicts, "unchecked", texts, COUNTED)


def test_numbering_the_cited_trials_is_no_claim(verdicts):
    assert verdicts(f"These two trials are both phase 3 {VELA}{BORVA}.", COUNTED) == ["supported"]


def test_a_count_among_the_cited_trials_is_not_held_to_the_whole_search(verdicts):
    cited = f"{VELA} {BORVA} [NCT99000002]"
    texts = [f"See {cited}. {s} are recruiting." for s in ("2 of the 3 trials", "Of 3 trials, 2")]
    assert_each(verdicts, "unchecked", texts, COUNTED)


def test_what_code_printed_is_labelled_and_never_overrides_a_record(checker):
    text = f"The trials last 31.5 months on average.\n\nThe primary HR was 0.65 {VELA}."
    computed, refuted = checker.check(text, Evidence(computed=["31.48\n0.65"])).sentences
    assert (computed.finding.verdict, computed.computed, computed.matched) == ("unchecked", 1, 0)
    assert (refuted.finding.verdict, refuted.computed) == ("unsupported", 0)


def test_an_askers_number_is_exempt_only_when_it_is_denied(verdicts):
    asked = Evidence(asked="Was the HR 0.65?")
    assert verdicts(f"The HR was 0.78, not 0.65 {VELA}.", asked) == ["supported"]
    assert verdicts(f"Yes, the HR was 0.65 {VELA}.", asked) == ["unsupported"]
    assert verdicts(f"The HR was not 0.78 {VELA}.", asked) == ["unsupported"]


def test_an_account_of_the_search_is_no_claim_about_a_record(checker):
    text = "I searched for recruiting phase 2 trials since 2020. I found no terminated trials."
    for checked in checker.check(text, COUNTED).sentences:
        assert (checked.finding.verdict, checked.needs_mark) == ("unchecked", False)


def test_no_spelling_hides_a_figure(verdicts):
    spellings = [" 0.65x", "0.65", " ０．６５", " 0&#46;65", " 0.**6**5", " 0.6\u200b5", " `0.65`"]
    spellings += [" _0.65_", " 0\\.65", " 0,65", " ٠.٦٥", " 0.<b>65</b>"]
    assert_each(verdicts, "unsupported", [f"The primary HR{s} {VELA}." for s in spellings])


def test_a_quantity_that_cannot_be_read_keeps_its_sentence_from_passing(verdicts):
    quantities = ["⅔", "more than half of them", "dozens", "x0.65", "n300"]
    texts = [f"It is a phase 3 trial, and {q} liked it {VELA}." for q in quantities]
    assert_each(verdicts, "unchecked", texts)


def test_text_past_the_limit_is_refused(checker):
    with pytest.raises(TooLongError, match="at most 40,000"):
        checker.check("a" * (MAX_CHARACTERS + 1))


def test_records_are_fetched_together_and_kept_no_longer_than_the_cache_keeps_them(
    verdicts, registry, monkeypatch
):
    text = f"It is complete {VELA}.\n\nIt enrols 620 patients {BORVA}."
    assert verdicts(text) == ["supported", "supported"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(verdicts, [text] * 4)) == [["supported", "supported"]] * 4
    assert len(registry.requests) == 1

    registry.add(study("NCT99000004", enrollment=700, updated="2026-12-01"))
    later = time.time() + LIFETIME
    monkeypatch.setattr("time.time", lambda: later)
    assert verdicts(text)[1] == "unsupported"
