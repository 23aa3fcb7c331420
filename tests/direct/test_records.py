"""With no model: questions about particular trials and papers."""

import pytest

from tests.fakes.records import article, outcome, safety, site, study


def last(agent, *questions):
    return [agent.ask(question, "thread") for question in questions][-1]


def cited(answer):
    return [citation.id for citation in answer.citations]


def test_a_question_gets_its_own_answer_and_not_the_whole_record(agent):
    expected = {
        "nct 9900 0001 how many pts enrolled": ["2,400"],
        "sample size + sponser of VELA-HF": ["2,400", "Northwind Pharma"],
        "PCD for <https://clinicaltrials.gov/study/NCT99000002?tab=table>": ["2027-09 (estim"],
        "why was NCT99000003 stopped?": ["Slow enrollment"],
        "how come NCT99000003 was discontinued": ["Slow enrollment"],
        "NCT99000003 never got going, why": ["Slow enrollment"],
        "VELA-HF: how many did they randomise": ["2,400"],
        "who paid for VELA-HF and how many pts": ["Northwind Pharma", "2,400"],
        "how many got dizzy in VELA-HF": ["83/1,202"],
        "how many got placebo in VELA-HF": ["2,400", "2 arms"],
        "what rules you out of VELA-HF": ["eGFR < 20"],
        "what would rule a person out of VELA-HF": ["eGFR < 20"],
        "reason for halting NCT99000003": ["Slow enrollment"],
        "NCT99000003 stopped bc of what": ["Slow enrollment"],
        "whose study is VELA-HF": ["Northwind Pharma"],
        "what phse is VELA-HF": ["3"],
        "what came out of VELA-HF": ["0.78"],
        "where does VELA-HF stand": ["ompleted"],
        "is VELA-HF in print": ["1 linked paper"],
        "VELA-HF sites outside Germany": ["outside Germany", "Boston"],
        "when did enrollment finish in VELA-HF": ["no date for the end of recruitment"],
        "pmids for VELA-HF pls, ta": ["1 linked paper"],
        "what did the control group get in VELA-HF": ["2 arms"],
        "I wonder if VELA-HF is blinded": ["double masking"],
        "start date and enrolment of VELA-HF": ["2,400"],
        "is vela-hf blinded": ["double masking"],
        "what did VELA-HF show": ["192", "241", "0.78", "superiority"],
        "all-cause mortality HR in VELA-HF": ["0.93", "0.73 to 1.18"],
        "SAEs by arm in VELA-HF": ["410/1,202", "452/1,198"],
        "how many died in VELA-HF": ["131/1,202", "140/1,198"],
        "was dizziness more common on active drug in VELA-HF": ["83/1,202", "64/1,198"],
        "AKI in VELA-HF, velatrexin vs placebo": ["Acute kidney injury (serious)", "36/1,202"],
        "eGFR cutoff in VELA-HF": ["Exclusion: eGFR < 20"],
        "can a 90 year old join NCT99000002": ["90 is outside"],
        "does VELA-HF have sites in Germany": ["1 site in Germany", "Berlin"],
        "any VELA-HF sites in France?": ["no sites in France"],
        "results of NCT99000002": ["No results are posted"],
        "papers from VELA-HF": ["1 linked paper"],
        "german sites for VELA-HF": ["1 site in Germany"],
        "why didnt NCT99000003 get anywhere": ["Slow enrollment"],
        "what eGFR does VELA-HF need": ["eGFR < 20"],
        "sponsor and N for VELA-HF": ["Northwind Pharma", "2,400"],
        "how many hospitals are participating in VELA-HF": ["Berlin"],
        "in/exclusion for VELA-HF": ["inclusion criteria", "exclusion criteria"],
    }
    for question, wanted in expected.items():
        answer = agent.ask(question)
        assert answer.status == "answered", question
        assert [text for text in wanted if text not in answer.text] == [], answer.text
        assert len(answer.text) < 700, question
        assert answer.notices == [], question


