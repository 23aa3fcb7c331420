"""The check for use with no model: English rules that are frozen, and gain no new patterns."""

from collections.abc import Mapping

from clinagent.answer import Finding
from clinagent.check.rules.checker import _Check, _cites_for_a_claim
from clinagent.check.rules.evidence import Evidence
from clinagent.check.rules.report import summed_up
from clinagent.check.rules.statements import statements_of
from clinagent.check.sentences import Unit
from clinagent.check.shelf import Fetched, Record


def judge(markdown: str, records: Mapping[str, Record]) -> dict[Unit, Finding]:
    """A finding for each unit of the text. `records` are by the id or alias that it cites."""
    evidence = Evidence(retrieved=list(records))
    check = _Check(Fetched(dict(records)), evidence)
    return {
        unit: summed_up(
            unit,
            [ruling for statement in own for ruling in check.rulings(statement)],
            any(map(_cites_for_a_claim, own)),
        ).finding
        for unit, own in statements_of(markdown, evidence).items()
    }
