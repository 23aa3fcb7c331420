"""Checking a text: locate each claim's lines, have them read, and confirm the numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from clinagent.answer import Finding
from clinagent.answer.evidence import NOT_READ
from clinagent.check import sentences
from clinagent.check.citations import says_not_found
from clinagent.check.claims import Claim, claims_of
from clinagent.check.confirm import (
    MOST_NEAREST,
    Checked,
    confirm,
    is_estimated,
    is_in_another_convention,
    is_worked_out,
)
from clinagent.check.grounds import MOST_LEANED_ON, Conversation, Grounds
from clinagent.check.instead import instead_of
from clinagent.check.reader import Reader, ReaderError, read
from clinagent.check.shelf import Fetched, Shelf
from clinagent.errors import ClinAgentError
from clinagent.records.dois import find_dois
from clinagent.records.ids import find_malformed_nct_ids, papers_among
from clinagent.records.kinds import PAPER, kind_of

MAX_CHARACTERS = 40_000
MAX_CLAIMS = 2_000
MAX_FIGURES = 2_000
MAX_RECORDS = 200
# One reading takes at most this many claims, about this many records.
CLAIMS_READ = 60
RECORDS_READ = 15


class TooLongError(ClinAgentError):
    """A text is past what one check takes."""


@dataclass(frozen=True)
class Report:
    sentences: list[Checked]
    was_read: bool = False
    problem: str = ""
    """Why the reader, though asked, did not read all of it."""
    had_lines: bool = True


def check(
    markdown: str,
    shelf: Shelf,
    reader: Reader | None = None,
    conversation: Conversation | None = None,
    earlier: Report | None = None,
) -> Report:
    """With a `conversation` it is a model's answer. What passed `earlier` is not read again."""
    claims = _claims(markdown, is_an_answer=conversation is not None)
    cited = list(dict.fromkeys(record_id for claim in claims for record_id in claim.cited))
    _refuse_past(MAX_RECORDS, len(cited), "cited records")
    subjects = conversation.subjects if conversation else ()
    fetched = shelf.fetch(cited or (subjects if len(subjects) <= MOST_LEANED_ON else ()))
    in_full = fetched.records if reader or conversation else _past_the_abstract(claims, fetched)
    shelf.add_full_texts(fetched, list(in_full), only_saved=conversation is not None)
    claims = [_by_current_ids(claim, fetched) for claim in claims]
    grounds = Grounds(fetched, conversation or Conversation())

    before = earlier.sentences if earlier and earlier.was_read else []
    refuted = [each for each in before if each.is_refuted]
    sound = [each for each in before if each.verdict != "unsupported" and not each.in_no_line]
    checked, problem = _carried_over(claims, [] if earlier and earlier.problem else sound), ""
    if reader and grounds.bear_on(claims):
        try:
            for batch in _batches([claim for claim in claims if claim not in checked]):
                checked |= _by_reader(reader, batch, claims, grounds)
        except ReaderError as error:
            problem = str(error)
    # A sentence that was refuted and came back must not pass because the second reading failed.
    checked = _carried_over(claims, refuted) | checked
    was_read = bool(checked)
    if len(checked) < len(claims):
        # The rules are slow to import, and a check with a reader needs none of them.
        from clinagent.check.rules import judge

        findings = judge(markdown, fetched.records, within_items=conversation is not None)
        unread = [_by_rules(c, findings[c.unit], grounds) for c in claims if c not in checked]
        if was_read and any(each.makes_a_claim for each in unread):
            problem = problem or "The reader passed over some sentences."
            unread = [replace(each, reason=f"{NOT_READ} {each.reason}") for each in unread]
        checked |= {each.claim: each for each in unread}
    if conversation:
        found = [_without_invention(checked[claim], fetched, grounds) for claim in claims]
        found = [_with_its_stand_in(each, grounds) for each in found]
    else:
        found = [_of_real_records(checked[claim], fetched) for claim in claims]
    return Report(found, was_read, problem, had_lines=not grounds.are_empty)


def _claims(markdown: str, *, is_an_answer: bool) -> list[Claim]:
    _refuse_past(MAX_CHARACTERS, len(markdown), "characters")
    # In an answer, a wrong sentence must not take the rest of its list item with it.
    units = sentences.split(markdown, within_items=is_an_answer)
    _refuse_past(MAX_CLAIMS, len(units), "sentences and rows")
    claims = claims_of(markdown, units)
    _refuse_past(MAX_FIGURES, sum(len(claim.figures) for claim in claims), "numbers")
    return claims


def _past_the_abstract(claims: Sequence[Claim], fetched: Fetched) -> Iterator[str]:
    """The records that lack a figure which is said of them."""
    for claim in claims:
        for record_id in claim.cited or claim.nearby:
            index = fetched.indexes.get(record_id) if PAPER.owns(record_id) else None
            if index and not all(map(index.holding, claim.figures)):
                yield record_id


def _carried_over(claims: Sequence[Claim], earlier: Sequence[Checked]) -> dict[Claim, Checked]:
    """These verdicts, for the sentences that are unchanged and under the same lead-in."""
    by_meaning = {_as_meant(each.claim): each for each in earlier}
    kept = ((claim, by_meaning.get(_as_meant(claim))) for claim in claims)
    return {claim: replace(each, claim=claim) for claim, each in kept if each}


