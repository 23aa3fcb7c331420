"""Cards that need no work to make: help, the confirmation of `forget` and the screening form."""

from bot.chat import form
from bot.teams import wording
from bot.teams.cards import buttons, elements, packing
from bot.teams.cards.elements import Element
from clinagent.settings import Settings
from clinagent.state.formats import digest
from clinagent.styled.text import Line, Span, bold


def note(text: str) -> list[Element]:
    return packing.cards([Line([Span(text)])])


def how_to_ask() -> list[Element]:
    words = [
        Line([bold(word), Span(f" – {use}")], "bullet") for word, use in wording.COMMANDS.items()
    ]
    return packing.cards([Line([Span(wording.HELP)]), *words, Line([Span(wording.LIMITS)])])


def confirm_forget(person: str) -> list[Element]:
    press = buttons.Press(verb=buttons.FORGET, person=digest(person))
    erase = buttons.rows(buttons.button("Erase my data", press, style="destructive"))
    return [packing.card([*elements.of_line(Line([Span(wording.CONFIRM_FORGET)])), *erase])]


def screening_form(settings: Settings) -> list[Element]:
    sexes = [{"title": sex.title(), "value": sex} for sex in form.SEXES]
    text = {"type": "Input.Text", "maxLength": form.LONGEST_FIELD}
    kinds: dict[str, Element] = {
        "description": text | {"isMultiline": True, "maxLength": form.LONGEST_DESCRIPTION},
        "sex": {"type": "Input.ChoiceSet", "choices": sexes},
    }
    inputs = [
        kinds.get(name, text) | {"id": name, "label": field.label, "placeholder": field.example}
        for name, field in form.FIELDS.items()
    ]
    (heading,) = packing.pages(
        [Line([bold(form.TITLE)]), Line([Span(form.small_print(settings))], "small")]
    )
    submit = buttons.rows(buttons.button("Screen", buttons.Press(verb=buttons.SCREEN)))
    return [packing.card([*heading, *inputs, *submit])]
