"""What the check is told of a conversation, and what of that an answer may keep."""

from dataclasses import replace
from datetime import date

from langchain_core.messages import ToolMessage

from clinagent.agent import memory
from clinagent.agent.reasoner import Attempt
from clinagent.check.confirm import Checked
from clinagent.check.grounds import Conversation
from clinagent.facts import Fact, counts, printed
from clinagent.tools import Research
from clinagent.tools.notes import Notes


def conversation(
    attempt: Attempt, turns: list[memory.Turn], question: str, research: Research
) -> Conversation:
    notes = research.known
    results = [message for message in attempt.messages if isinstance(message, ToolMessage)]
    heard = [message.text for message in [*memory.history(turns), *results]]
    return Conversation(
        questions=[*(turn["question"] for turn in turns), question],
        shown=[*research.facts, *_printed(research.notes)],
        earlier=[
            *counts.said(*research.earlier.counted),
            *(Fact("", "estimate", "", line) for line in research.earlier.estimated),
            *_printed(research.earlier),
        ],
        subjects=research.notes.retrieved or notes.shown,
        heard="\n".join([*heard, research.briefing(), str(date.today())]),
    )


def without_earlier_words(checked: Checked, conversation: Conversation) -> Checked:
    """An answer is shared without the questions before it, and outlives their askers' `forget`.

    So its evidence quotes none of them, and their searches only where a verdict rests on one.
    """

    def is_earlier(line: Fact) -> bool:
        if line.kind == "asked":
            return line.body != conversation.questions[-1]
        is_only_near = checked.verdict == "unchecked" and line.kind in ("count", "estimate")
        return is_only_near and line not in conversation.shown

    return replace(checked, lines=[line for line in checked.lines if not is_earlier(line)])


def _printed(notes: Notes) -> list[Fact]:
    """The latest run first, since it may correct the others."""
    return [line for output in reversed(notes.computed) for line in printed.facts(output)]
