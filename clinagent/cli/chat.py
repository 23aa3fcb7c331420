"""`clinagent chat`: a conversation in the terminal."""

import os
import re
import shlex
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from clinagent.cli.options import ConversationOption, OutOption, SampleOption, open_agent

if TYPE_CHECKING:
    from clinagent import ClinAgent
    from clinagent.answer import Answer

HELP = """\
/file PATH              discuss a list of NCT IDs, or screen a FHIR record
/drug NAME              show a drug's US indications, boxed warning and first approval
/pool OUTCOME           pool an outcome's posted results across the last search
/export KIND [PATH]     save the last answer as csv, xlsx, docx, ris or ris-all
/trace                  show the steps and the evidence behind the last answer
/new                    start a new conversation
/help                   show this list
/quit                   leave; so does Ctrl-D
Ctrl-C stops a question that is being answered."""
NO_MODEL = (
    "No model is set, so questions are read by rules. For open-ended ones, put "
    "GOOGLE_API_KEY or DEEPSEEK_API_KEY in .env."
)
TO_TRY = (
    "What were the results of FABLE-HF?",
    "Heart failure trials by site",
    "/pool serious adverse events",
    "Screen a 72F near Chicago for NCT99000008 and NCT99000001",
    "/drug fictagliflozin",
    "Which heart failure trials are recruiting?",
    "Why was MIRAGE-STROKE stopped?",
    "What were the side effects in LEGEND-1?",
    "Papers on whimsimab",
    "Chart the fictagliflozin trials by status",
)
"""Questions for the sample. With no input to read, the chat asks the first few itself."""
DEMONSTRATED = 5


def chat(
    conversation: ConversationOption = None, out: OutOption = Path(), sample: SampleOption = False
) -> None:
    """Ask questions and follow-ups, one after another."""
    from clinagent.answer import FICTIONAL
    from clinagent.cli import display

    last: Answer | None = None
    conversation = conversation or uuid.uuid4().hex
    with open_agent(sample) as agent:
        model = agent.settings.model_choice
        display.note("Ask about clinical trials. /help lists the commands.")
        display.note(f"Answering with {model}." if model else NO_MODEL)
        lines = _lines()
        if agent.settings.sample:
            display.note("\n  ".join([f"\n{FICTIONAL} Try:", *TO_TRY]))
            lines = _or_a_demonstration(lines)
        for line in lines:
            word, _, rest = line.partition(" ")
            match word.lower():
                case "/quit" | "/exit":
                    break
                case "/help":
                    display.note(HELP)
                case "/new":
                    conversation, last = uuid.uuid4().hex, None
                    display.note("Started a new conversation.")
                case "/trace" if last:
                    display.show_trace(last)
                case "/trace":
                    display.note("There is no answer to trace yet.")
                case "/file" if rest:
                    last = _answer(agent, "", conversation, out, _paths(rest)) or last
                case "/file":
                    display.note("Say which file: /file PATH")
                case "/drug" | "/pool" as command if rest.strip():
                    last = _answer(agent, rest, conversation, out, [], command) or last
                case "/drug":
                    display.note("Say which drug: /drug NAME")
                case "/pool":
                    display.note("Say which outcome: /pool OUTCOME")
                case "/export" if last:
                    _export(agent, last, rest, out)
                case "/export":
                    display.note("There is no answer to export yet.")
                case command if command.startswith("/"):
                    display.note(f"There is no command {line}.\n{HELP}")
                case _:
                    last = _answer(agent, line, conversation, out, []) or last
    if last:
        display.show_how_to_continue("chat", conversation, sample=sample)


def _answer(
    agent: "ClinAgent",
    question: str,
    conversation: str,
    out: Path,
    files: list[Path],
    command: str = "",
) -> "Answer | None":
    from clinagent.cli import by_rule, display, saving

    try:
        with display.progress() as on_step:
            if command:
                answer = by_rule.answer(agent, command, question, conversation, on_step)
            else:
                answer = agent.ask(question, conversation, files=files, on_step=on_step)
    except KeyboardInterrupt:
        display.note("Stopped.")
        return None
    display.show_answer(answer)
    saving.save_charts(agent, answer, out)
    return answer


def _export(agent: "ClinAgent", answer: "Answer", typed: str, out: Path) -> None:
    from clinagent.cli import display, saving
    from clinagent.exports import CHOICES

    word, _, rest = typed.strip().partition(" ")
    paths = _paths(rest)
    if word.lower() not in CHOICES or len(paths) > 1:
        display.note(f"Say which: /export {', '.join(CHOICES)}, and then a path if you wish.")
        return
    try:
        path = paths[0] if paths else None
        saving.save_export(agent, answer, word.lower(), path, out, replace=False)
    except KeyboardInterrupt:
        display.note("Stopped.")


def _paths(typed: str) -> list[Path]:
    """One path, spaces and all; or several, quoted as a terminal quotes a dropped file."""
    words = [typed.strip()]
    if re.search(r"^['\"]|\\ ", words[0]):
        with suppress(ValueError):
            words = shlex.split(typed)
    # Unlike Path's, this leaves an unknown user's ~name alone.
    return [Path(os.path.expanduser(word)) for word in words if word]  # noqa: PTH111


def _or_a_demonstration(lines: Iterator[str]) -> Iterator[str]:
    if first := next(lines, None):
        yield first
        yield from lines
    elif not (sys.stdin and sys.stdin.isatty()):
        for question in TO_TRY[:DEMONSTRATED]:
            print(f"\n> {question}\n", flush=True)
            yield question


def _lines() -> Iterator[str]:
    """What is typed, until Ctrl-C or the end of the input."""
    if sys.stdin is None:
        return
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    if interactive:
        # Importing readline is what gives `input` editing and history. Windows has none.
        with suppress(ImportError):
            import_module("readline")
    try:
        while True:
            if line := input("\n> " if interactive else "").strip():
                yield line
    except (EOFError, KeyboardInterrupt):
        print()
