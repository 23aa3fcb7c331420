"""Searching PubMed, reading its XML, and the links between trials and papers."""

import re

import pytest

from tests.fakes.records import article, reference, study


def pmids(result):
    assert result.ok, result.text
    return [int(id_[-3:]) for table in result.tables for id_ in table.sources]


def test_a_search_is_two_requests_in_order_of_relevance_and_a_repeat_is_none(tools, pubmed):
    pubmed.add(
        article(99000010, title="Other", abstract="Zorbimab."),
        article(99000011, title="Zorbimab"),
        article(99000012, title="Other", abstract="Zorbimab."),
    )
    assert pmids(tools.papers(query="zorbimab")) == [11, 12, 10]
    assert pmids(tools.papers(query="zorbimab")) == [11, 12, 10]
    assert len(pubmed.requests) == 2


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"publication_type": "Meta-Analysis"}, [10]),
        ({"publication_types": ["meta-analyses", "RCTs"]}, [1, 10]),
        ({"published_to": 2023}, [2, 10]),
        ({"published_from": "2024-01"}, [1]),
    ],
)
def test_filters_hold_against_or_and_stray_brackets(tools, pubmed, filters, expected):
    pubmed.add(article(99000010, year=2019, types=["Meta-Analysis"]))
    assert sorted(pmids(tools.papers(query='velatrexin) OR ("borvanib', **filters))) == expected


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"query": " "},
        {"query": "() AND"},
        {"query": "[tiab]"},
        {"query": "velatrexin", "sort": "oldest"},
        {"query": "velatrexin", "page": 2000},
        {"nct_ids": "VELA-HF"},
    ],
)
def test_an_empty_or_impossible_query_is_not_sent(tools, pubmed, arguments):
    assert not tools.papers(**arguments).ok
    assert not pubmed.requests


def test_an_empty_search_with_a_tag_says_what_the_tag_covers(tools):
    assert "put AND before" in tools.papers(query="velatrexin[ti] AND dizziness[ti]").text


def test_a_word_that_pubmed_dropped_is_reported_to_model_and_reader(tools):
    result = tools.papers(query="velatrexin zzyzx")
    assert "ignored: zzyzx" in result.text
    assert "ignored: zzyzx" in result.coverage[0].caveat


@pytest.mark.parametrize(
    ("query", "is_harmless"),
    [
        ("velatrexin OR zzyzx", True),
        ("(Zzyzx OR qqxq OR velatrexin) AND heart", True),
        ("(zzyzx OR qqxq) AND velatrexin", False),
        ("(velatrexin OR heart) zzyzx", False),
        ("heart zzyzx OR velatrexin", False),
        ("velatrexin OR zzyzx heart", False),
    ],
)
def test_a_dropped_word_that_was_one_choice_among_others_casts_no_doubt(tools, query, is_harmless):
    result = tools.papers(query=query)
    assert "zzyzx" in result.coverage[0].caveat.lower()
    assert ("may not be about that" not in result.text) is is_harmless


def test_markup_loses_no_text_and_changes_no_number(tools, pubmed):
    abstract = {"RESULTS": "Counts of 10<sup>9</sup>/L (P&lt;0.001) in <i>E. coli</i> were &gt; 5."}
    pubmed.add(article(99000010, title="<i>BRAF</i> in mice", abstract=abstract, markup=True))
    text = tools.papers(query="PMID 99000010").text
    assert "BRAF in mice" in text
    assert "RESULTS: Counts of 10^9/L (P<0.001) in E. coli were > 5." in text


def test_a_free_text_date_a_group_author_and_the_papers_own_ids_are_read(tools, pubmed):
    xml = article(99000010).replace(
        "<Year>2024</Year>", "<MedlineDate>2020 Jul - Aug</MedlineDate>"
    )
    group = "<Author><CollectiveName>VELA Group</CollectiveName></Author>"
    cited = '<Reference><ArticleIdList><ArticleId IdType="doi">10.1/other</ArticleId>'
    xml = re.sub("<Author>.*</Author>", group, xml).replace(
        "<PubmedData><ArticleIdList>",
        f"<PubmedData><ReferenceList>{cited}</ArticleIdList></Reference></ReferenceList>"
        '<ArticleIdList><ArticleId IdType="pmc">PMC990</ArticleId>',
    )
    pubmed.add(xml)
    text = tools.papers(pmids=99000010).text
    assert "VELA Group, Journal of Invented Medicine, 2020 Jul - Aug | doi 10.5555/99000010" in text
    assert "in PubMed Central as PMC990" in text


@pytest.mark.parametrize(
    ("link", "flag"),
    [
        ("RetractionIn", "retracted"),
        ("RetractionOf", "retracts another paper"),
        ("ErratumIn", "erratum"),
        ("ExpressionOfConcernIn", "expression of concern"),
    ],
)
def test_a_warning_is_in_the_text_the_table_and_the_citation(tools, pubmed, link, flag):
    pubmed.add(article(99000010, corrections={link: 99000011}))
    result = tools.papers(pmids=["99000010"])
    (citation,) = tools.sources.citations(["PMID 99000010"])
    for shown in (result.text, result.tables[0].markdown, citation.warning):
        assert flag in shown.lower()


