"""Locate, read and confirm, through `ask` and `check`."""

import json

import pytest

from clinagent import ClinAgent, ClinAgentError
from tests.fakes.model import calls, error
from tests.fakes.reader import numbered
from tests.fakes.records import article, outcome, study

A, B = "NCT99000001", "NCT99000002"
READ = calls(("search_trials", {"nct_ids": [A], "sections": ["results"]}))
RIGHT = f"The primary outcome's hazard ratio was 0.78 [{A}]."
SWAPPED = f"It occurred in 241 on velatrexin and 192 on placebo [{A}]."
SIZE = f"The trial enrolled 2,400 participants [{A}]."


def ask(model, agent, *drafts, question="Did velatrexin help?", first=READ):
    model.script(first, *drafts)
    return agent.ask(question)


def verdict(agent, text):
    (finding,) = agent.check(text, reader=True)
    return finding.verdict


def test_one_call_with_no_tools_or_history_reads_the_whole_answer(model, reader, agent):
    reader.finds("0.78", "borne_out", line="0.78")
    reader.finds("Ask me", "no_claim")
    answer = ask(model, agent, f"{RIGHT} {SIZE} Ask me for more.")

    (reading,) = reader.requests
    assert (reading.tools, len(reading.messages)) == ([], 1)
    assert (answer.usage.model_calls, answer.usage.input_tokens) == (3, 300)
    assert [(f.sentence, f.verdict) for f in answer.findings] == [
        (RIGHT, "supported"),
        (SIZE, "supported"),
    ]
    assert "Hazard Ratio (HR) 0.78" in answer.findings[0].evidence[0]
    assert "every claim matches its record" in answer.footer


def test_the_answering_model_reads_unless_another_is_named(model, monkeypatch):
    monkeypatch.delenv("CLINAGENT_READER")
    model.script(READ, SIZE, '{"sentences": [{"s": 1, "lines": [1], "verdict": "borne_out"}]}')
    with ClinAgent() as agent:
        assert agent.ask("How big was VELA-HF?").findings[0].verdict == "supported"


@pytest.mark.parametrize("reply", ["You are welcome.", "[declined] Please ask her clinician."])
def test_an_answer_that_claims_nothing_is_not_read(model, reader, agent, reply):
    first = ask(model, agent, SIZE)
    model.script(reply)
    answer = agent.ask("Thanks. What should she take?", first.conversation)
    assert (len(reader.requests), answer.findings, str(answer.checked)) == (1, [], "")


def test_an_uncited_follow_up_is_read_beside_the_record_under_discussion(model, reader, agent):
    first = ask(model, agent, SIZE)
    model.script("It was randomized.")
    answer = agent.ask("How were people assigned?", first.conversation)
    assert [f.verdict for f in answer.findings] == ["supported"]


def test_a_repair_is_given_the_line_and_only_what_changed_is_read_again(model, reader, agent):
    reader.finds("241 on velatrexin", "contradicted", line="192")
    mended = f"It occurred in 192 on velatrexin and 241 on placebo [{A}]."
    answer = ask(model, agent, f"{SIZE} {SWAPPED}", f"{SIZE} {mended}")

    assert "Velatrexin (n=1,202): 192" in model.requests[-1].question
    assert list(numbered(reader.requests[-1], "S").values()) == [mended]
    assert (answer.text, answer.usage.model_calls) == (f"{SIZE} {mended}", 5)


def test_what_fails_twice_gives_way_to_the_records_own_line(model, reader, agent):
    reader.finds("241 on velatrexin", "contradicted", line="192")
    answer = ask(model, agent, *[f"- {SWAPPED} {SIZE}"] * 2)

    assert answer.text.startswith(f"- The record [{A}] says: “Primary outcome:")
    assert "Velatrexin (n=1,202): 192" in answer.text
    assert answer.text.endswith(SIZE)
    assert [finding.sentence for finding in answer.removed] == [SWAPPED]


