"""Workbooks, briefs and whole bibliographies, read back as their recipients' programs would."""

import io
from datetime import date
from pathlib import Path

import docx
import openpyxl
import pytest
import rispy

from clinagent import ClinAgentError
from clinagent.answer import Table
from tests.fakes.model import calls
from tests.fakes.records import article, study

A = "NCT99000001"


def sheets_of(export):
    book = openpyxl.load_workbook(io.BytesIO(export.data))
    return {sheet.title: list(sheet.values) for sheet in book}


def by_heading(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def words_of(export):
    return [paragraph.text for paragraph in docx.Document(io.BytesIO(export.data)).paragraphs]


@pytest.fixture
def many(registry, pubmed):
    for number in range(28):
        registry.add(
            study(f"NCT990001{number:02}", conditions=["Quorbitis"], enrollment=number + 1)
        )
        pubmed.add(article(f"990002{number:02}", title=f"Quorbitis, part {number}"))


def test_a_workbook_has_every_match_of_a_list_with_numbers_as_numbers(agent, many):
    sheets = sheets_of(agent.export(agent.ask("quorbitis"), "xlsx"))
    trials = by_heading(sheets["All matching trials"])
    assert sorted(row["Enrolment"] for row in trials) == list(range(1, 29))
    assert len(sheets["Sources"]) == 11
    assert ("Question", "quorbitis") in sheets["About"]


def test_the_search_record_gives_the_query_that_the_service_received(agent, model, registry, many):
    searches = (
        ("search_trials", {"condition": "quorbitis"}),
        ("search_pubmed", {"query": "quorbitis"}),
    )
    model.script(calls(*searches), "Here they are.\n\n[table: list-1]\n\n[table: papers-2]")
    answer = agent.ask("What is there on quorbitis?")
    sheets = sheets_of(agent.export(answer, "xlsx"))
    trials, papers = by_heading(sheets["Search record"])
    assert trials["Query sent"] == 'query.cond="quorbitis"&sort=@relevance'
    assert (trials["Found"], trials["Read"], trials["Left out"]) == (28, 10, 18)
    assert (papers["Query sent"], papers["Left out"]) == ("term=quorbitis&sort=relevance", 23)
    assert papers["Searched on"] == str(date.today())
    assert len(sheets["All matching papers"]) == 29
    assert any(
        "28 records: 5 read and 23 left out" in p for p in words_of(agent.export(answer, "docx"))
    )


def test_a_search_of_local_records_is_not_recorded_as_sent(agent, registry, many):
    agent.ask("quorbitis")
    registry.fail("500", 99)
    sheets = sheets_of(agent.export(agent.ask("completed quorbitis trials"), "xlsx"))
    (search,) = by_heading(sheets["Search record"])
    assert (search["Query sent"] or "", "local records only" in search["Note"]) == ("", True)


def test_posted_results_are_numbers_in_cells_of_their_own(agent, model):
    read = ("search_trials", {"nct_ids": [A], "sections": ["results", "adverse_events"]})
    model.script(calls(read), f"See below.\n\n[table: {A}-outcome-1]\n\n[table: {A}-harms]")
    values, analyses, harms, *_ = sheets_of(agent.export(agent.ask("Results?"), "xlsx")).values()
    assert all(isinstance(row["Value"], int | float) for row in by_heading(values))
    (analysis,) = by_heading(analyses)
    assert analysis["Lower limit"] < analysis["Estimate"] < analysis["Upper limit"] < 1
    assert all(isinstance(row["Any serious event: at risk"], int) for row in by_heading(harms))


def test_text_stays_text_in_a_workbook_and_a_brief(agent):
    texts = ["=1+1", "{=A1}", "https://example.org", "007", "<r><t>x</t></r>", "a\x00\ufffeb"]
    rows = [[text] for text in texts]
    tables = [
        Table(name=f"t{n}", title=title, columns=["=Text"], rows=rows)
        for n, title in enumerate(["a/b: [c]*?", "A B C", "About", "'", "x" * 40, "x" * 41])
    ]
    changes = {"tables": tables, "text": "<b>Bold?</b> [a link](https://example.org) \x0b"}
    answer = agent.ask(A).model_copy(update=changes)
    book = openpyxl.load_workbook(io.BytesIO(agent.export(answer, "xlsx").data))
    for sheet in book.worksheets[: len(tables)]:
        assert [cell.value.strip() for cell in sheet["A"][1:]] == [*texts[:-1], "ab"]
        assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}
    document = docx.Document(io.BytesIO(agent.export(answer, "docx").data))
    assert "<b>Bold?</b> a link" in [paragraph.text for paragraph in document.paragraphs]
    links = {link.address for paragraph in document.paragraphs for link in paragraph.hyperlinks}
    assert links == {f"https://clinicaltrials.gov/study/{A}"}


def test_a_brief_has_the_posted_prose_its_table_chart_and_small_print(agent, many):
    answer = agent.ask("chart quorbitis trials by status")
    export = agent.export(answer, "docx")
    document = docx.Document(io.BytesIO(export.data))
    assert [cell.text for cell in document.tables[0].rows[1].cells] == answer.tables[0].text_rows[0]
    assert len(document.inline_shapes) == 1
    assert {answer.question, *answer.footer} <= set(words_of(export))


def test_ris_of_all_matches_has_every_paper_and_trial_with_the_cited_first(agent, model, many):
    searches = (
        ("search_trials", {"condition": "quorbitis"}),
        ("search_pubmed", {"query": "quorbitis"}),
    )
    model.script(calls(*searches), "Here they are.\n\n[table: papers-2]")
    answer = agent.ask("What is there on quorbitis?")
    assert len(rispy.loads(agent.export(answer, "ris").data.decode())) == 5
    entries = rispy.loads(agent.export(answer, "ris", all_matches=True).data.decode())
    assert [entry["type_of_reference"] for entry in entries] == ["JOUR"] * 28 + ["ELEC"] * 28
    is_cited = ["Cited in the answer" in entry.get("keywords", []) for entry in entries]
    assert is_cited == [True] * 5 + [False] * 51
    assert entries[-1]["urls"] == [
        f"https://clinicaltrials.gov/study/{entries[-1]['accession_number']}"
    ]


def test_an_answer_with_nothing_in_it_makes_no_file(agent):
    answer = agent.ask(" ")
    for format in ("xlsx", "docx", "ris"):
        with pytest.raises(ClinAgentError, match="no"):
            agent.export(answer, format, all_matches=True)


def test_the_terminal_saves_each_kind(clinagent):
    ran = clinagent("ask", A, "--xlsx", "a.xlsx", "--docx", "a.docx", "--ris-all", "a.ris")
    assert ran.code == 0
    assert openpyxl.load_workbook("a.xlsx")["Sources"]["A2"].value == A
    assert docx.Document("a.docx").paragraphs[0].text == A
    assert rispy.load(Path("a.ris"))[0]["accession_number"] == A