def test_a_missing_value_is_explained_and_a_missing_event_is_not_called_zero(agent, registry):
    median = outcome("Time to Relapse", {"Velatrexin": (20, "NA"), "Placebo": (20, 9)})
    median["classes"][0]["categories"][0]["measurements"][0]["comment"] = "Too few events"
    registry.add(study("NCT99000010", outcomes=[median]))
    assert "Too few events" in agent.ask("time to relapse in NCT99000010").text
    assert "may still have occurred" in agent.ask("rate of gout in VELA-HF").text


def test_a_word_with_two_readings_is_settled_by_the_rest_of_the_question(agent):
    expected = {
        "what date did VELA-HF open": "The dates of",
        "is VELA-HF open": "The status of",
        "when does VELA-HF read out": "The primary completion date",
        "VELA-HF readout": "Primary outcome",
        "dizziness by dose in VELA-HF": "In VELA-HF",
        "what was the high dose in VELA-HF": "VELA-HF [NCT99000001] has 2 arms",
    }
    for question, opening in expected.items():
        assert agent.ask(question).text.startswith(opening), question
    assert "primary completion date" in agent.ask("VELA-HF readout").text


@pytest.mark.parametrize(
    ("question", "unread"),
    [
        ("did VELA-HF change its primary outcome?", "“change”"),
        ("what was the original enrolment of VELA-HF", "“original”"),
        ("status of FDA approval for VELA-HF", "“fda approval”"),
        ("were the criteria of VELA-HF relaxed", "“relaxed”"),
        ("deaths in VELA-HF within 30 days", "“30”"),
        ("SAEs by arm in VELA-HF among vegetarians", "“vegetarians”"),
        ("andean sites for VELA-HF", "“andean”"),
        ("which had the lower NNT, VELA-HF or NCT99000004", "“nnt”"),
        ("has PMID 99000001 been replicated", "“replicated”"),
    ],
)
def test_a_word_that_the_answer_would_pass_over_is_declined_by_name(agent, question, unread):
    answer = agent.ask(question)
    assert answer.status == "declined"
    assert unread in answer.text
    assert "0.78" not in answer.text


@pytest.mark.parametrize(
    "turns",
    [
        ["results of VELA-HF in women"],
        ["VELA-HF deaths by country"],
        ["enrolment rate of VELA-HF"],
        ["median follow up in VELA-HF"],
        ["planned enrolment of VELA-HF"],
        ["who was the first sponsor of VELA-HF"],
        ["why was that dose used in VELA-HF"],
        ["how many patients per site in VELA-HF"],
        ["has VELA-HF updated its primary endpoint"],
        ["which worked better, VELA-HF or NCT99000004"],
        ["results of VELA-HF", "what about women"],
        ["results of VELA-HF", "why?"],
        ["deaths in VELA-HF", "compared with NCT99000004?"],
        ["deaths in VELA-HF", "lung cancer only"],
        ["how many patients were planned for VELA-HF"],
        ["how complete was follow-up in VELA-HF"],
        ["was the result of VELA-HF down to mortality or to something else?"],
        ["did women get as much out of velatrexin as men in VELA-HF?"],
        ["which secondary endpoints did VELA-HF not meet?"],
        ["which endpoints did VELA-HF miss?"],
        ["who wasn't followed up in VELA-HF?"],
        ["which sites are in both VELA-HF and NCT99000004"],
        ["how many had both dizziness and pneumonia in VELA-HF?"],
        ["average hazard ratio of VELA-HF and NCT99000004"],
        ["were the arms of VELA-HF different?"],
        ["would you have stopped VELA-HF?"],
        ["is the comparator in VELA-HF ok?"],
        ["were the SAEs in VELA-HF related to the drug?"],
        ["how many events did VELA-HF need"],
        ["who sponsors VELA-HF", "what else do they sponsor?"],
        ["SAEs in VELA-HF", "what about pneumonia patients?"],
        ["how did the youngest patients in VELA-HF do?"],
        ["who sponsors VELA-HF", "did they write the paper?"],
        ["results of VELA-HF", "is that better than NCT99000004?"],
    ],
)
def test_known_words_that_together_ask_for_something_else_are_declined(agent, turns):
    answer = last(agent, *turns)
    assert answer.status == "declined"
    assert "A model would read it" in answer.text