def test_a_wrong_row_or_header_does_not_take_the_true_rows_with_it(model, reader, agent):
    reader.finds("n=999", "contradicted", line="192")
    reader.finds("Deaths", "contradicted", line="^Deaths")
    good = f"| Primary [{A}] | 192 |"
    table = f"| Outcome | Velatrexin (n=999) |\n| - | - |\n{good}\n| Deaths [{A}] | 241 |"
    text = ask(model, agent, table, table).text
    assert text.startswith(f"| Outcome | Velatrexin (n=…) |\n| - | - |\n{good}\n\nThe record")
    assert "Deaths (all causes)" in text


def test_a_reader_cannot_wave_a_cited_figure_through_as_no_claim(model, reader, agent):
    reader.finds("241", "no_claim", line="")
    answer = ask(model, agent, f"{RIGHT} {SWAPPED}")
    assert answer.text == f"{RIGHT} {SWAPPED}†"


def test_a_header_that_only_names_trials_is_not_marked(model, reader, agent):
    reader.finds("VELA 2", "no_claim")
    table = f"| | VELA 2 [{A}] |\n| - | - |\n| Enrolled | 2,400 |"
    assert ask(model, agent, table).text == table


def test_the_reader_is_told_how_a_list_was_sorted(model, reader, agent):
    largest = calls(("search_trials", {"intervention": "velatrexin", "sort": "largest"}))
    ask(model, agent, f"The largest is VELA-HF [{A}].", first=largest)
    assert "Listed by largest\nL" in reader.requests[0].question
    assert f"No. 1: [{A}]" in reader.requests[0].question


def test_the_rules_do_not_call_a_figure_wrong_that_the_closed_list_gives(registry, agent):
    responders = outcome("Responders", {"Velatrexin": (1357, 973)})
    responders["classes"][0]["title"] = "Day 729 (n=1187)"
    registry.add(study("NCT99000101", outcomes=[responders]))
    (finding,) = agent.check("At day 729, 82% on velatrexin were responders [NCT99000101].")
    assert finding.verdict == "unchecked"


def test_only_a_claim_that_is_in_no_line_is_marked(model, reader, agent):
    aside = f"Its newsletter was monthly [{A}]."
    reader.finds("newsletter", "not_found")
    reader.finds("| Trial", "no_claim")
    reader.finds("Weekly", "not_found")
    answer = ask(
        model, agent, f"{RIGHT}† {aside}\n\n| Trial | News |\n| - | - |\n| [{A}] | Weekly |"
    )
    assert answer.text.startswith(f"{RIGHT} {aside}†")
    assert answer.text.endswith("| Weekly† |")
    assert "1 of 3 claims matched to a record · † found in no line" in answer.markdown


@pytest.mark.parametrize("reply", [error(400), "I cannot help.", '{"sentences": "all fine"}'])
def test_without_a_reading_the_answer_is_posted_and_says_so_once(model, reader, agent, reply):
    reader.script(reply)
    text = f"Lo studio ha arruolato 2.400 pazienti [{A}]. HR 0,78 [{A}]."
    answer = ask(model, agent, text)
    assert answer.text == text
    assert answer.markdown.count("checked by rules only (the reader failed)") == 1


def test_a_reader_that_is_down_is_left_alone_and_the_model_is_not(model, reader, agent):
    reader.respond = error(503)
    ask(model, agent, SIZE)
    tried = len(reader.requests)
    assert (ask(model, agent, SIZE).text, len(reader.requests)) == (SIZE, tried)


def test_stop_ends_a_reading(model, reader, agent):
    model.script(READ, SIZE)
    assert agent.ask("How big?", cancelled=lambda: bool(reader.requests)).status == "failed"


@pytest.mark.parametrize("has_reader", [True, False])
def test_a_figure_that_is_in_nothing_retrieved_never_stands(model, request, has_reader):
    if has_reader:
        request.getfixturevalue("reader")
    invented = f"Lo studio ha arruolato 7.431 pazienti [{A}]."
    with ClinAgent() as agent:
        answer = ask(model, agent, invented, invented)
        assert "7.431" not in answer.markdown
        assert "nothing that was retrieved" in answer.removed[0].reason
        assert agent.check(invented, reader=has_reader)[0].verdict == "unchecked"


