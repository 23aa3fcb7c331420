"""`clinagent chat`: a conversation in the terminal."""

import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from clinagent.cli.ask import ConversationOption

if TYPE_CHECKING:
    from clinagent import ClinAgent
    from clinagent.answer import Answer

HELP = """\
/trace  show the steps behind the last answer
/new    start a new conversation
/help   show this list
/quit   leave; so does Ctrl-D
Ctrl-C stops a question that is being answered."""
NO_MODEL = (
    "No model is set, so answers are summaries of records and plain searches. For more, put "
    "GOOGLE_API_KEY or DEEPSEEK_API_KEY in .env."
)


def chat(conversation: ConversationOption = None) -> None:
    """Ask questions and follow-ups, one after another."""
    from clinagent import ClinAgent
    from clinagent.cli import screen

    last: Answer | None = None
    conversation = conversation or uuid.uuid4().hex
    with ClinAgent() as agent:
        model = agent.settings.model_choice
        screen.note("Ask about clinical trials. /help lists the commands.")
        screen.note(f"Answering with {model}." if model else NO_MODEL)
        for line in _lines():
            match line.lower():
                case "/quit" | "/exit":
                    break
                case "/help":
                    screen.note(HELP)
                case "/new":
                    conversation, last = uuid.uuid4().hex, None
                    screen.note("Started a new conversation.")
                case "/trace" if last:
                    screen.show_trace(last)
                case "/trace":
                    screen.note("There is no answer to trace yet.")
                case command if command.startswith("/"):
                    screen.note(f"There is no command {line}.\n{HELP}")
                case _:
                    last = _answer(agent, line, conversation) or last
    if last:
        screen.show_how_to_continue("chat", conversation)


def _answer(agent: "ClinAgent", question: str, conversation: str) -> "Answer | None":
    from clinagent.cli import screen

    try:
        with screen.progress() as on_step:
            answer = agent.ask(question, conversation, on_step=on_step)
    except KeyboardInterrupt:
        screen.note("Stopped.")
        return None
    screen.show_answer(answer)
    return answer


def _lines() -> Iterator[str]:
    """What is typed, until Ctrl-C or the end of the input."""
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
