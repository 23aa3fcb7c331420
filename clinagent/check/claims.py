"""A text as the claims that it may make, each with the records that it cites or leans on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from clinagent.check.plain import cited, plain, uncited
from clinagent.check.sentences import Unit, paragraphs
from clinagent.records.numbers import Number, find_numbers, in_digits

# Smaller number words are mostly pronouns and turns of speech, which are for the reader.
SMALL = 10


@dataclass(frozen=True)
class Claim:
    """A sentence, list item, heading or table row. It may turn out to claim nothing."""

    unit: Unit
    text: str
    """As it reads, with its citations and no Markdown."""
    cited: tuple[str, ...]
    nearby: tuple[str, ...]
    """What its paragraph cites, or else what introduces it does."""
    context: str
    """The words that say what it is about: its headings, its lead-in, the sentence before."""
    opens_paragraph: bool

    @cached_property
    def figures(self) -> list[Number]:
        # "&" keeps the numbers on either side of a citation apart.
        words = in_digits(uncited(self.text.replace("[", "& [")), SMALL)
        return [number for number in find_numbers(words) if not number.is_in_a_name]


def claims_of(markdown: str, units: Sequence[Unit]) -> list[Claim]:
    claims: dict[Unit, Claim] = {}
    for paragraph in paragraphs(markdown, units):
        texts = [plain(_words(unit)) for unit in paragraph]
        parent = paragraph[0].parent and claims.get(paragraph[0].parent)
        lead_in = f"{parent.context} {parent.text}"[-600:] if parent else ""
        inherited = (parent.cited or parent.nearby) if parent else ()
        nearby = tuple(cited(" ".join(texts))) or inherited
        for unit, text, before in zip(paragraph, texts, ["", *texts], strict=False):
            context = f"{lead_in} {before}".strip()
            claims[unit] = Claim(unit, text, tuple(cited(text)), nearby, context, not before)
    return list(claims.values())


def _words(unit: Unit) -> str:
    """A table's header comes with its rule of dashes."""
    return unit.text.splitlines()[0] if unit.kind == "header" else unit.text
