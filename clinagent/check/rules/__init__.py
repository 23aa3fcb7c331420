"""The check for use with no model: English rules that are frozen, and gain no new patterns.

A text is cut into pieces, each with the trials that it cites (`citing`, `tables`, `clauses`). The
judges in `protocol` and `results` hold each claim that they can read against the record. A sentence
is `unsupported` if one of them finds a conflict, and `supported` only if they all agree and no
word is left over (`unread`).
"""

from collections.abc import Iterable, Mapping

from clinagent.answer import Finding
from clinagent.check.confirm import NO_CLAIM
from clinagent.check.rules.citing import Piece, pieces_of
from clinagent.check.rules.claim import Judgement
from clinagent.check.rules.clauses import clauses_of
from clinagent.check.rules.weighing import weigh
from clinagent.check.sentences import Unit
from clinagent.check.shelf import Record
from clinagent.check.verdicts import WORST_FIRST
from clinagent.records.trial import Trial

# Past either of these a sentence is unchecked, which keeps the time in line with the text.
MAX_SENTENCE = 1_000
MAX_SENTENCE_DIGITS = 150
MOST_REASONS = 6


def judge(
    markdown: str, records: Mapping[str, Record], *, within_items: bool = False
) -> dict[Unit, Finding]:
    """A finding for each unit of the text. `records` are by the id or alias that it cites."""
    trials = {id_: record for id_, record in records.items() if isinstance(record, Trial)}
    return {
        unit: _finding(unit, (each for piece in pieces for each in _judge(piece, trials)))
        for unit, pieces in pieces_of(markdown, within_items=within_items).items()
    }


def _judge(piece: Piece, trials: Mapping[str, Trial]) -> list[Judgement]:
    if len(piece.text) > MAX_SENTENCE or sum(map(str.isdecimal, piece.text)) > MAX_SENTENCE_DIGITS:
        return [Judgement(0, 0, "unchecked", "It is too long to check without a model.")]
    return [
        each
        for clause, ids in clauses_of(piece)
        for each in weigh(clause, ids, trials, is_cited=piece.is_cited)
    ]


def _finding(unit: Unit, judgements: Iterable[Judgement]) -> Finding:
    """A sentence is as sound as its weakest claim."""
    said = dict.fromkeys((each.verdict, each.reason) for each in judgements)
    verdict = min((verdict for verdict, _ in said), key=WORST_FIRST.index, default="unchecked")
    reason = " ".join([reason for own, reason in said if own == verdict][:MOST_REASONS])
    return Finding(
        sentence=unit.text,
        verdict=verdict,
        reason=reason or NO_CLAIM,
    )
