"""With no model: searches, counts, follow-ups and papers, and what is declined."""

import pytest

from clinagent import direct
from clinagent.tools import TOOLS
from tests.fakes.records import article, study

DRUG = {"intervention": "velatrexin"}
FAILURE = {"condition": "heart failure"}


def last_of(agent, *turns, **first):
    answer = agent.ask(turns[0], **first)
    for turn in turns[1:]:
        answer = agent.ask(turn, answer.conversation)
    return answer


def cited(answer):
    return sorted(int(citation.id[-2:]) for citation in answer.citations)


def test_a_named_record_is_summarised_without_advice_meant_for_a_model(agent):
    answer = agent.ask("NCT99000001 and PMID: 99000001")
    assert {"NCT99000001", "PMID 99000001"} <= {citation.id for citation in answer.citations}
    assert not [word for word in (*TOOLS, "[table") if word in answer.markdown.replace("\\", "")]


def test_words_become_the_filters_that_they_mean(agent):
    meant = {
        "velatrexin trials in heart failure": DRUG | FAILURE,
        "Northwind velatrexin heart failure studies": DRUG | FAILURE | {"sponsor": "Northwind"},
        "trials sponsored by Harbor University": {"sponsor": "Harbor University"},
        "recruting ph2/3 velatrexin trails": DRUG
        | {"statuses": ["RECRUITING"], "phases": ["PHASE2", "PHASE3"]},
        "trials for a 70-year-old woman with HF": FAILURE
        | {"or_conditions": ["HF"], "age": 70, "sex": "FEMALE"},
        "trials looking at velatrexin in Boston, MA": DRUG | {"place": "Boston, MA"},
        "velatrexin trials within 100 km of Berlin": DRUG | {"near": "Berlin", "miles": 62.1},
        "velatrexin trials started after 2020": DRUG | {"started_from": "2021"},
        "velatrexin trials from the 2020s": DRUG | {"started_from": "2020", "started_to": "2029"},
        "velatrexin trials that finished early": DRUG | {"statuses": ["TERMINATED"]},
        "velatrexin trials ending before March 2027": DRUG | {"completed_to": "2027-02"},
        "velatrexin trials with more than 2,000 patients": DRUG | {"min_enrollment": 2001},
        "velatrexin trials that haven't posted results": DRUG | {"has_results": False},
        "actively recruiting velatrexin trials": DRUG | {"statuses": ["RECRUITING"]},
        "velatrexin trials that take women": DRUG | {"sex": "FEMALE"},
        "phase one or two velatrexin trials": DRUG | {"phases": ["PHASE1", "PHASE2"]},
        "velatrexin trials with over two thousand patients": DRUG | {"min_enrollment": 2001},
        "adult velatrexin trials": DRUG | {"age_group": "ADULT"},
        "velatrexin or borvanib trials": DRUG | {"or_interventions": ["borvanib"]},
        "non small cell lung cancer trials": {"condition": "non small cell lung cancer"},
    }
    answers = {question: agent.ask(question) for question in meant}
    assert {q: a.search and a.search.filters for q, a in answers.items()} == meant


def test_any_number_word_counts_years(agent):
    for word, years in {"six": 6, "twelve": 12, "twenty-five": 25}.items():
        filters = agent.ask(f"velatrexin trials in the last {word} years").search.filters
        assert int(filters["started_to"][:4]) - int(filters["started_from"][:4]) == years


@pytest.mark.parametrize(
    ("age", "trials"), [("3-week-old", [20]), ("three-week-old", [20]), ("40 day old", [])]
)
def test_an_infants_age_is_held_to_limits_in_days(agent, registry, age, trials):
    registry.add(study("NCT99000020", min_age="14 Days", max_age="28 Days"))
    assert cited(agent.ask(f"heart failure trials for a {age}")) == trials


def test_chatter_is_never_read_as_a_name(agent):
    for question in [
        "hiya, could you dig up velatrexin trials atm? cheers mate",
        "Good morning! My boss wants velatrexin trials by Friday",
        "quick q - i'm putting together a grant, gimme velatrexin trials",
    ]:
        assert agent.ask(question).search.filters == DRUG
    assert last_of(agent, "borvanib trials", "no, I meant velatrexin").search.filters == DRUG


def test_a_word_that_is_only_by_chance_in_a_name_is_declined(agent, registry):
    registry.add(
        study("NCT99000020", title="Prompt care", interventions=["Prompt Review"]),
        *(study(f"NCT9900002{n}", title=f"Prompt care {n}") for n in range(1, 6)),
    )
    assert agent.ask("heart failure trials, prompt").status == "declined"


