"""Running every judge on a clause, and keeping only the verdicts that can be trusted."""

from collections.abc import Mapping
from dataclasses import replace

from clinagent.check.confirm import NO_CLAIM
from clinagent.check.rules import protocol, results
from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.phrases import cue
from clinagent.check.rules.unread import is_readable, passed_over, unread
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.records.words import tokens

_DENIED_FIGURE = cue(
    r"(?:\bnot|n[’']t|\brather than|\binstead of) (?:(?:the|an?) )?"
    r"(?:(?:HR|OR|RR|hazard ratio|p) (?:of |= ?)?|in )?-?\d"
)
_MOST_TRIALS = 6
_MOST_PASSED_OVER = 2
_QUANTIFIERS = frozenset(["no", "none", "all", "any", "every"])


def weigh(
    clause: Clause, ids: list[str], trials: Mapping[str, Trial], *, is_cited: bool
) -> list[Judgement]:
    held = [trials[id_] for id_ in ids if id_ in trials]
    if not ids:
        return _unchecked("It cites no record to check it against.")
    if not held:
        return _unchecked("Without a model, only what is said of a trial's record is checked.")
    if len(held) > _MOST_TRIALS or _DENIED_FIGURE.search(clause.text):
        return _unchecked("It takes a model to tell what it claims of each record.")
    judgements = [each for trial in held for each in _against(clause, trial, is_cited)]
    # What one record contradicts may be meant of another.
    if len(ids) > 1 and any(each.verdict != "supported" for each in judgements):
        return _unchecked("It could not be confirmed for each of the records that it cites.")
    return judgements


def _against(clause: Clause, trial: Trial, is_cited: bool) -> list[Judgement]:
    posted = results.judge(clause, trial)
    # A figure that belongs to a result or a copied title is not also judged as an enrolment.
    taken = [range(each.start, each.end) for each in posted] + results.names_in(clause, trial)
    registered = [
        each
        for each in protocol.judge(clause, trial)
        if each.verdict == "supported" or not any(each.start in span for span in taken)
    ]
    matched = [each for each in (*posted, *registered) if each.verdict == "supported"]
    settled = {each.start for each in matched}
    doubts = [each for each in (*posted, *registered) if each.start not in settled]
    if not is_readable(clause, [*posted, *registered], trial):
        return _unchecked("Its language or its wording takes a model to read.")
    if wrong := [each for each in doubts if each.verdict == "unsupported"]:
        if not _is_firm(
            clause, wrong, passed_over(clause, [*posted, *registered], trial), is_cited
        ):
            return _unchecked("It may differ from the record, but takes a model to read.")
        said = dict.fromkeys(f'"{clip(clause.text[j.start : j.end], 60)}"' for j in wrong)
        lead = f"{', '.join(said)} {'does' if len(said) == 1 else 'do'} not match the record."
        return [replace(wrong[0], reason=lead), *wrong]
    if not doubts and (left := unread(clause, matched, trial)):
        return _unchecked(f'Nothing in the record could be tied to "{clip(", ".join(left), 80)}".')
    return doubts or matched or _unchecked(NO_CLAIM)


def _is_firm(clause: Clause, wrong: list[Judgement], left: frozenset[str], is_cited: bool) -> bool:
    """`left` is the words that no judge read, any of which may change what a conflict is about."""
    starts = {figure.start for figure in clause.figures}
    is_of_a_figure = any(each.start in starts for each in wrong)
    # The judges do not follow what "none of" or "all" ranges over.
    words = tokens(clause.text)
    own = {word for each in wrong for word in tokens(each.reason)} - {"all", "any"}
    is_quantified = any(
        word in _QUANTIFIERS - own and {"cause", "than"}.isdisjoint(words[at + 1 : at + 3])
        for at, word in enumerate(words)
    )
    if is_quantified and (is_of_a_figure or left):
        return False
    return (is_of_a_figure or len(left) <= _MOST_PASSED_OVER) if is_cited else not left


def _unchecked(reason: str) -> list[Judgement]:
    return [Judgement(0, 0, "unchecked", reason)]
