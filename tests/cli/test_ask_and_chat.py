"""`clinagent ask` and `chat`, as a person or a script meets them."""

import io
import json
import os
import pty
import select
import signal
import subprocess
import sys
import time

import pytest

from tests.fakes.model import calls, error, hang
from tests.fakes.records import study

LOOKUP = calls(("search_trials", {"nct_ids": ["NCT99000001"], "purpose": "Read the record"}))


class Terminal:
    """The real program, on a pseudo-terminal."""

    def __init__(self, *arguments, columns=100):
        self._screen, device = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "clinagent", *arguments],
            stdin=device,
            stdout=device,
            stderr=device,
            env=os.environ | {"TERM": "xterm", "COLUMNS": str(columns)},
            # A test run in the background inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(device)
        self.shown = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)

    def type(self, text):
        os.write(self._screen, text.encode())

    def wait_for(self, text):
        start, deadline = len(self.shown), time.monotonic() + 90
        while text.encode() not in self.shown[start:]:
            assert time.monotonic() < deadline, self.shown
            if select.select([self._screen], [], [], 1)[0]:
                self.shown += os.read(self._screen, 1)


def test_ask_prints_markdown_and_keeps_all_else_off_stdout(clinagent):
    code, out, err = clinagent("ask", "who", "sponsors", "NCT99000001?")
    assert code == 0
    assert "Northwind Pharma" in out
    assert "[NCT99000001](https://clinicaltrials.gov/study/NCT99000001)" in out
    assert "--conversation" not in out
    assert err.strip().startswith("To follow up: clinagent ask --conversation ")


def test_ask_json_holds_the_answer_its_trace_and_its_markdown(clinagent):
    answer = json.loads(clinagent("ask", "NCT99000001", "--json", "-c", "mine").out)
    assert (answer["status"], answer["conversation"]) == ("answered", "mine")
    assert answer["citations"][0]["id"] == "NCT99000001"
    assert answer["steps"][0]["tool"] == "search_trials"
    assert "Northwind Pharma" in answer["markdown"]


def test_the_printed_id_continues_the_conversation(clinagent, model):
    model.script(LOOKUP, "Northwind Pharma does [NCT99000001].", "It ended [NCT99000001].")
    first = clinagent("ask", "Who sponsors VELA-HF?", "--trace")
    assert "1. Read the record" in first.out
    assert 'nct_ids: ["NCT99000001"]' in first.out
    second = clinagent("ask", "Is it over?", "--conversation", first.err.split()[-1])
    assert "It ended [NCT99000001](" in second.out


def test_a_failed_answer_exits_with_1(clinagent, model):
    model.respond = error(401)
    code, out, _ = clinagent("ask", "Write me a poem about the sea", "--json")
    assert (code, json.loads(out)["status"]) == (1, "failed")


@pytest.mark.parametrize("command", [["ask", "NCT99000001"], ["chat"]])
def test_a_bad_setting_is_a_message(clinagent, monkeypatch, command):
    monkeypatch.setenv("CLINAGENT_CTGOV_RATE", "fast")
    code, out, err = clinagent(*command)
    assert (code, out) == (1, "")
    assert err.startswith("CLINAGENT_CTGOV_RATE should be")


def test_chat_traces_starts_afresh_and_survives_a_wrong_command(clinagent, monkeypatch):
    typed = "/trace\n\nNCT99000001\n/trace\n/nope\n/new\n/trace\n/quit\nNCT99000004\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    code, out, err = clinagent("chat")
    assert code == 0
    assert out.count("search_trials,") == 1
    assert err.count("no answer to trace") == 2
    assert "There is no command /nope" in err
    assert "NCT99000004" not in out


def test_chat_in_a_terminal_shows_text_as_text_and_stops_on_ctrl_c(model, registry):
    registry.add(study("NCT99000001", title="[bold]Vela[/bold] \x1b]0;owned\x07"))
    lookup = {"nct_ids": ["NCT99000001"], "purpose": "[red]Look[/red] \x1b]0;owned\x07"}
    table = "| a | b | c | d |\n|-|-|-|-|\n| 1 | 2 | 3 | " + "9" * 60 + " |"
    reply = f"Found &#x202e; it [NCT99000001].\n\n{table}"
    model.script(calls(("search_trials", lookup)), hang(), calls(("search_trials", lookup)), reply)
    with Terminal("chat", columns=60) as terminal:
        terminal.wait_for("> ")
        terminal.type("First?\n")
        terminal.wait_for("✓ [red]Look[/red]")
        while len(model.requests) < 2:
            terminal.wait_for("Working")
        terminal.process.send_signal(signal.SIGINT)
        terminal.wait_for("Stopped.")
        for line, expected in [("Second?\n", "medical advice"), ("/trace\n", "nor wrong")]:
            terminal.wait_for("> ")
            terminal.type(line)
            terminal.wait_for(expected)
        terminal.wait_for("> ")
        terminal.type("\x04")
        terminal.wait_for("clinagent chat --conversation")
        assert terminal.process.wait(30) == 0
    shown = terminal.shown.decode()
    assert "[bold]Vela[/bold]" in shown
    assert "Tokens" in shown and "9…" not in shown
    assert not any(mark in shown for mark in ("\x1b]0;", "\x07", "\u202e", "Traceback"))


def test_help_loads_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "clinagent", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "doctor" in done.stdout
    assert "typer" in loaded
    assert not loaded & {"langchain", "langgraph", "pandas", "pydantic", "requests", "slack_sdk"}


def test_the_trace_gives_each_sentence_beside_its_line_and_link(
    clinagent, model, reader, monkeypatch
):
    look_up = calls(("search_trials", {"nct_ids": ["NCT99000001"]}))
    model.script(*[look_up, "It enrolled 2,400 [NCT99000001]."] * 2)
    reader.finds("2,400", "borne_out", line="enrolment 2,400")
    monkeypatch.setattr("sys.stdin", io.StringIO("How big is VELA-HF?\n/trace\n"))

    for command in (["ask", "--trace", "How big is VELA-HF?"], ["chat"]):
        sentence, link, line, *_ = clinagent(*command).out.partition("Evidence\n")[2].splitlines()
        assert sentence == "Supported: It enrolled 2,400 [NCT99000001]."
        assert link.endswith("https://clinicaltrials.gov/study/NCT99000001")
        assert "enrolment 2,400 (actual)" in line
