"""A reply's cards, with the buttons under an answer and its reasoning and evidence folded away."""

from collections.abc import Iterator, Sequence
from itertools import chain

from bot.chat.layout import offers, reasoning, worksheet
from bot.chat.layout.findings import ReaderOffer, evidence_groups
from bot.chat.platform import Subject
from bot.teams.cards import buttons, elements
from bot.teams.cards.elements import Element
from bot.teams.cards.packing import CARD_BYTES, card, pages, size
from clinagent.answer import Answer
from clinagent.styled.text import Line, Part, Span

# For a label, and the buttons and frames of the folds.
SPARE_BYTES = 2_000

_LABEL = elements.of_line(Line([Span(worksheet.LABEL)], "small"))


def render(parts: Sequence[Part], under: Subject) -> list[Element]:
    """One card, or several when the parts are too long for one."""
    if isinstance(under, Answer):
        label = _LABEL if under.screenings else []
        return [card([*label, *body]) for body in _of_answer(parts, under)]
    *earlier, last = pages(parts, CARD_BYTES - SPARE_BYTES)
    if isinstance(under, ReaderOffer):
        press = buttons.Press(verb=buttons.READ, answer=under.check_id)
        last += buttons.rows(buttons.button("Have a model read it too", press))
    return [card(body) for body in [*earlier, last]]


def criteria(groups: Sequence[Sequence[Line]]) -> list[Element]:
    return [card([*_LABEL, *body]) for body in pages([*chain(*groups)], CARD_BYTES - SPARE_BYTES)]


def _of_answer(parts: Sequence[Part], answer: Answer) -> list[list[Element]]:
    """What folds open goes in the answer's last card if it fits, and otherwise follows it."""
    room = CARD_BYTES - SPARE_BYTES - size(buttons.under(answer))
    *earlier, last = pages(parts, room)
    toggles, folds, later = [], list[Element](), []
    for name, lines in _folded(answer):
        bodies = pages(lines, CARD_BYTES - SPARE_BYTES)
        if size([last, folds, bodies]) <= room:
            toggles.append(buttons.toggle(f"Show {name}", name))
            folds.append(elements.folded(name, bodies[0]))
            continue
        for number, body in enumerate(bodies, start=1):
            part = f", {number} of {len(bodies)}" if bodies[1:] else ""
            opener = buttons.toggle(f"Show {name}{part}", name)
            later.append([*buttons.rows(opener), elements.folded(name, body)])
    return [*earlier, [*last, *buttons.under(answer, toggles), *folds], *later]


def _folded(answer: Answer) -> Iterator[tuple[str, list[Line]]]:
    if offers.has_reasoning(answer):
        summary = Line([Span(reasoning.summary(answer))], "small")
        yield "reasoning", [*chain(*reasoning.groups(answer)), summary]
    if answer.findings:
        yield "evidence", [*chain(*evidence_groups(answer))]
