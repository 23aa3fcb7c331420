"""One topic's share of an answer."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from clinagent.answer import Table
from clinagent.direct.wording import cited
from clinagent.facts.fact import Fact
from clinagent.markup import escape, paragraphs
from clinagent.records.text import clip
from clinagent.records.trial import Trial

LONGEST_ITEM = 600


@dataclass(frozen=True)
class Passage:
    lead: str
    """Markdown, as `items` and `note` are not."""
    items: list[str] = field(default_factory=list)
    table: Table | None = None
    note: str = ""
    used: str = ""
    """What the asker's own words were matched with, such as an outcome's title."""
    is_miss: bool = False
    """It says what could not be found or understood, which is no answer."""

    def markdown(self, room: int) -> str:
        """With as many items as fit, and a count of those that do not."""
        room -= len(self.lead) + len(self.note)
        lines: list[str] = []
        for item in self.items:
            line = f"- {escape(clip(item, LONGEST_ITEM))}"
            room -= len(line) + 1
            if room < 0 and lines:
                lines.append(f"- … and {len(self.items) - len(lines)} more in the record.")
                break
            lines.append(line)
        return paragraphs(self.lead, "\n".join(lines), escape(self.note))

    def table_within(self, room: int) -> Table | None:
        table = self.table
        if table is None:
            return None
        rows = table.rows
        while rows[1:] and len(table.model_copy(update={"rows": rows}).markdown) > room:
            rows = rows[:-1]
        if len(rows) == len(table.rows):
            return table
        note = f"Only {len(rows)} rows fit here; the record has more. {table.note}"
        return table.model_copy(update={"rows": rows, "note": note})


def items_of(facts: Iterable[Fact]) -> list[str]:
    lines = (line for fact in facts for line in fact.lines())
    return [line.removeprefix("- ").replace(" | ", "; ").rstrip(": ") for line in lines]


def say(trial: Trial, sentence: str) -> str:
    """A plain sentence as Markdown, with the trial cited where `{}` first stands."""
    before, _, after = sentence.partition("{}")
    gap = " " if after.startswith(" ") else ""
    return f"{escape(before)} {cited(trial)}{gap}{escape(after)}".strip()


def not_posted(trial: Trial, what: str) -> Passage:
    if trial.has_results:
        return Passage(say(trial, f"The posted results of {{}} hold no {what}."))
    return Passage(
        say(trial, f"No results are posted for {{}}, so the registry has no {what}."),
        note=f"Its status: {trial.status_text.lower()}. To look further, ask for its papers.",
    )