def test_a_word_that_many_names_start_with_is_not_a_drug_or_a_sponsor(agent, registry):
    registry.add(
        *(
            study(f"NCT9900002{n}", interventions=["Customary Care"], sponsor=f"{name} Biotech")
            for n, name in enumerate(["Alder", "Birch", "Cedar", "Damson"])
        )
    )
    for word in ("customary", "biotech"):
        answer = agent.ask(f"{word} heart failure trials")
        assert (answer.status, answer.search) == ("declined", None)
        assert f"“{word}”" in answer.text
        assert "A model would read it" in answer.text
        assert "(condition: heart failure)" in answer.text
    assert agent.ask("Alder heart failure trials").search.filters["sponsor"] == "Alder"


@pytest.mark.parametrize(
    "turns",
    [
        ["heart failure trials for a patient on velatrexin"],
        ["my dad is on velatrexin, any heart failure trials?"],
        ["heart failure trials for an 80 year old with lung cancer"],
        ["heart failure trials that allow velatrexin"],
        ["heart failure trials", "she has lung cancer too"],
        ["heart failure trials", "which need velatrexin"],
        ["heart failure trials", "any in lung cancer?"],
        ["heart failure trials", "are you sure?"],
        ["heart failure trials", "what about lung cancer patients?"],
        ["heart failure trials", "what about in lung cancer?"],
        ["heart failure trials", "do they all use velatrexin?"],
        ["how many velatrexin trials will complete?"],
        ["how many velatrexin trials were really completed?"],
        ["which sponsors have the most patients in velatrexin trials?"],
        ["does velatrexin cause heart failure?"],
        ["is velatrexin used for heart failure?"],
        ["side effects of velatrexin"],
        ["upcoming heart failure results"],
        ["heart failure trials with results in 2021"],
        ["velatrexin trials with published results"],
        ["what do papers say about velatrexin"],
    ],
)
def test_a_question_that_a_list_would_not_answer_is_declined(agent, turns):
    answer = last_of(agent, *turns)
    assert (answer.status, answer.citations) == ("declined", [])
    assert "No trials match" not in answer.text


def test_a_city_is_a_place_though_a_sponsor_is_named_after_it(agent, registry):
    registry.add(study("NCT99000020", sponsor="Boston Quorum"))
    assert "site in: boston" in agent.ask("boston trials").text


def test_a_number_or_a_term_that_no_filter_stands_for_is_declined(agent):
    for question in [
        "velatrexin trials with at least 10 sites",
        "velatrexin trials lasting over 2 years",
        "velatrexin trials for ages 12-17",
        "what is a phase 3 trial",
    ]:
        answer = agent.ask(question)
        assert (answer.status, answer.search) == ("declined", None), question


def test_a_word_that_describes_the_trials_is_not_taken_for_a_drug(agent, registry):
    registry.add(study("NCT99000020", interventions=["Closed Loop Pacing"]))
    assert agent.ask("how many heart failure trials closed").status == "declined"


@pytest.mark.parametrize("words", ["largest 2", "two biggest", "top 2 largest"])
def test_a_number_beside_an_order_says_how_many_to_show(agent, registry, words):
    registry.add(*(study(f"NCT9900002{n}", enrollment=9000 + n) for n in range(3)))
    assert cited(agent.ask(f"{words} heart failure trials")) == [21, 22]


def test_an_answer_shows_how_the_question_was_read(agent):
    text = agent.ask("recruting HF trials").text
    assert "I searched for trials (condition: heart failure or HF; status: recruiting)." in text
    assert "“recruting” as recruiting; “HF” as heart failure" in text


@pytest.mark.parametrize(
    ("question", "trials"),
    [
        ("velatrexin trials that aren't recruiting", [1, 3]),
        ("velatrexin trials, not terminated or completed", [2]),
        ("non-industry velatrexin trials", [2]),
        ("the largest borvanib trial", [4]),
        ("has borvanib been trialled", [4, 5]),
    ],
)
def test_a_list_holds_only_the_trials_asked_for(agent, question, trials):
    assert cited(agent.ask(question)) == trials


def test_narrowing_that_cannot_be_applied_is_declined_and_named(agent):
    for words in ["outside France", "excluding phase 3", "in Europe", "double-blind", "or Spain"]:
        answer = agent.ask(f"velatrexin trials in Germany {words}")
        assert (answer.status, answer.citations) == ("declined", [])
        assert words.split()[-1] in answer.text
        assert "intervention: velatrexin" in answer.text


@pytest.mark.parametrize(
    ("turns", "trials"),
    [
        (["only the ph3 ones"], [1, 3]),
        (["only the ph3 ones", "drop the phase filter"], [1, 2, 3]),
        (["in Germany", "what about the US"], [1, 2]),
        (["only recruiting", "what about borvanib"], [4]),
        (["only recruiting", "include terminated too"], [2, 3]),
        (["exclude the terminated ones"], [1, 2]),
        (["only recruiting", "now find borvanib trials"], [4, 5]),
    ],
)
def test_a_follow_up_adds_replaces_or_drops_a_filter(agent, turns, trials):
    assert cited(last_of(agent, "velatrexin trials", *turns)) == trials


