"""Both programs work from a new environment outside the checkout.

This needs the package index and a few minutes, so only `make test-install` collects it.
"""

import json
import os
import shutil
import subprocess
import sys

import anyio
import mcp
import pytest

from tests.fakes.model import calls
from tests.fakes.slack import REPOSITORY
from tests.fakes.slack_server import wait_for


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """The `bin` folder of an environment that holds only what ClinAgent declares."""
    folder = tmp_path_factory.mktemp(request.param)
    run(sys.executable, "-m", "venv", folder)
    pip = folder / "bin" / "pip"
    source = f"git+{REPOSITORY.as_uri()}"
    if request.param == "wheel":
        run(pip, "wheel", "--no-deps", "--wheel-dir", folder, REPOSITORY)
        (source,) = folder.glob("*.whl")
    run(pip, "install", "--no-compile", "--constraint", REPOSITORY / "requirements.txt", source)
    yield folder / "bin"
    shutil.rmtree(folder)


def test_an_installed_copy_answers_in_the_terminal_and_in_slack(
    installed, monkeypatch, model, workspace
):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    model.script(
        calls(("search_trials", {"intervention": "velatrexin"})),
        calls(("analyze_trials", {"code": "len(trials)"})),
        calls(("search_pubmed", {"query": "velatrexin"})),
        "It was tested in VELA-HF [NCT99000001] [PMID 99000001].",
    )
    answer = json.loads(run(installed / "clinagent", "ask", "Any trials of velatrexin?", "--json"))
    assert [step["ok"] for step in answer["steps"]] == [True] * 3, answer["steps"]
    assert {"NCT99000001", "PMID 99000001"} <= {cited["id"] for cited in answer["citations"]}

    assert "Makebelieve" in run(installed / "clinagent", "ask", "--sample", "NCT99000001")
    assert "empagliflozin" in run(installed / "clinagent", "ask", "SGLT2i trials")

    no_model = os.environ | {"CLINAGENT_MODEL": "none"}
    with subprocess.Popen([installed / "python", "-m", "bot"], env=no_model) as bot:
        try:
            wait_for(lambda: workspace.transport.is_ready() or bot.poll(), "the bot", 120)
            (reply,) = workspace.replies_to(workspace.mention("NCT99000001"))
        finally:
            bot.kill()
    assert "Northwind Pharma" in reply.text


def test_the_sdks_client_drives_every_mcp_tool_over_stdio(installed, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    arguments = {
        "search_trials": {"intervention": "fictagliflozin"},
        "analyze_trials": {"code": "print('not on the wire'); len(trials)"},
        "search_pubmed": {"query": "whimsimab"},
        "search_fda": {"drug": "fictagliflozin"},
        "check": {"text": "NCT99000001 is a phase 3 trial."},
        "ask": {"question": "What were the results of FABLE-HF?"},
    }
    command = str(installed / "clinagent")
    server = mcp.StdioServerParameters(
        command=command, args=["mcp", "--sample"], env={**os.environ, "CLINAGENT_FDA": "1"}
    )

    async def drive():
        async with mcp.Client(server) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == set(arguments)
            return [await client.call_tool(*call) for call in arguments.items()]

    for result in anyio.run(drive):
        assert result.structured_content and not result.is_error, result.content
