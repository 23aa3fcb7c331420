"""Screening in Slack: the form, a worksheet's messages, and a trial's criteria as a modal."""

import json
from dataclasses import replace

from bot.chat import form
from bot.chat.layout import worksheet
from bot.chat.question import Question
from bot.slack.blocks.buttons import button
from bot.slack.blocks.evidence import pages_of
from bot.slack.blocks.messages import Message
from bot.slack.blocks.text import Block, modal, plain_text
from clinagent.answer import Answer
from clinagent.settings import Settings

FORM = "screening_form"
MOST_BUTTONS = 25
# Each button in a block needs an action of its own.
CRITERIA = {f"criteria_{place}": place for place in range(MOST_BUTTONS)}
TURNS = ("criteria_previous", "criteria_next")
WHERE = "The worksheet comes as a direct message. For a FHIR file, send me that in one."


def form_view(command: Question, description: str, settings: Settings) -> Block:
    typed = {"initial_value": description[: form.LONGEST_DESCRIPTION]} if description else {}
    sexes = [{"text": plain_text(sex.title()), "value": sex} for sex in form.SEXES]
    limits = {"min_value": "0", "max_value": str(form.OLDEST)}
    text = {"type": "plain_text_input", "max_length": form.LONGEST_FIELD}
    elements: dict[str, Block] = {
        "description": text | {"multiline": True, "max_length": form.LONGEST_DESCRIPTION} | typed,
        "age": {"type": "number_input", "is_decimal_allowed": True, **limits},
        "sex": {"type": "static_select", "options": sexes},
    }
    fields = [
        {
            "type": "input",
            "block_id": name,
            "optional": True,
            "label": plain_text(field.label),
            "element": elements.get(name, text)
            | {"action_id": name, "placeholder": plain_text(field.example)},
        }
        for name, field in form.FIELDS.items()
    ]
    blocks = [_small(form.small_print(settings)), *fields, _small(WHERE)]
    return modal(form.TITLE, blocks) | {
        "callback_id": FORM,
        "submit": plain_text("Screen"),
        "private_metadata": command.model_dump_json(include={"id", "place", "response_url"}),
    }


def typed_in(view: Block) -> dict[str, str]:
    states = {name: view["state"]["values"][name][name] for name in form.FIELDS}
    return {
        name: ((state.get("selected_option") or state).get("value") or "").strip()
        for name, state in states.items()
    }


def labelled(message: Message) -> Message:
    """The label also takes the place of the patient in a notification."""
    blocks = [_small(worksheet.LABEL), *message.blocks] if message.blocks else []
    plain = f"{worksheet.LABEL}\n{message.plain}"
    return replace(message, preview=worksheet.LABEL, blocks=blocks, plain=plain)


def is_worksheet(message: Block) -> bool:
    """Whether a message is one of ours, or forwards one."""
    return worksheet.LABEL in json.dumps(message, ensure_ascii=False)


def criteria_buttons(answer: Answer) -> list[Block]:
    trials = zip(CRITERIA, answer.screenings, strict=False)
    elements = [button(action, each.trial, answer.id) for action, each in trials]
    return [_small("Open a trial's criteria and site:"), {"type": "actions", "elements": elements}]


def criteria_view(answer: Answer, place: int, page: int = 0) -> Block:
    """Its buttons go through a long trial's pages, and then on to the next trial."""
    pages = pages_of(worksheet.criteria_groups(answer, place))
    turns = []
    for action, step, word in zip(TURNS, (-1, 1), ("Previous", "Next"), strict=True):
        if 0 <= page + step < len(pages):
            turns.append(button(action, f"{word} page", json.dumps([place, page + step])))
        elif 0 <= place + step < len(answer.screenings):
            turns.append(button(action, f"{word} trial", json.dumps([place + step, 0])))
    blocks = pages[page] + ([{"type": "actions", "elements": turns}] if turns else [])
    view = modal(f"Criteria, {place + 1} of {len(answer.screenings)}", blocks)
    return view | {"private_metadata": json.dumps([answer.id, answer.conversation])}


def _small(text: str) -> Block:
    return {"type": "context", "elements": [plain_text(text)]}
