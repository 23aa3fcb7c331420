"""Checking a text against the records that it cites."""

import re
from dataclasses import replace

from clinagent.check.plain import uncited
from clinagent.check.rules import talk
from clinagent.check.rules.claim import Clause
from clinagent.check.rules.clauses import Credited, credit
from clinagent.check.rules.counts import Counts
from clinagent.check.rules.evidence import Evidence
from clinagent.check.rules.report import Checked, Report, Ruling, summed_up
from clinagent.check.rules.rulings import Setting, rule
from clinagent.check.rules.statements import Statement, statements_of
from clinagent.check.rules.studies import Study, named_in, studies_of
from clinagent.check.shelf import Fetched, Shelf
from clinagent.errors import ClinAgentError
from clinagent.records.ids import find_malformed_nct_ids, is_trial
from clinagent.sources import Sources

__all__ = ["Checked", "Checker", "Evidence", "Report", "TooLongError"]

MAX_CHARACTERS = 40_000
MAX_STATEMENTS = 2_000
MAX_NUMBERS = 2_000
MAX_RECORDS = 200
# A sentence past either of these is left unchecked.
MAX_SENTENCE = 2_000
MAX_SENTENCE_NUMBERS = 60
# A sentence with no citation could mean any record around it. Past a few, a match is chance.
MOST_LEANED_ON = 6

_NUMBER = re.compile(r"\d[\d.,]*")


class TooLongError(ClinAgentError):
    """A text is past what one check takes."""


class Checker:
    """Safe to share between threads."""

    def __init__(self, sources: Sources) -> None:
        self._shelf = Shelf(sources)

    def check(self, markdown: str, evidence: Evidence | None = None) -> Report:
        _refuse_past(MAX_CHARACTERS, len(markdown), "characters")
        _refuse_past(MAX_NUMBERS, len(_NUMBER.findall(markdown)), "numbers")
        evidence = evidence or Evidence()
        statements = statements_of(markdown, evidence)
        _refuse_past(MAX_STATEMENTS, sum(map(len, statements.values())), "sentences and cells")
        ids = list(dict.fromkeys(i for own in statements.values() for s in own for i in s.ids))
        _refuse_past(MAX_RECORDS, len(ids), "cited records")
        check = _Check(self._shelf.fetch(ids), evidence)
        checked = []
        for unit, own in statements.items():
            rulings = [ruling for statement in own for ruling in check.rulings(statement)]
            is_cited = unit.kind != "header" and any(map(_cites_for_a_claim, own))
            checked.append(summed_up(unit, rulings, is_cited))
        return Report(checked)


class _Check:
    """One text's records and evidence."""

    def __init__(self, fetched: Fetched, evidence: Evidence) -> None:
        self._fetched = fetched
        self._evidence = evidence
        self._counts = Counts(evidence.counts)
        self._all = studies_of(fetched.records.values())

    def rulings(self, statement: Statement) -> list[Ruling]:
        if len(statement.text) > MAX_SENTENCE:
            return [Ruling("unchecked", f"It is longer than {MAX_SENTENCE:,} characters.")]
        if len(_NUMBER.findall(uncited(statement.text))) > MAX_SENTENCE_NUMBERS:
            return [Ruling("unchecked", f"It has more than {MAX_SENTENCE_NUMBERS} numbers.")]
        if unknown := self._unknown_ids(statement):
            return unknown
        failures = [self._fetched.failures[i] for i in statement.ids if i in self._fetched.failures]
        of_set = self._is_about_a_set(statement)
        studies = [] if failures or of_set else self._studies(statement)
        excuse = failures[0] if failures else "It cites no record to check it against."
        listed = {len(self._cited_as(statement.ids)), len(self._all)}
        setting = Setting(self._evidence, self._counts, of_set, listed, "" if studies else excuse)
        rulings = [r for c in self._clauses(statement, studies) for r in rule(c, setting)]
        if talk.is_about_a_search(statement.text) and not _cites_for_a_claim(statement):
            rulings = [ruling for ruling in rulings if ruling.is_figure]
        if failures and statement.is_cited:
            rulings.append(Ruling("unchecked", excuse, is_figure=False))
        return rulings

    def _unknown_ids(self, statement: Statement) -> list[Ruling]:
        absent = [i for i in statement.ids if statement.is_cited and i in self._fetched.absent]
        reasons = [
            *(f"{'ClinicalTrials.gov' if is_trial(i) else 'PubMed'} has no {i}." for i in absent),
            *(f"{i} is not a valid NCT ID." for i in find_malformed_nct_ids(statement.text)),
        ]
        if _reports_no_record(statement):
            return []
        return [Ruling("unsupported", reason, is_figure=False) for reason in reasons]

    def _is_about_a_set(self, statement: Statement) -> bool:
        text = statement.text
        if statement.is_cited or talk.carries_on(text) or self._named(text):
            return False
        if not statement.ids or talk.is_about_a_set(text) or talk.is_about_a_search(text):
            return True
        # "Phase 3: 12" is a count unless it stands by one trial's citation.
        is_free = not statement.is_near or talk.is_about_a_set(statement.context)
        return talk.counts_without_a_noun(text) or (
            is_free and self._counts.reads_as_a_breakdown(text)
        )

    def _studies(self, statement: Statement) -> list[Study]:
        studies = self._cited_as(statement.ids)
        if statement.is_cited:
            return studies
        if named := self._named(statement.text):
            return named
        is_about_another = talk.trials_named(statement.text) and all(s.titles for s in studies)
        return [] if is_about_another or len(studies) > MOST_LEANED_ON else studies

    def _named(self, text: str) -> list[Study]:
        mentions = named_in(text, self._all, by_drug=False)
        return list(dict.fromkeys(mention.studies[0] for mention in mentions))

    def _clauses(self, statement: Statement, studies: list[Study]) -> list[Credited]:
        whole = Credited(Clause(uncited(statement.text), statement.context), studies)
        if statement.is_cell:
            named = {mention.studies[0] for mention in named_in(statement.text, studies)}
            meant = [study for study in studies if study in named] or studies
            return [replace(whole, studies=meant, borrowed=statement.borrowed)]
        if not studies:
            return [whole]
        return credit(statement.text, statement.context, studies, self._cited_as)

    def _cited_as(self, ids: list[str]) -> list[Study]:
        records = self._fetched.records
        return studies_of(records[id_] for id_ in ids if id_ in records)


def _reports_no_record(statement: Statement) -> bool:
    text = uncited(statement.text)
    return talk.says_there_is_no_such_record(text) and not Clause(text).figures


def _cites_for_a_claim(statement: Statement) -> bool:
    is_search = talk.is_about_a_search(statement.text)
    is_a_label = statement.text.endswith(":") and len(uncited(statement.text).split()) <= 3
    return (
        statement.is_cited and not is_a_label and not (is_search and _reports_no_record(statement))
    )


def _refuse_past(limit: int, size: int, what: str) -> None:
    if size > limit:
        raise TooLongError(
            f"The text has {size:,} {what}, and a check takes at most {limit:,}. Check it in parts."
        )
