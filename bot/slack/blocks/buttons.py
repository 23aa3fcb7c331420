"""The buttons under an answer: the likeliest few, the thumbs, and a menu for the rest.

All are classic elements, so that they work wherever blocks do.
"""

from bot.chat.layout import offers
from bot.slack.blocks.text import Block, plain_text
from clinagent.answer import Answer
from clinagent.exports import CHOICES
from clinagent.state.feedback import Vote

SHARE = "share"
MORE = "more_results"
SHOW_REASONING = "show_reasoning"
SHOW_EVIDENCE = "show_evidence"
SHOW_SOURCES = "show_sources"
WATCH = "watch_answer"
EXPORTS = {f"export_{choice}": choice for choice in CHOICES}
VOTES: dict[str, Vote] = {"vote_up": "up", "vote_down": "down"}
MENU = "answer_menu"
READ = "check_by_reader"

IN_VIEW = 2
MOST_IN_MENU = 5

_EVIDENCE = (SHOW_EVIDENCE, "Show evidence")


def under(answer: Answer, private: bool) -> list[Block]:
    offered = _offered(answer, private)
    in_view = max(IN_VIEW, offered.index(_EVIDENCE) + 1 if answer.findings else 0)
    in_view = max(in_view, len(offered) - MOST_IN_MENU)
    # A menu of one would only hide a button.
    in_view += len(offered) == in_view + 1
    elements = [button(action, label, answer.id) for action, label in offered[:in_view]]
    if answer.status != "failed":
        elements += [
            button("vote_up", "👍", answer.id) | {"accessibility_label": "Helpful"},
            button("vote_down", "👎", answer.id) | {"accessibility_label": "Not helpful"},
        ]
    if options := [
        {"text": plain_text(label), "value": f"{action} {answer.id}"}
        for action, label in offered[in_view:]
    ]:
        elements.append({"type": "overflow", "action_id": MENU, "options": options})
    return [{"type": "actions", "elements": elements}] if elements else []


def for_reader(check_id: str) -> Block:
    return {"type": "actions", "elements": [button(READ, "Have a model read it too", check_id)]}


def button(action: str, label: str, value: str) -> Block:
    return {"type": "button", "action_id": action, "text": plain_text(label), "value": value}


def chosen(action: Block) -> Block:
    """A choice from the menu, as the button that it stands for."""
    if action["action_id"] != MENU:
        return action
    action_id, _, value = action["selected_option"]["value"].partition(" ")
    return {"action_id": action_id, "value": value}


def _offered(answer: Answer, private: bool) -> list[tuple[str, str]]:
    # A shared copy would outlive the worksheet, and open a thread that a model reads.
    is_shareable = private and answer.status == "answered" and not answer.patient_data
    applies = {
        (SHARE, "Share to channel"): is_shareable,
        (MORE, "More results"): answer.more,
        (SHOW_REASONING, "Show reasoning"): offers.has_reasoning(answer),
        _EVIDENCE: answer.findings,
        (SHOW_SOURCES, "Sources"): answer.citations and not answer.screenings,
        (WATCH, "Watch for changes"): offers.can_be_watched(answer),
    }
    offered = [offer for offer, is_offered in applies.items() if is_offered]
    # A private reply has no thread to share a file in.
    if not private:
        offered += [(f"export_{kind}", label) for kind, label in offers.exports(answer).items()]
    return offered
