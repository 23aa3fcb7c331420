"""Checking a text against the records that it cites."""

from clinagent.grounding import sentences
from clinagent.grounding.clauses import credit
from clinagent.grounding.evidence import Evidence
from clinagent.grounding.hearing import hear
from clinagent.grounding.plain import cited, plain, uncited
from clinagent.grounding.report import Checked, Report, Ruling, summed_up
from clinagent.grounding.shelf import Shelf
from clinagent.grounding.studies import Study, studies_of
from clinagent.sources import Sources

__all__ = ["Checked", "Checker", "Evidence", "Report"]

MAX_CHARACTERS = 40_000


class Checker:
    def __init__(self, sources: Sources) -> None:
        self._shelf = Shelf(sources)

    def check(self, markdown: str, evidence: Evidence | None = None) -> Report:
        everything = cited(plain(markdown))
        fetched = self._shelf.fetch(everything)

        def cited_as(ids: list[str]) -> list[Study]:
            return studies_of(fetched.records[id_] for id_ in ids if id_ in fetched.records)

        checked = []
        for unit in sentences.split(markdown):
            text = plain(unit.text)
            context = uncited(plain(unit.parent.text)) if unit.parent else ""
            rulings = []
            for credited in credit(text, context, cited_as(cited(text) or everything), cited_as):
                heard, clause = hear(credited), credited.clause
                for start, end in [(f.start, f.end) for f in (*clause.figures, *clause.dates)]:
                    j = heard.pop((start, end), None)
                    silence = f'Nothing in the record could be tied to "{clause.text[start:end]}".'
                    rulings.append(
                        Ruling(j.verdict, j.reason) if j else Ruling("unchecked", silence)
                    )
                rulings += [Ruling(j.verdict, j.reason, False) for j in heard.values()]
            checked.append(summed_up(unit, rulings, bool(cited(text))))
        return Report(checked)
