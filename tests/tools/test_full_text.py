"""A paper's open text: found by any of its names, read, cited and checked."""

import pytest

from clinagent import ClinAgent, Settings
from tests.fakes.full_texts import full_text
from tests.fakes.model import calls
from tests.fakes.records import article

OPEN, DOI = "PMC9900001", "10.5555/open(9900001)x"
INDEXED, ITS_TEXT = "PMID 99000020", "PMC9900002"
TRIAL = "NCT99000001"
HICCUPS = "Hiccups | Week 12, Velatrexin: 437 [a] | Week 12, Placebo: 219"


@pytest.fixture(autouse=True)
def papers(pubmed):
    pubmed.full_texts[OPEN] = full_text(OPEN)
    pubmed.full_texts[ITS_TEXT] = full_text(ITS_TEXT, pmid="99000020")
    pubmed.add(article(99000020, pmc_id=ITS_TEXT, retracted=True))


def finding(words, paper=OPEN):
    return calls(("search_pubmed", {"pmids": [paper], "find": words}))


def test_find_gives_a_row_under_its_headings_with_its_own_footnote(tools, pubmed):
    text = tools.papers(pmids=[OPEN], find="hiccups").text
    assert HICCUPS in text and "[a] Two were severe." in text
    assert "Weighed at home" not in text and "moved house" not in text
    assert len(pubmed.requests) == 1


def test_a_section_comes_whole_with_no_reference_mark_and_with_the_minus_read(tools):
    text = tools.papers(pmids=[OPEN], sections="Results").text
    assert "We randomised 2380 patients.\n" in text and "Velatrexin: -1.7 [b]" in text
    assert "exercise time" not in text


def test_words_that_the_paper_lacks_are_named_with_what_it_has(tools):
    text = tools.papers(pmids=[OPEN], find="gout").text
    assert (
        f"Not in the abstract, text or tables of {OPEN}: gout." in text and "Table 1: Harms" in text
    )


@pytest.mark.parametrize(
    ("typed", "cited"),
    [
        (f"https://www.ncbi.nlm.nih.gov/pmc/articles/{OPEN}/", OPEN),
        ("pmcid: 9900001", OPEN),
        (f"who wrote https://doi.org/{DOI}?", OPEN),
        (ITS_TEXT, INDEXED),
        ("doi:10.5555/99000020.", INDEXED),
    ],
)
def test_a_pmc_id_or_a_doi_finds_its_paper_with_no_model(agent, typed, cited):
    answer = agent.ask(typed, "thread")
    assert [citation.id for citation in answer.citations] == [cited]
    assert answer.footer[0].endswith("abstract only")
    assert "Okafor A" in agent.ask("who wrote that paper?", "thread").text


def test_no_such_paper_is_told_from_an_outage(agent, pubmed, no_waits):
    assert "PubMed Central has no record of PMC404" in agent.ask("PMC404").text
    assert "no record with the DOI 10.5555/none" in agent.ask("10.5555/none").text
    pubmed.fail("500", count=99)
    assert [agent.ask(name).status for name in ("PMC500", "10.5555/down")] == ["failed"] * 2


def test_a_paper_read_by_pmc_id_shows_the_retraction_that_pubmed_knows(tools):
    assert f"[{INDEXED}] (RETRACTED)" in tools.papers(pmids=[ITS_TEXT], find="hiccups").text


def test_a_withheld_body_is_abstract_only(model, agent, pubmed):
    pubmed.full_texts[OPEN] = full_text(OPEN, body="")
    model.script(finding("hiccups"), f"It was tried in winter [{OPEN}].")
    assert agent.ask("Any hiccups?").footer[0].endswith("abstract only")


def test_the_text_of_another_paper_is_never_taken_for_a_pmids(tools, pubmed):
    pubmed.full_texts[ITS_TEXT] = full_text(ITS_TEXT, pmid="12345")
    assert "ABSTRACT ONLY" in tools.papers(pmids=[INDEXED], find="hiccups").text


@pytest.mark.parametrize(
    "body",
    ["<sec>" * 5_000 + "</sec>" * 5_000, "<p>" + "long " * 1_100_000 + "</p>"],
    ids=["deep", "huge"],
)
def test_absurd_xml_is_refused_once_and_the_abstract_stands(tools, pubmed, body):
    pubmed.full_texts[ITS_TEXT] = full_text(ITS_TEXT, body=body)
    result = tools.papers(pmids=[INDEXED], find="hiccups")
    assert "too large" in result.text and "An invented abstract" in result.text
    assert len(pubmed.requests) == 2


@pytest.mark.parametrize(
    ("asked", "cited"), [(OPEN, OPEN), (INDEXED, INDEXED), (INDEXED, ITS_TEXT)]
)
def test_an_answer_from_a_table_is_checked_and_says_what_was_read(
    model, reader, agent, asked, cited
):
    reader.finds("437", "borne_out", line="Hiccups")
    model.script(finding("hiccups", asked), f"Hiccups affected 437 on velatrexin [{cited}].")
    answer = agent.ask("Any hiccups?")
    (claim,) = answer.findings
    assert claim.verdict == "supported" and HICCUPS in claim.evidence[0]
    assert any(f"full text of {cited}, licence CC BY-NC 4.0" in line for line in answer.footer)
    assert "moved house" not in reader.requests[0].question