@pytest.mark.parametrize("has_reader", [True, False])
@pytest.mark.parametrize(
    "true",
    [
        "Only 46 patients were analysed for pain [NCT99000101].",
        "La durata mediana è stata di 12,6 ore [PMID 99000101].",
        "La recidiva ha colpito il 14% dei pazienti [PMID 99000101].",
        "Die Rate betrug 28% der Kontrolle [PMID 99000101].",
        "Se analizaron 141 pacientes [PMID 99000101].",
        "絶対差は約29ポイントです [PMID 99000101]。",
    ],
)
def test_a_figure_worked_out_from_a_line_is_not_taken_for_an_invention(
    model, registry, pubmed, request, has_reader, true
):
    if has_reader:
        request.getfixturevalue("reader")
    pain = outcome(
        "Pain", {"Velatrexin": (22, 11.7), "Placebo": (24, 22.5)}, unit="mm", param="MEAN"
    )
    registry.add(study("NCT99000101", enrollment=50, outcomes=[pain]))
    abstract = (
        "We analysed 80 on velatrexin and 61 on placebo. Ventilation lasted 757 min. "
        "Decline was 0.053 and 0.192. Clots recurred in 57 of 411. "
        "Relapse was rarer (34.6% vs. 64.0%)."
    )
    pubmed.add(article(99000101, abstract=abstract))
    both = calls(
        ("search_trials", {"nct_ids": ["NCT99000101"], "sections": ["results"]}),
        ("search_pubmed", {"pmids": ["99000101"]}),
    )
    with ClinAgent() as agent:
        answer = ask(model, agent, true, true, first=both)
    assert (answer.repaired, answer.removed) == ([], [])


@pytest.mark.parametrize(("share", "is_supported"), [(28, True), (41, False)])
def test_a_share_may_rest_on_two_sentences(model, reader, pubmed, agent, share, is_supported):
    abstract = "Decline was 0.053 on velatrexin. It was safe. Decline was 0.192 on placebo."
    pubmed.add(article(99000101, abstract=abstract))
    reader.finds("as fast", "borne_out", line="Decline was")
    said = verdict(agent, f"The decline was {share}% as fast [PMID 99000101].")
    assert (said == "supported") == is_supported


@pytest.mark.parametrize(
    "figure",
    [
        "2.400",
        "2 400",
        "2'400",
        "٢٤٠٠",
        "２,４００",
        "२,४००",
        "two thousand four hundred",
        "0,78",
        "0·78",
        "٠٫٧٨",
        "16%",  # 192 of 1,202
        "4.1 percentage points",
        "22% lower",
        "NNT 24",
        "433 of 2,400",
    ],
)
def test_code_confirms_any_convention_and_the_closed_list(reader, agent, figure):
    reader.finds("", "borne_out", line="192|0.78")
    assert verdict(agent, f"For the primary outcome, {figure} [{A}].") == "supported"


@pytest.mark.parametrize("figure", ["0.61", "0,87", "2,431", "17.9%", "NNT 47", "131"])
def test_a_reader_cannot_pass_a_number_that_is_not_in_the_lines_it_names(reader, agent, figure):
    reader.finds("", "borne_out", line="192|0.78")
    assert verdict(agent, f"For the primary outcome, {figure} [{A}].") == "unchecked"


def test_a_verdict_needs_a_line_of_the_record_that_is_cited(reader, agent):
    reader.finds("unnamed", "contradicted")
    reader.finds("borrowed", "borne_out", line="2,400")
    reader.finds("accused", "contradicted", line="2,400")
    text = f"{SIZE}\n\nIt is unnamed [{A}].\n\nIt borrowed 2,400 [{B}].\n\nIt is accused [{B}]."
    verdicts = [finding.verdict for finding in agent.check(text, reader=True)]
    assert verdicts == ["supported", "unchecked", "unchecked", "unchecked"]


