"""The ways to deploy, run as far as they can be without a platform."""

import os
import shutil
import signal
import site
import subprocess
import sys
import venv
from pathlib import Path

import pydantic
import pytest

from clinagent import ClinAgent
from clinagent.analysis.sandbox import Sandbox
from tests.fakes import manual
from tests.fakes.model import calls
from tests.fakes.slack import REPOSITORY
from tests.fakes.slack_server import wait_for
from tests.fakes.watching import told

TRIAL = "NCT99000001"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture
def platform(tmp_path, monkeypatch):
    """A plain checkout, and a `python` that has the requirements but not the project."""
    for package in ("bot", "clinagent"):
        shutil.copytree(REPOSITORY / package, package)
    venv.create("python", symlinks=True)
    packages = Path(site.getsitepackages([str(tmp_path / "python")])[0])
    for entry in Path(pydantic.__file__).parents[1].iterdir():
        if "clinagent" not in entry.name and entry.suffix != ".pth":
            (packages / entry.name).symlink_to(entry)
    monkeypatch.setenv("PATH", str(tmp_path / "python/bin"), prepend=os.pathsep)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def test_the_procfile_starts_a_bot_that_answers(platform, workspace):
    command = (REPOSITORY / "Procfile").read_text().removeprefix("web: ")
    assert "CLINAGENT_HOST=0.0.0.0 " in command
    on_loopback = command.replace("0.0.0.0", "127.0.0.1")
    with subprocess.Popen(on_loopback, shell=True, start_new_session=True) as bot:
        try:
            wait_for(lambda: workspace.transport.is_ready() or bot.poll(), "the bot", 120)
            assert bot.poll() is None
            (reply,) = workspace.replies_to(workspace.mention(TRIAL))
        finally:
            if bot.poll() is None:
                os.killpg(bot.pid, signal.SIGKILL)
    assert "Northwind Pharma" in reply.text


def test_code_runs_on_a_python_that_needs_its_library_path(model, monkeypatch, tmp_path):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\n[ "$LD_LIBRARY_PATH" ] && exec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr("clinagent.service.Sandbox", Sandbox)
    search = calls(("search_trials", {"intervention": "velatrexin"}))
    model.script(search, calls(("analyze_trials", {"code": "len(trials)"})), "Counted.")
    with ClinAgent() as agent:
        answer = agent.ask("How many trials of it are there?")
    assert [step.ok for step in answer.steps] == [True, True]


@needs("systemd-analyze")
def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    unit = (REPOSITORY / "deploy/clinagent.service").read_text()
    here = tmp_path / "clinagent.service"
    here.write_text(unit.replace("/opt/clinagent/.venv/bin/python", sys.executable))
    ran = subprocess.run(["systemd-analyze", "verify", here], capture_output=True, text=True)
    assert ran.returncode == 0 and here.name not in ran.stderr, ran.stderr


@needs("sqlite3")
def test_a_backup_of_a_running_bot_restores_what_it_had_then(slack, bot, tmp_path):
    folders = {"DATA": os.environ["CLINAGENT_DATA_DIR"], "BACKUP": str(tmp_path / "Ada's backup")}
    root = slack.mention(TRIAL)
    slack.replies_to(root)
    told(slack, f"watch {TRIAL}")

    manual.run("deploy/backup.sh", **folders)
    told(slack, "unwatch all")
    # As a crash leaves them: a clean stop would fold these into the databases.
    logs = {path: path.read_bytes() for path in Path(folders["DATA"]).glob("[cj]o*.db-wal")}
    bot.close()
    for path, log in logs.items():
        path.write_bytes(log)
    manual.run("deploy/restore.sh", **folders)
    bot.start()

    assert slack.retry(root)
    slack.mention("who sponsors it?", thread=root)
    _, follow_up = slack.replies_to(root, at_least=2)
    assert "Northwind Pharma" in follow_up.text
    assert TRIAL in told(slack, "watches")
    assert not any(path.stat().st_mode & 0o077 for path in Path(folders["BACKUP"]).iterdir())


@pytest.mark.parametrize("script", ["deploy/backup.sh", "deploy/restore.sh"])
def test_a_wrong_folder_is_an_error_and_not_an_empty_copy(script, tmp_path):
    with pytest.raises(AssertionError, match="holds no"):
        manual.run(script, DATA=str(tmp_path), BACKUP=str(tmp_path))