def _batches(claims: Sequence[Claim]) -> Iterator[list[Claim]]:
    batch: list[Claim] = []
    for claim in claims:
        records = {record_id for each in [*batch, claim] for record_id in each.cited}
        if len(batch) == CLAIMS_READ or (batch and len(records) > RECORDS_READ):
            yield batch
            batch = []
        batch.append(claim)
    if batch:
        yield batch


def _by_reader(
    reader: Reader, batch: list[Claim], claims: list[Claim], grounds: Grounds
) -> dict[Claim, Checked]:
    leads = {lead for claim in batch for lead in claim.unit.leads}
    first, last = claims.index(batch[0]) - 2, claims.index(batch[-1]) + 2
    text = [claim for at, claim in enumerate(claims) if first <= at <= last or claim.unit in leads]
    lines = grounds.lines_for(batch)
    return {
        claim: confirm(claim, opinion, grounds.nearest(claim), lines)
        for claim, opinion in read(reader, text, batch, lines).items()
    }


def _by_rules(claim: Claim, finding: Finding, grounds: Grounds) -> Checked:
    nearest = grounds.nearest(claim)[:MOST_NEAREST]
    # The rules know only some of the closed list.
    if finding.verdict == "unsupported" and is_worked_out(claim, nearest):
        reason = "A figure in it may be worked out from the record, which takes a model to judge."
        return Checked(claim, "unchecked", reason, nearest)
    if finding.verdict == "unsupported" and is_estimated(claim, grounds.nearest(claim)):
        reason = "Its figures are in an evidence table, and take a model to judge."
        return Checked(claim, "unchecked", reason, nearest)
    if finding.verdict == "unsupported" and is_in_another_convention(claim, nearest):
        return Checked(
            claim, "unchecked", "Its way of writing numbers takes a model to read.", nearest
        )
    # It is marked and not removed, since three trials' ratios in a row can look the same.
    if finding.verdict == "unchecked" and grounds.mixes_estimates(claim):
        reason = "No one line has this estimate with these limits."
        return Checked(claim, "unchecked", reason, nearest, in_no_line=True)
    return Checked(
        claim,
        finding.verdict,
        finding.reason,
        nearest,
        makes_a_claim=finding.verdict != "unchecked" or bool(claim.cited or claim.figures),
        figures=["matched"] * len(claim.figures) if finding.verdict == "supported" else [],
    )


def _without_invention(checked: Checked, fetched: Fetched, grounds: Grounds) -> Checked:
    """Whoever judged it, a model may not give a figure that is in nothing that it had."""
    if checked.verdict != "unchecked" or checked.figures:
        return checked
    if failure := _failure(checked.claim, fetched):
        return replace(checked, reason=failure)
    if invented := grounds.invented(checked.claim, checked.lines):
        reason = f'"{invented[0].text}" is in nothing that was retrieved, computed or asked.'
        return Checked(checked.claim, "unsupported", reason, checked.lines)
    return checked


def _with_its_stand_in(checked: Checked, grounds: Grounds) -> Checked:
    if checked.verdict != "unsupported":
        return checked
    claim, lines = checked.claim, checked.lines
    if checked.is_refuted:
        return replace(checked, instead=instead_of(claim, lines, grounds.likeliest(claim, ())))
    named = () if lines == grounds.nearest(claim)[:MOST_NEAREST] else lines
    instead = instead_of(claim, (), grounds.likeliest(claim, named))
    return replace(checked, lines=instead, instead=instead)


def _of_real_records(checked: Checked, fetched: Fetched) -> Checked:
    """An answer's ids were all retrieved. Those of any other text may be of no record."""
    claim = checked.claim
    unknown = [
        *(f"{kind_of(i).source} has no {i}." for i in claim.cited if i in fetched.absent),
        *(f"{name} is not a valid NCT ID." for name in find_malformed_nct_ids(claim.text)),
    ]
    if unknown and not says_not_found(claim.text):
        return Checked(claim, "unsupported", " ".join(unknown))
    dois = [] if papers_among(claim.cited) else find_dois(claim.unit.text)
    if dois and checked.verdict != "supported":
        return Checked(claim, "unchecked", f"No paper with the DOI {dois[0]} could be read.")
    if checked.verdict == "unchecked" and (failure := _failure(claim, fetched)):
        return replace(checked, reason=failure)
    return checked


def _failure(claim: Claim, fetched: Fetched) -> str:
    """Why one of its records could not be fetched, if one could not."""
    return next(filter(None, map(fetched.failures.get, claim.cited or claim.nearby)), "")


def _by_current_ids(claim: Claim, fetched: Fetched) -> Claim:
    """A text may cite a record by an id that it once had."""

    def current(ids: Sequence[str]) -> tuple[str, ...]:
        return tuple(fetched.records[i].id if i in fetched.records else i for i in ids)

    return replace(claim, cited=current(claim.cited), nearby=current(claim.nearby))


def _as_meant(claim: Claim) -> tuple[object, ...]:
    return claim.text, claim.nearby, *(lead.text for lead in claim.unit.leads)


def _refuse_past(limit: int, size: int, what: str) -> None:
    if size > limit:
        raise TooLongError(
            f"The text has {size:,} {what}, and a check takes at most {limit:,}. Check it in parts."
        )