def test_a_plain_word_is_a_trials_acronym_only_where_a_name_would_stand(agent, registry):
    registry.add(study("NCT99000010", acronym="REPEAT"))
    answer = last(agent, "VELA-HF", "how many people to repeat it against an active comparator?")
    assert answer.status == "declined"
    assert cited(agent.ask("who ran repeat and when did it start")) == ["NCT99000010"]


def test_a_class_of_drugs_that_opens_a_title_is_not_the_trials_name(agent, registry):
    registry.add(study("NCT99000010", title="XR2 Inhibitors, Ketones and the Heart"))
    answer = last(agent, "heart failure trials", "only those that allow XR2 inhibitors")
    assert (answer.status, cited(answer)) == ("declined", [])


def test_the_kind_of_an_arm_is_not_an_event_and_a_name_may_end_in_a_numeral(agent, registry):
    arms = {"Treated": (87, 1, 46, 50), "Control": (33, 0, 20, 21)}
    events = safety(arms, serious={"Device shock": (1, 0)})
    device = {"type": "DEVICE", "name": "Valve Ring"}
    registry.add(
        study("NCT99000010", acronym="RING I", interventions=[device], adverse_events=events)
    )
    assert "46/87" in agent.ask("serious events in RING I, device vs control").text


def test_an_outcome_is_found_by_its_words_or_else_declined(agent, registry):
    pressure = outcome("Mean 24-hour Systolic Blood Pressure", {"Velatrexin": (20, 131)})
    registry.add(study("NCT99000010", outcomes=[pressure]))
    assert "131" in agent.ask("24h systolic bp per group in NCT99000010").text
    for other in ("quality of life", "blood loss volume"):
        assert agent.ask(f"{other} results in NCT99000010").status == "declined"


def test_half_of_one_of_the_grammars_phrases_names_no_trial(agent, registry):
    registry.add(study("NCT99000010", acronym="LEAD", sponsor="Harbor University"))
    answer = agent.ask("how many phase 3s has Northwind run as lead sponsor")
    assert answer.search.filters == {"sponsor": "Northwind", "phases": ["PHASE3"]}
    assert "NCT99000010" not in cited(agent.ask("Northwind as lead sponsor"))


def test_a_topic_that_is_waved_away_is_left_out(agent):
    assert agent.ask("VELA-HF: not the results, just the design").text.startswith("The design")


def test_neither_two_letters_nor_an_ordinal_reads_as_a_name(agent, registry):
    registry.add(study("NCT99000010", acronym="PA"), study("NCT99000011", acronym="FIRST"))
    assert "enrolment of [NCT99000010]" in agent.ask("size of NCT99000010").text
    answer = last(agent, "NCT99000001 vs NCT99000002", "which started first")
    assert cited(answer) == ["NCT99000001", "NCT99000002"]


def test_a_drug_is_searched_for_though_a_trial_has_it_as_an_acronym(agent, registry):
    registry.add(study("NCT99000010", acronym="quorafil", interventions=["Quorafil"]))
    assert "intervention: quorafil" in agent.ask("is there a phase 3 of quorafil").text


def test_what_the_record_cannot_tell_is_not_passed_over(agent):
    assert agent.ask("drug-related SAEs in VELA-HF").status == "declined"
    assert agent.ask("trials like NCT99000001").status == "declined"
    assert last(agent, "VELA-HF", "which had more deaths").status == "declined"


def test_a_site_has_its_own_status(agent, registry):
    sites = [site("Odense", "Denmark", status="NOT_YET_RECRUITING")]
    registry.add(study("NCT99000010", status="RECRUITING", sites=sites))
    assert "not yet recruiting" in agent.ask("is NCT99000010 recruiting in Odense?").text


def test_an_old_id_and_a_shared_name_say_which_trial_was_read(agent, registry):
    registry.add(study("NCT99000010", acronym="VELA-HF", aliases=["NCT99000011"], enrollment=7))
    assert "NCT99000011 is an old id of [NCT99000010]" in agent.ask("size of NCT99000011").text
    answer = agent.ask("size of VELA-HF")
    assert cited(answer) == ["NCT99000001"]
    assert "also fits NCT99000010" in answer.text


