"""The buttons that call the bot. What each holds comes back as a `Press`."""

from collections.abc import Sequence
from typing import Any

from bot.chat.layout import offers
from bot.teams import places
from bot.teams.cards.elements import Element, folded
from clinagent.answer import Answer, Data
from clinagent.state.feedback import Vote

MORE = "more_results"
WATCH = "watch_answer"
CRITERIA = "criteria"
READ = "check_by_reader"
FORGET = "forget"
SCREEN = "screen"
VOTES: dict[str, Vote] = {"vote_up": "up", "vote_down": "down"}

PHONE_LETTERS = 48
PADDING_LETTERS = 6


class Press(Data):
    verb: str
    """One of those above, or of `exports.CHOICES`."""
    answer: str = ""
    """The id of an answer or of a check."""
    thread: str | None = None
    person: str = ""
    """A digest of the only person who may press it."""
    trial: str = ""
    """Chosen in a worksheet's list."""

    @property
    def data(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)


def button(title: str, press: Press, **look: str) -> Element:
    shared = {"title": title, "data": press.data, **look}
    fallback = {"type": "Action.Submit", **shared}
    return {"type": "Action.Execute", "verb": press.verb, **shared, "fallback": fallback}


def toggle(title: str, target: str) -> Element:
    return {"type": "Action.ToggleVisibility", "title": title, "targetElements": [target]}


def rows(*actions: Element) -> list[Element]:
    """As many to a row as a phone has room for, since a row does not wrap."""
    sets: list[Element] = []
    used = PHONE_LETTERS
    for action in actions:
        used += (width := len(action["title"]) + PADDING_LETTERS)
        if used > PHONE_LETTERS:
            sets.append({"type": "ActionSet", "actions": []})
            used = width
        sets[-1]["actions"].append(action)
    return sets


def under(answer: Answer, toggles: Sequence[Element] = ()) -> list[Element]:
    """The likeliest few and the thumbs, with the rest folded away."""
    likeliest = [*toggles, *([_on(answer, "More results", MORE)] if answer.more else [])]
    thumbs = [
        _on(answer, "👍", "vote_up", tooltip="Helpful"),
        _on(answer, "👎", "vote_down", tooltip="Not helpful"),
    ]
    menu = rows(*_in_menu(answer))
    small = thumbs if answer.status != "failed" else []
    small += [toggle("…", "menu") | {"tooltip": "Watch or export"}] if menu else []
    shown = rows(*likeliest, *small)
    if shown[1:]:
        # So that the thumbs stay side by side.
        shown = [*rows(*likeliest), *rows(*small)]
    chooser = _criteria_chooser(answer) if answer.screenings else []
    return [*chooser, *shown, *([folded("menu", menu)] if menu else [])]


def _in_menu(answer: Answer) -> list[Element]:
    titles = {WATCH: "Watch for changes"} if offers.can_be_watched(answer) else {}
    exports = offers.exports(answer)
    # Elsewhere, one button stands for them all, and says where exports work.
    is_personal = places.is_personal(places.thread_of(answer.conversation))
    titles |= exports if is_personal else dict.fromkeys(list(exports)[:1], "Export")
    return [_on(answer, title, verb) for verb, title in titles.items()]


def _criteria_chooser(answer: Answer) -> list[Element]:
    """Every trial's criteria would fill many cards, so they are posted when asked for."""
    choices = [{"title": f"{s.trial}: {s.verdict}", "value": s.trial} for s in answer.screenings]
    chooser = {"type": "Input.ChoiceSet", "id": "trial", "label": "A trial's criteria"}
    chooser_of_trials = {**chooser, "choices": choices, "value": choices[0]["value"]}
    return [chooser_of_trials, *rows(_on(answer, "Show criteria", CRITERIA))]


def _on(answer: Answer, title: str, verb: str, **look: str) -> Element:
    thread = places.thread_of(answer.conversation)
    return button(title, Press(verb=verb, answer=answer.id, thread=thread), **look)