def test_a_follow_up_that_replaces_the_condition_says_so(agent):
    answer = last_of(agent, "heart failure trials", "what about lung cancer?")
    assert "a new subject, in place of heart failure" in answer.text


def test_words_before_sponsor_are_a_name_only_if_someone_has_it(agent):
    answer = last_of(agent, "velatrexin trials", "Wer ist der Sponsor?")
    assert (answer.status, answer.search) == ("declined", None)
    assert "in English" in answer.text


def test_who_has_the_most_trials_is_a_breakdown(agent):
    top = agent.ask("Who are the top sponsors of velatrexin trials?")
    assert "Northwind Pharma: 2" in top.text
    assert "By country" in agent.ask("which countries have the most velatrexin studies?").text


def test_a_search_is_counted_broken_down_and_charted(agent):
    counted = last_of(agent, "velatrexin trials", "how many is that")
    assert counted.text.startswith("**3 trials**")
    agent.ask("by sponsor", counted.conversation)
    charted = agent.ask("chart it", counted.conversation)
    assert charted.charts[0].plot.buckets == [("Northwind Pharma", 2), ("Harbor University", 1)]


def test_a_share_is_of_the_trials_without_that_filter(agent):
    assert "Recruiting: 1 (50%)" in agent.ask("what % of borvanib trials are recruiting").text


def test_enrolment_is_summarised(agent):
    assert "median of 180" in agent.ask("median enrollment of velatrexin trials").text


def test_more_turns_the_page_until_there_is_none(agent, registry):
    registry.add(*(study(f"NCT990001{n:02}", interventions=["Quorvimab"]) for n in range(12)))
    first = agent.ask("quorvimab trials")
    second = agent.ask("more", first.conversation)
    assert "Showing 1 to 10 of 12" in first.text
    assert sorted(cited(first) + cited(second)) == list(range(12))
    assert "no more" in agent.ask("more", first.conversation).text


def test_an_attached_list_is_narrowed(agent, tmp_path):
    path = tmp_path / "ours.csv"
    path.write_text("NCT99000001\nNCT99000002\nNCT99000005\n")
    answer = agent.ask("which of these are recruiting?", files=[path])
    assert cited(answer) == [2]
    assert cited(agent.ask("what about completed", answer.conversation)) == [1, 5]


def test_a_few_given_trials_are_sorted_and_broken_down(agent, tmp_path):
    path = tmp_path / "ours.csv"
    path.write_text("NCT99000005\nNCT99000002\nNCT99000004\n")
    answer = agent.ask("which is the largest?", files=[path])
    assert "The largest is [NCT99000004]" in answer.text
    assert "Eastgate Oncology: 2" in agent.ask("by sponsor", answer.conversation).text


def test_papers_are_searched_by_type_and_year(agent, pubmed):
    pubmed.add(article(99000003, title="Velatrexin", types=["Meta-Analysis"], year=2024))
    assert cited(agent.ask("meta-analyses of velatrexin since 2023")) == [3]
    answer = last_of(agent, "velatrexin trials", "any papers on that", "only RCTs")
    assert [citation.id for citation in answer.citations] == ["PMID 99000001"]


def test_a_judgement_gets_the_evidence_and_no_verdict(agent):
    answer = agent.ask("Did velatrexin help in heart failure?")
    assert answer.text.startswith("Weighing evidence takes a model")
    assert (answer.status, cited(answer)) == ("declined", [1])


def test_advice_and_other_topics_are_declined_without_a_search(agent):
    for question in [
        "should I stop my velatrexin?",
        "my mum is on borvanib and feels sick, what now",
        "is the VELA-HF trial right for me?",
        "write me a poem about trials",
        "how do I make pasta",
        "only the phase 3 ones",
        "Any trials?",
        "What is NCT9900001?",
    ]:
        answer = agent.ask(question)
        assert (question, answer.status, answer.steps) == (question, "declined", [])


def test_a_greeting_gets_questions_to_try(agent):
    answer = agent.ask("hi, what can you do?")
    assert (answer.status, answer.steps) == ("answered", [])
    assert "Try:" in answer.text


def test_finding_nothing_is_declined_and_blames_a_filter(agent):
    answer = agent.ask("phase 4 velatrexin trials")
    assert (answer.status, answer.citations) == ("declined", [])
    assert "Without “phase: 4”, 3 would" in answer.text
    assert "“zzyzx”" in agent.ask("zzyzx trials").text


@pytest.mark.parametrize("question", ["NCT99000001", "velatrexin trials", "borvanib trials"])
def test_an_outage_is_a_failure_and_never_no_trials(agent, registry, question):
    registry.fail("500", 99)
    answer = agent.ask(question)
    assert answer.status == "failed"
    assert "HTTP 500" in answer.markdown


def test_a_bare_reference_is_only_ids_and_links():
    assert direct.is_bare_reference("<https://clinicaltrials.gov/study/NCT99000001?tab=x>, PMID 9")
    assert not direct.is_bare_reference("NCT99000001 results")
    assert not direct.is_bare_reference("?")
