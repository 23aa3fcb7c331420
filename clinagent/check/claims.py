"""A text as the claims that it may make, each with the records that it cites or leans on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from clinagent.check.plain import cited, plain, uncited
from clinagent.check.sentences import Unit, paragraphs
from clinagent.records.numbers import Amount, Number, find_numbers, in_digits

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
        figures = [number for number in find_numbers(words) if not number.is_in_a_name]
        around = [*figures, *find_numbers(self.context)]
        has_thousand = any(Amount(1000, 1) in number.amounts for number in around)
        return list(map(_or_per_thousand, figures)) if has_thousand else figures

    @property
    def intervals(self) -> list[list[Number]]:
        """Each run of three decimals in which the first lies between the others."""
        decimals = [f for f in self.figures if f.amounts and f.amounts[0].step < 1]
        rest, found = [figure for figure in decimals if not figure.is_percent], []
        while rest[2:]:
            estimate, *limits = (figure.values[0] for figure in rest[:3])
            is_one = min(limits) < estimate < max(limits)
            found += [rest[:3]] * is_one
            rest = rest[3 if is_one else 1 :]
        return found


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


def _or_per_thousand(figure: Number) -> Number:
    """Beside "1,000", 164 may be 16.4%."""
    shares = (Amount(each.value / 10, each.step / 10) for each in figure.amounts)
    return figure if figure.is_percent else replace(figure, amounts=(*figure.amounts, *shares))


def _words(unit: Unit) -> str:
    """A table's header comes with its rule of dashes."""
    return unit.text.splitlines()[0] if unit.kind == "header" else unit.text
