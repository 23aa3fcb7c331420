"""What a newcomer meets first: `make run`, the example settings and the docs."""

import os
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from clinagent.settings import Settings

ROOT = Path(__file__).resolve().parents[1]
VARIABLES = {
    field.validation_alias or f"CLINAGENT_{name.upper()}"
    for name, field in Settings.model_fields.items()
}


@pytest.mark.parametrize(
    ("dotenv", "program", "reason"),
    [
        ((ROOT / ".env.example").read_text(), ["clinagent", "chat"], "No Slack tokens are set"),
        ("SLACK_BOT_TOKEN=xoxb-1\nSLACK_APP_TOKEN=xapp-1", ["bot"], "Slack tokens are set"),
    ],
    ids=["the example", "tokens"],
)
def test_make_run_chooses_a_program_and_says_why(monkeypatch, capsys, dotenv, program, reason):
    Path(".env").write_text(dotenv)
    started = []
    monkeypatch.setattr(os, "execv", lambda _, arguments: started.extend(arguments[2:]))
    runpy.run_path(str(ROOT / "scripts" / "run.py"), run_name="__main__")
    assert started == program
    assert capsys.readouterr().out.startswith(reason)


def test_make_run_opens_on_the_sample_when_the_registry_is_out_of_reach(closed_url):
    env = os.environ | {"CLINAGENT_CTGOV_URL": closed_url, "PYTHONPATH": str(ROOT)}
    command = [sys.executable, ROOT / "scripts" / "run.py"]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, env=env
    )
    assert done.returncode == 0, done.stderr
    assert "is not answering, so the chat opens on a fictional sample" in done.stdout
    assert "0.78" in done.stdout and "[NCT99000001]" in done.stdout


def test_make_refuses_an_unsuitable_python_before_it_creates_anything():
    Path("requirements.txt").touch()
    command = ["make", "-f", ROOT / "Makefile", "setup", "PYTHON=false"]
    done = subprocess.run(command, capture_output=True, text=True, env={"PATH": os.environ["PATH"]})
    assert done.returncode != 0
    assert "needs Python 3.11" in done.stdout
    assert not Path(".venv").exists()


def test_the_docs_list_every_setting_and_the_example_invents_none():
    documented = re.findall(r"^\| `(\w+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    example = re.findall(r"^(\w+)=", (ROOT / ".env.example").read_text(), re.MULTILINE)
    assert set(documented) == VARIABLES
    assert set(example) <= VARIABLES


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|yml))[#)]", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = dict(line.partition(" ;")[0].split("==") for line in lines)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for need in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        assert pins[canonicalize_name(need.name)] in need.specifier, need