def test_the_askers_own_values_are_no_claim_about_the_record(model, reader, agent):
    text = f"At 73, with an eGFR of 38.5, she is within its age limits [{A}]."
    answer = ask(model, agent, text, question="My patient is 73, eGFR 38.5. Is she too old?")
    assert (answer.text, answer.findings[0].verdict) == (text, "supported")


def test_counts_are_read_and_still_known_to_a_follow_up(model, reader, agent):
    search = calls(
        ("search_trials", {"intervention": "velatrexin"}),
        ("analyze_trials", {"code": "print(len(trials) * 1.37)"}),
    )
    reader.finds("match", "borne_out", line="matching")
    reader.finds("score", "borne_out", line="^4.11")
    first = ask(model, agent, "3 trials match.", first=search)
    model.script("3 trials match. The computed score is 4.11.")
    answer = agent.ask("How many, again?", first.conversation)
    assert [finding.verdict for finding in answer.findings] == ["supported", "unchecked"]
    assert (answer.checked.counted, answer.checked.computed, answer.checked.marked) == (1, 1, 0)


def test_a_long_text_is_read_in_parts_that_keep_their_headings(reader, agent):
    rows = "\n".join(f"| Row {'x' * n} [{A}] | 2,400 |" for n in range(70))
    findings = agent.check(f"| Trial | Enrolled |\n| - | - |\n{rows}", reader=True)
    assert (len(findings), len(reader.requests)) == (71, 2)
    assert "(context) | Trial | Enrolled |" in reader.requests[1].question


def test_a_reply_is_understood_inside_a_fence_and_up_to_where_it_breaks_off(reader, agent):
    entry = json.dumps({"s": "S1", "lines": ["L1", 9999], "verdict": "Borne out"})
    reader.script(f'Here you are:\n```json\n{{"sentences": [{entry}, {{"s": 2, "li')
    first, second = agent.check(f"{SIZE} Its newsletter was monthly [{A}].", reader=True)
    assert (first.verdict, second.verdict) == ("supported", "unchecked")


def test_a_sentence_that_the_reader_passed_over_says_so(reader, agent):
    reader.script(json.dumps({"sentences": [{"s": 1, "lines": [1], "verdict": "borne_out"}]}))
    read, unread = agent.check(f"{SIZE} {RIGHT}", reader=True)
    assert ("rules did" in read.reason, "rules did" in unread.reason) == (False, True)


def test_a_percentage_may_be_of_the_denominator_in_its_rows_name(registry, reader, agent):
    responders = outcome("Responders", {"Velatrexin": (1357, 973)})
    responders["classes"][0]["title"] = "Day 729 (n=1187)"
    registry.add(study("NCT99000101", outcomes=[responders]))
    assert verdict(agent, "At day 729, 82% had responded [NCT99000101].") == "supported"
    assert verdict(agent, "At day 729, 88% had responded [NCT99000101].") == "unchecked"


def test_a_record_fetched_in_part_tells_the_reader_nothing_false(model, reader, agent):
    both = calls(("search_trials", {"nct_ids": [A, B]}))
    ask(model, agent, f"It ran at 2 sites [{A}].", first=both)
    assert "2 sites" in reader.requests[0].question
    assert "no sites" not in reader.requests[0].question


def test_each_thing_that_a_sentence_lists_brings_its_line(reader, agent):
    agent.check(
        f"Hypotension, dizziness, pneumonia and kidney injury were seen [{A}].", reader=True
    )
    lines = " ".join(numbered(reader.requests[0], "L").values())
    assert all(event in lines for event in ("Hypotension", "Dizziness", "Pneumonia", "kidney"))


def test_check_uses_no_model_unless_asked_and_shows_the_nearest_lines(reader, agent):
    (finding,) = agent.check(f"Il rapporto di rischio era 0,78 [{A}].")
    assert (finding.verdict, reader.requests) == ("unchecked", [])
    assert "0.78" in finding.evidence[0]


def test_asking_for_a_reader_that_is_not_there_is_an_error(agent):
    with pytest.raises(ClinAgentError, match="CLINAGENT_READER"):
        agent.check(SIZE, reader=True)
