"""A reply's messages, with the steps and the buttons under an answer."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.layout.answer import QUESTION_BYTES, answer_parts
from bot.chat.layout.findings import ReaderOffer
from bot.chat.platform import Subject
from bot.slack import wording
from bot.slack.blocks import buttons, screening, steps
from bot.slack.blocks.messages import Message, condense, pack
from bot.slack.blocks.text import Block, escape, rich_text
from clinagent.answer import Answer
from clinagent.styled.text import Line, Part, Span, clip

ROOT_BYTES = 3_000
# A slash command's URL takes five messages, and some may go on blocks that Slack refuses.
PRIVATE_MESSAGES = 2
MOST_TABLES = 10


def render(parts: Sequence[Part], private: bool, under: Subject) -> list[Message]:
    """One message, or several when the parts are too long for one or hold several tables."""
    if isinstance(under, ReaderOffer):
        # On the first, since the rest of a long private reply goes without blocks.
        first, *rest = _packed(parts, private, [])
        return [replace(first, blocks=[*first.blocks, buttons.for_reader(under.check_id)]), *rest]
    *earlier, last = _packed(parts, private, _ending(under, private) if under else [])
    if under and under.findings:
        last = replace(last, plain=f"{last.plain}\n{wording.ASK_FOR_EVIDENCE}")
    messages = [*earlier, last]
    # A record file's conditions are named even by a reply that finds no trial.
    is_labelled = under and (under.screenings or under.patient_data == "file")
    return [*map(screening.labelled, messages)] if is_labelled else messages


def _packed(parts: Sequence[Part], private: bool, ending: Sequence[Block]) -> list[Message]:
    if not private:
        return pack(parts, ending, MOST_TABLES)
    for tables in range(PRIVATE_MESSAGES, 0, -1):
        if len(messages := pack(parts, ending, tables)) <= PRIVATE_MESSAGES:
            return messages
    return [messages[0], *condense(messages[1:])]


def shared(answer: Answer, user: str) -> list[Message]:
    """A private answer, for everyone: the first message says who shared it and what they asked."""
    first, *rest = render(answer_parts(answer, private=False), False, answer)
    question = clip(answer.question, QUESTION_BYTES)
    lead = _by(user, f" shared: {question}")
    plain = f"<@{user}> shared: {escape(question)}\n{first.plain}"
    return [replace(first, blocks=[lead, *first.blocks], plain=plain), *rest]


def asked(user: str, question: str) -> Message:
    """The root of a slash command's thread."""
    text = f" asked: {clip(question, ROOT_BYTES)}"
    preview = escape(clip(question, QUESTION_BYTES))
    return Message(preview, [_by(user, text)], f"<@{user}>{escape(text)}")


def note(text: str) -> Message:
    return pack([Line([Span(text)])])[0]


def _ending(answer: Answer, private: bool) -> list[Block]:
    if answer.screenings:
        return [*screening.criteria_buttons(answer), *buttons.under(answer, private)]
    # Code's single look-up is plain from the answer, and needs no box of its own.
    folded = steps.folded(answer.steps) if answer.model or len(answer.steps) > 1 else []
    return [*folded, *buttons.under(answer, private)]


def _by(user: str, text: str) -> Block:
    block = rich_text([Line([Span(text)])])
    block["elements"][0]["elements"].insert(0, {"type": "user", "user_id": user})
    return block
