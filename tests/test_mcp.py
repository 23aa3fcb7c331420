"""The MCP server, driven by the SDK's own client. `check_install.py` does so over stdio."""

import anyio

from tests.fakes.model import calls
from tests.fakes.openfda import BOXED

A = "NCT99000001"


def session(agent, *wanted):
    """The tools offered, each call's result, and the progress that was reported."""
    # Here, so that only the process that runs these tests pays for the import.
    import mcp

    from clinagent.mcp.server import server_for

    heard = []

    async def on_progress(progress, total, message):
        heard.append((progress, message))

    async def run():
        async with mcp.Client(server_for(agent)) as client:
            tools = (await client.list_tools()).tools
            return tools, [
                await client.call_tool(*c, progress_callback=on_progress) for c in wanted
            ]

    return *anyio.run(run), heard


def test_every_tool_is_read_only_and_gives_a_typed_result(agent):
    tools, (found, counted, papers, checked, asked), heard = session(
        agent,
        ("search_trials", {"intervention": "velatrexin", "purpose": "Find them"}),
        ("analyze_trials", {"breakdown": "phase", "chart": "bar"}),
        ("search_pubmed", {"query": "velatrexin"}),
        ("check", {"text": f"{A} enrolled 2,400 people. {A} enrolled 9,100 people."}),
        ("ask", {"question": "which of those have results?"}),
    )
    assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)
    assert len(tools) == 5
    assert not [tool for tool in tools if "screen" in tool.input_schema["properties"]]
    listed = found.structured_content
    assert A in [cited["id"] for cited in listed["citations"]]
    (by_phase,) = counted.structured_content["tables"]
    assert sum(row[1] for row in by_phase["rows"]) == len(listed["tables"][0]["rows"])
    assert [block.type for block in counted.content] == ["text", "image"]
    assert "PMID 99000001" in papers.content[0].text
    verdicts = [finding["verdict"] for finding in checked.structured_content["findings"]]
    assert verdicts == ["supported", "unsupported"]
    assert "velatrexin" in asked.structured_content["coverage"][0]
    assert (1, "Find them") in heard


def test_search_fda_is_offered_once_it_is_turned_on(agent, fda):
    tools, (found,), _ = session(agent, ("search_fda", {"drug": "velatrexin"}))
    assert "search_fda" in [tool.name for tool in tools]
    assert BOXED in found.content[0].text and "United States only" in found.content[0].text
    for text in (found.content[0].text, found.structured_content["text"]):
        assert "Write out each table, warning" in text.partition("do not retype it")[2]
    assert "dailymed" in found.structured_content["citations"][0]["url"]


def test_ask_is_answered_by_the_model_and_checked(agent, model):
    model.script(calls(("search_trials", {"nct_ids": [A]})), f"It enrolled 2,400 people [{A}].")
    _, (asked,), _ = session(agent, ("ask", {"question": "How large was VELA-HF?"}))
    assert [found["verdict"] for found in asked.structured_content["findings"]] == ["supported"]


def test_ask_screens_a_patient(agent):
    _, (asked,), _ = session(agent, ("ask", {"question": f"72F, eGFR 38. {A}?"}))
    assert "Pre-screen: female, 72 years old" in asked.structured_content["text"]


def test_a_connection_does_not_see_the_searches_of_another(agent):
    session(agent, ("search_trials", {"intervention": "velatrexin"}))
    _, (counted,), _ = session(agent, ("analyze_trials", {"breakdown": "phase"}))
    assert counted.is_error and "no trials to analyse" in counted.content[0].text


def test_a_mistake_or_an_outage_is_an_error_that_names_its_cause(agent, pubmed):
    pubmed.fail("500", 99)
    _, results, _ = session(
        agent,
        ("search_trials", {"conditon": "gout"}),
        ("ask", {"qestion": "?"}),
        ("delete_trials", {}),
        ("search_fda", {"drug": "velatrexin"}),
        ("check", {"text": A, "reader": True}),
        ("search_pubmed", {"query": "gout"}),
    )
    causes = ["condition", "try: question", "no tool named", "CLINAGENT_FDA", "no model", "PubMed"]
    for result, cause in zip(results, causes, strict=True):
        assert result.is_error and cause in result.content[0].text