@pytest.mark.parametrize("pmid", [99000001, 99000404], ids=["in PubMed", "only cited"])
def test_a_retraction_known_to_the_registry_is_flagged_everywhere(tools, registry, pmid):
    retracted = reference(pmid) | {"retractions": [{"pmid": "99000405"}]}
    registry.add(study("NCT99000010", references=[retracted]))
    assert "(RETRACTED)" in tools.papers(nct_ids="NCT99000010").text
    assert "(RETRACTED)" in tools.papers(pmids=pmid).text
    assert tools.sources.citations([f"PMID {pmid}"])[0].warning == "Retracted"


def test_a_trials_papers_come_from_both_services_with_background_apart(tools, registry, pubmed):
    references = [
        reference(99000404, citation="Unindexed report."),
        reference(99000002, "BACKGROUND"),
        {"type": "RESULT", "citation": "A congress abstract."},
    ]
    registry.add(study("NCT99000010", aliases=["NCT99000011"], references=references))
    pubmed.add(
        article(99000010, nct_ids=["NCT99000011"]),
        article(99000011, abstract="Registered as NCT99000010."),
    )
    result = tools.papers(nct_ids="NCT99000010")
    assert pmids(result) == [404, 10, 11]
    assert "1 background reference (not reports of the trial):\n- [PMID 99000002]" in result.text
    assert "A congress abstract." in result.text
    assert "Unindexed report.\nlinked to [NCT99000010]\n(As the trial's record" in result.text


def test_a_trials_papers_are_filtered_and_paged(tools):
    assert pmids(tools.papers(nct_ids="NCT99000001", publication_types="clinical trial")) == [1]
    assert pmids(tools.papers(nct_ids="NCT99000001", published_to=2020)) == []
    assert "earlier page" in tools.papers(nct_ids="NCT99000001", page=2).text


def test_no_linked_paper_is_not_called_unpublished(tools):
    assert "does not show that the trial is unpublished" in tools.papers(nct_ids="NCT99000003").text


def test_a_paper_leads_back_to_its_trials_and_an_unknown_one_is_named(tools):
    result = tools.papers(pmids="99000001, 99000404")
    assert result.retrieved == ["PMID 99000001", "NCT99000001"]
    assert "no record of PMID 99000404" in result.text


def test_long_papers_share_the_room_and_keep_their_conclusions(tools, pubmed):
    abstract = "Filler sentence. " * 400 + "It worked."
    pubmed.add(*(article(99000100 + n, title="Zorb " * 90, abstract=abstract) for n in range(20)))
    result = tools.papers(query="zorb", limit=50)
    assert result.text.count("It worked.") == len(pmids(result)) == 15
    assert len(result.text) <= 12_000


def test_every_reference_is_on_some_page_with_the_retracted_first(tools, registry):
    background = [reference(99000500 + n, "BACKGROUND") for n in range(7)]
    background[5]["retractions"] = [{"pmid": "99000405"}]
    withdrawn = reference(99000402) | {"retractions": [{"pmid": "99000406"}]}
    abstract = {"type": "RESULT", "citation": "A congress abstract."}
    references = [*background, reference(99000401), withdrawn, abstract]
    registry.add(study("NCT99000010", references=references))

    first, second, third, past = (tools.papers(nct_ids="NCT99000010", page=n) for n in range(1, 5))

    assert pmids(first) == [402, 401]
    assert "trial):\n- [PMID 99000505] (RETRACTED)" in first.text and "page=2" in first.text
    assert (pmids(second), pmids(third)) == ([505, 500, 501, 502], [503, 504, 506])
    assert "- A congress abstract. (report)" in second.text
    assert "earlier page" in past.text


def test_a_trials_papers_are_filtered_by_the_month_and_not_only_the_year(tools, pubmed):
    for pmid, month in {99000010: "Feb", 99000011: "Nov"}.items():
        xml = article(pmid, nct_ids=["NCT99000003"])
        pubmed.add(xml.replace("<Year>2024</Year>", f"<Year>2024</Year><Month>{month}</Month>"))
    assert pmids(tools.papers(nct_ids="NCT99000003", published_from="2024-06")) == [11]
    assert pmids(tools.papers(nct_ids="NCT99000003", published_to="2024-06")) == [10]


def test_words_that_only_rank_a_trials_papers_are_not_shown_as_a_filter(tools):
    (coverage,) = tools.papers(nct_ids="NCT99000001", query="zzyzx").coverage
    assert (coverage.filters, coverage.total) == ("linked to NCT99000001; ranked by: zzyzx", 1)