def test_with_no_reader_a_true_figure_stays_and_an_invented_one_goes(model, agent):
    draft = f"Hiccups affected 437 [{OPEN}]. Hiccups lasted 58.3 days [{OPEN}]."
    model.script(finding("hiccups"), draft, draft)
    answer = agent.ask("Any hiccups?")
    assert "affected 437" in answer.text and "58.3" not in answer.text


@pytest.mark.parametrize("name", [OPEN, f"doi:{DOI}", INDEXED])
def test_a_pasted_text_is_checked_against_the_full_text(reader, agent, name):
    text = f"Hiccups affected 437 on velatrexin ({name})."
    (by_code,), (by_reader,) = agent.check(text), agent.check(text, reader=True)
    assert (by_code.verdict, by_reader.verdict) == ("unchecked", "supported")
    assert HICCUPS in by_code.evidence[0]


def test_a_figure_from_an_unknown_doi_is_not_held_against_a_trial(agent):
    (claim,) = agent.check(f"{TRIAL} enrolled 2,380 participants (doi:10.5555/none).")
    assert claim.verdict == "unchecked"


def test_a_paper_that_only_pmc_has_is_exported(agent):
    lines = agent.export(agent.ask(OPEN), "ris").data.decode().splitlines()
    assert {"TY  - JOUR", "AU  - Okafor, A. B.", "VL  - 12", f"DO  - {DOI}"} <= set(lines)


def test_a_protocol_is_marked_where_it_is_cited(agent, pubmed):
    pubmed.full_texts[OPEN] = full_text(OPEN, subject="Study Protocol")
    assert agent.ask(OPEN).citations[0].warning == "A protocol, not a report of results"


def test_the_strongest_designs_come_first_from_all_the_matches(tools, pubmed):
    trial = ["Randomized Controlled Trial"]
    pubmed.add(
        article(101, title="Zorb", types=trial),
        article(102, title="Zorb", types=["Meta-Analysis", *trial]),
        article(103, title="Zorb", types=["Practice Guideline"]),
        article(104, title="Zorb", types=["Clinical Trial Protocol", *trial]),
        article(105, title="Zorb", types=trial, retracted=True),
        *(article(pmid, title="Zorb", types=["Case Reports"]) for pmid in range(106, 112)),
    )
    pages = [tools.papers(query="zorb", sort="evidence", limit=4, page=n) for n in (1, 2, 3)]
    rows = [row for page in pages for row in page.tables[0].rows]
    designs = ["Guideline", "Meta-analysis", "Randomised trial", "Case report"]
    assert [row[2] for row in rows[:4]] == designs
    assert len({row[0] for row in rows}) == len(rows) == 11
    assert [row[1][:11] for row in rows[-2:]] == ["(RETRACTED)", "(A PROTOCOL"]
    kinds = "1 guideline, 1 systematic review or meta-analysis and 1 randomised trial"
    assert kinds in str(pages[0].coverage[0])


def test_a_registration_is_set_beside_the_papers_own_words(model, agent):
    compare = {"pmids": [OPEN], "nct_ids": [TRIAL], "sections": ["vs_registry"]}
    model.script(calls(("search_pubmed", compare)), "They differ.\n\n[table: registered-1]")
    answer = agent.ask("Does the paper report what was registered?")
    *_, primary, enrolment = answer.tables[0].rows
    assert primary[2] == "“The primary outcome was exercise time.” (Methods)"
    assert enrolment[1:] == ["2,400 (actual)", "“We randomised 2380 patients.” (Results)"]
    assert answer.markdown.count("Only the registry's current version was seen") == 1


def test_a_paper_of_two_trials_is_quoted_only_on_the_one_asked_about(tools, pubmed):
    def part(title, of_adults, of_children):
        return (
            f"<sec><title>{title}</title><sec><title>Adults</title><p>{of_adults}</p></sec>"
            f"<sec><title>Children</title><p>{of_children}</p></sec></sec>"
        )

    body = part("Methods", "This was NCT99000002.", f"This was {TRIAL}.")
    body += part("Results", "We enrolled 2400 adults.", "We enrolled 31 children.")
    pubmed.full_texts[OPEN] = full_text(OPEN, body=body)
    result = tools.papers(pmids=[OPEN], nct_ids=[TRIAL])
    assert "31 children" in result.text and "2400 adults" not in result.text


def test_the_sample_has_a_full_text():
    with ClinAgent(Settings(sample=True)) as agent:
        (claim,) = agent.check("Atrial fibrillation was in 734 patients (10.5555/fable-hf).")
    assert "Fictagliflozin (N = 2000): 734 (36.7) [a]" in claim.evidence[0]


def test_find_reads_the_abstract_too(tools):
    text = tools.papers(pmids=[OPEN], find="tried").text
    assert "## Abstract\n- Velatrexin was tried in winter." in text and "Not in" not in text


def test_a_phrase_comes_before_its_scattered_words_and_a_decimal_is_one_figure(tools, pubmed):
    loose = " ".join(f"At stage 3, group {n} had 5 visits and 15 calls." for n in range(100))
    body = f"<sec><title>Results</title><p>{loose} In stage 5, 15.4% improved.</p></sec>"
    pubmed.full_texts[OPEN] = full_text(OPEN, body=body)
    assert "In stage 5, 15.4% improved." in tools.papers(pmids=[OPEN], find="stage 5").text
    assert f"0 lines matched. Not in the abstract, text or tables of {OPEN}: 15.3." in (
        tools.papers(pmids=[OPEN], find="15.3").text
    )
