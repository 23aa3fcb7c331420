"""CSV, RIS and charts as files, from Python and the terminal."""

import csv
import io
from pathlib import Path

import pytest

from clinagent import ClinAgentError, Upload
from tests.fakes.model import calls
from tests.fakes.records import article, reference, study

A, B = "NCT99000001", "NCT99000002"


def rows_of(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.fixture
def many(registry):
    for number in range(60):
        registry.add(study(f"NCT990001{number:02}", conditions=["Quorbitis"]))


def test_the_csv_holds_every_match_and_can_be_attached_again(agent, many):
    export = agent.export(agent.ask("quorbitis"), "csv")
    assert len({row["NCT Number"] for row in rows_of(export.data)}) == 60
    assert export.note.startswith("60 trials (condition: quorbitis)")
    again = agent.ask("", files=[Upload(export.filename, export.data)])
    assert (again.search.total, again.notices) == (60, [])


def test_a_csv_that_stops_at_the_limit_says_so(agent, many, monkeypatch):
    monkeypatch.setattr("clinagent.exports.matches.MAX_TRIALS", 55)
    export = agent.export(agent.ask("quorbitis"), "csv")
    assert len(rows_of(export.data)) == 55
    assert "55 of 60 trials" in export.note
    assert "stops at 55" in export.note


def test_cells_are_readable_and_never_formulas(agent, registry):
    titles = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", 'β, "two";=3']
    nct_ids = [f"NCT9900020{number}" for number in range(len(titles))]
    for nct_id, title in zip(nct_ids, titles, strict=True):
        registry.add(study(nct_id, title=title, status="ACTIVE_NOT_RECRUITING", start="2021-03"))
    rows = rows_of(agent.export(agent.ask(" ".join(nct_ids)), "csv").data)
    expected = ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'=1", "'=1", 'β, "two"; =3']
    assert [row["Title"] for row in rows] == expected
    assert (rows[0]["Status"], rows[0]["Start"]) == ("Active, not recruiting", "2021-03")
    assert rows[0]["Link"] == "https://clinicaltrials.gov/study/NCT99000200"
    assert rows[0]["Data date"]


def test_the_export_follows_the_search_that_the_answer_shows(agent, model, many):
    searches = [("search_trials", {"condition": name}) for name in ("quorbitis", "heart failure")]
    model.script(calls(*searches), "Here they are.\n\n[table: list-1]")
    assert len(rows_of(agent.export(agent.ask("Compare"), "csv").data)) == 60


def test_ris_notes_retractions_and_keeps_a_group_as_one_author(agent, pubmed):
    group = "<Author><CollectiveName>VELA Group US</CollectiveName></Author></AuthorList>"
    pages = "</ArticleTitle><Pagination><MedlinePgn>1451-61</MedlinePgn></Pagination>"
    paper = article(99000009, title="One\nER  - two", retracted=True)
    pubmed.add(paper.replace("</AuthorList>", group).replace("</ArticleTitle>", pages))
    export = agent.export(agent.ask("PMID 99000009"), "ris")
    lines = export.data.decode().split("\r\n")
    assert lines[:5] == [
        "TY  - JOUR",
        "TI  - RETRACTED: One ER - two",
        "AU  - Okafor, A.",
        "AU  - Lindqvist, M.",
        "AU  - VELA Group US,",
    ]
    assert {"SP  - 1451", "EP  - 1461", "PY  - 2024", "N1  - Retracted", "ER  - "} <= set(lines)
    assert "Retracted: PMID 99000009" in export.note


def ris_of(agent, pubmed, xml):
    pubmed.add(xml)
    return agent.export(agent.ask("PMID 99000009"), "ris").data.decode().split("\r\n")


def pagination(pages):
    return f"<Pagination><MedlinePgn>{pages}</MedlinePgn></Pagination>"


@pytest.mark.parametrize(
    ("place", "volume", "expected"),
    [
        (pagination("E106-13"), "28", ["E106", "E113"]),
        (pagination("e98-102"), "28", ["e98", "e102"]),
        (pagination("S1–S63"), "28", ["S1", "S63"]),
        (pagination("268S-98S"), "28", ["268S", "298S"]),
        (pagination("823-8.e1"), "28", ["823", "828.e1"]),
        (pagination("1186.e1-5"), "28", ["1186.e1", "1186.e5"]),
        (pagination("402-4, 455"), "28", ["402-4, 455"]),
        ("<Pagination><StartPage>8</StartPage><EndPage>9</EndPage></Pagination>", "28", ["8", "9"]),
        ('<ELocationID EIdType="pii">e000988</ELocationID>', "28", ["e000988"]),
        ('<ELocationID EIdType="pii">S0000-0000(24)00001-1</ELocationID>', "", []),
    ],
)
def test_ris_gives_whole_pages_or_the_article_number(agent, pubmed, place, volume, expected):
    paper = article(99000009).replace("</ArticleTitle>", f"</ArticleTitle>{place}")
    paper = paper.replace("<JournalIssue>", f"<JournalIssue><Volume>{volume}</Volume>")
    lines = ris_of(agent, pubmed, paper)
    assert [line[6:] for line in lines if line.startswith(("SP ", "EP "))] == expected


@pytest.mark.parametrize(
    ("chapter", "expected"),
    [
        ("<ArticleTitle>Gout</ArticleTitle>", ["TY  - CHAP", "A2  - Ito, K.", "T2  - Reviews"]),
        ("", ["TY  - BOOK", "A3  - Ito, K.", "TI  - Reviews"]),
    ],
)
def test_ris_gives_a_book_its_editors_and_publisher(agent, pubmed, chapter, expected):
    book = f"""<PubmedBookArticle><BookDocument><PMID Version="1">99000009</PMID><Book>
    <Publisher><PublisherName>Invented Press</PublisherName>
    <PublisherLocation>Leeds</PublisherLocation></Publisher>
    <BookTitle>Reviews</BookTitle><PubDate><Year>2020</Year></PubDate>
    <AuthorList Type="editors"><Author><LastName>Ito</LastName><Initials>K</Initials></Author>
    </AuthorList></Book>{chapter}</BookDocument></PubmedBookArticle>"""
    lines = ris_of(agent, pubmed, book)
    assert {*expected, "PB  - Invented Press", "CY  - Leeds"} <= set(lines)


def test_ris_keeps_a_paper_that_only_the_registry_cites(agent, model, registry):
    citation = "Okafor A. Lost. J Invent Med. 2024. doi: 10.5555/lost."
    registry.add(study("NCT99000300", references=[reference(99000777, citation=citation)]))
    model.script(calls(("search_pubmed", {"nct_id": "NCT99000300"})), "One [PMID 99000777].")
    export = agent.export(agent.ask("Its papers?"), "ris")
    assert f"TI  - {citation}\r\nDO  - 10.5555/lost\r\n" in export.data.decode()
    assert "registry's citation: PMID 99000777" in export.note


def test_an_export_that_cannot_be_made_says_why(agent, registry, many):
    nothing, found = agent.ask("zzyzxumab"), agent.ask("quorbitis")
    registry.fail("500", 99)
    for answer, format, reason in [
        (nothing, "csv", "no trials"),
        (found, "ris", "no papers"),
        (found, "pdf", "Use csv, xlsx, docx or ris"),
    ]:
        with pytest.raises(ClinAgentError, match=reason):
            agent.export(answer, format)
    note = agent.export(found, "csv").note
    assert all(part in note for part in ("HTTP 500", "local records only"))


def test_ask_reads_lists_and_saves_exports_but_never_over_a_list(clinagent):
    Path("a.txt").write_text(B)
    Path("b.txt").write_text(A)
    ran = clinagent("ask", "--file", "a.txt", "--file", "b.txt", "--csv", "new/all.csv")
    assert (ran.code, "Saved new/all.csv: 2 trials" in ran.err) == (0, True)
    assert [row["NCT Number"] for row in rows_of(Path("new/all.csv").read_bytes())] == [B, A]
    assert clinagent("ask", "--file", "a.txt", "--csv", "./a.txt").code == 2
    assert Path("a.txt").read_text() == B
    ran = clinagent("ask", "--file", "a.txt", "--ris", "none.ris")
    assert (ran.code, "cites no papers" in ran.err, B in ran.out) == (1, True, True)


def test_a_chart_is_described_and_saved_beside_any_earlier_one(clinagent, model):
    def attach(request):
        return "[chart: " + request.results[0].split("[chart: ")[1].split("]")[0] + "] See it."

    for _ in range(2):
        model.script(calls(("analyze_trials", {"chart": "timeline", "nct_ids": [A]})), attach)
        ran = clinagent("ask", "Timeline?", "--out", "charts")
    saved = list(Path("charts").iterdir())
    assert [path.read_bytes()[:4] for path in saved] == [b"\x89PNG"] * 2
    assert "**Chart: " in ran.out
    assert f"https://clinicaltrials.gov/study/{A}" in ran.out
    assert "-2.png" in ran.err


def test_chat_takes_a_file_and_exports(clinagent, monkeypatch):
    Path("My List.txt").write_text(A)
    typed = "/export csv\n/file My List.txt\n/export csv Out.csv\n/export CSV Out.csv\n/export\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}PMID 99000001\n/export ris\n"))
    ran = clinagent("chat")
    assert "no answer to export yet" in ran.err
    assert [rows_of(path.read_bytes())[0]["NCT Number"] for path in Path().glob("Out*")] == [A, A]
    assert next(Path().glob("papers-*.ris")).read_text().startswith("TY  - JOUR")