def test_a_disease_or_its_initials_is_not_taken_for_a_trial(agent, registry):
    registry.add(
        study("NCT99000010", title="Borvanib in Stiff Lung Disease (SLD)", conditions=["Fibrosis"]),
        study("NCT99000011", acronym="GOUT", conditions=["Chronic Gout"]),
        study("NCT99000012", title="Borvanib Again (Phase III)"),
    )
    for question in ("status of SLD", "status of gout", "recruiting phase III borvanib"):
        assert "The status of" not in agent.ask(question).text


@pytest.mark.parametrize(
    ("questions", "trial", "wanted"),
    [
        (["VELA-HF", "and its serious side effects?"], "NCT99000001", "410/1,202"),
        (["is NCT99000003 still active", "why?"], "NCT99000003", "Slow enrollment"),
        (["deaths in VELA-HF", "and in the placebo group?"], "NCT99000001", "140/1,198"),
        (["SAEs in VELA-HF", "what about pneumonia"], "NCT99000001", "48/1,202"),
        (["VELA-HF", "how much dizziness did they see"], "NCT99000001", "83/1,202"),
        (["who sponsors VELA-HF", "what about NCT99000002"], "NCT99000002", "lead sponsor of"),
        (["who sponsors VELA-HF", "same for NCT99000002"], "NCT99000002", "lead sponsor of"),
        (["NCT99000004 vs VELA-HF", "who sponsors the second one"], "NCT99000001", "Northwind"),
        (["which trial is PMID 99000001 from", "how big was it"], "NCT99000001", "2,400"),
    ],
)
def test_a_follow_up_is_about_the_trial_that_it_points_at(agent, questions, trial, wanted):
    answer = last(agent, *questions)
    assert cited(answer) == [trial]
    assert wanted in answer.text


def test_another_subject_is_never_answered_from_the_last_trial(agent):
    for question in ("primary outcome of ZORB-9", "exclusion criteria for zorblax"):
        answer = last(agent, "VELA-HF", question)
        assert (answer.status, cited(answer)) == ("declined", [])


def test_trials_are_compared_overall_or_on_one_topic(agent):
    overall = agent.ask("compare VELA-HF and NCT99000004")
    assert overall.tables[0].columns[1:] == ["NCT99000001", "NCT99000004"]
    sizes = agent.ask("which is bigger, NCT99000004 or VELA-HF?")
    assert sizes.text.startswith("From the largest to the smallest: VELA-HF")
    assert not sizes.tables


def test_named_trials_can_be_drawn(agent):
    answer = agent.ask("forest plot of VELA-HF")
    assert [row.estimate for row in answer.charts[0].plot.rows] == [0.78]


def test_a_name_may_be_made_of_the_grammars_own_words(agent, registry):
    registry.add(study("NCT99000010", acronym="FLOW"), study("NCT99000011", acronym="PROVE-XY"))
    assert cited(agent.ask("who sponsors FLOW?")) == ["NCT99000010"]
    assert cited(agent.ask("prove xy sponsor")) == ["NCT99000011"]


def test_a_retraction_is_said_first(agent, pubmed):
    assert agent.ask("who wrote PMID 99000002").text.startswith("**Retracted")
    pubmed.add(article(99000003, doi="10.1000/invented"))
    assert "10.1000/invented" in agent.ask("doi of PMID 99000003").text


def test_a_judgement_gets_the_figures_and_no_verdict(agent):
    judged = agent.ask("did VELA-HF work?")
    assert "0.78" in judged.text
    assert "model would be needed" in judged.notices[0]


def test_a_long_list_is_cut_and_says_so(agent, registry):
    registry.add(study("NCT99000010", exclusion=[f"Rule {n} " + "word " * 30 for n in range(90)]))
    answer = agent.ask("exclusion criteria of NCT99000010")
    assert len(answer.markdown) < 6000
    assert "more in the record" in answer.text


@pytest.mark.parametrize("question", ["status of NCT99000001", "status of VELA-HF"])
def test_an_outage_is_a_failure_that_names_the_service(agent, registry, question):
    registry.fail("500", 99)
    answer = agent.ask(question)
    assert answer.status == "failed"
    assert "ClinicalTrials.gov" in answer.text
