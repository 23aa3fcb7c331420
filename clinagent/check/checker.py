"""Checking a text: locate each claim's lines, have them read, and confirm the numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from clinagent.check import sentences
from clinagent.check.claims import Claim, claims_of
from clinagent.check.confirm import MOST_NEAREST, NO_CLAIM, Checked, confirm
from clinagent.check.index import Index, terms
from clinagent.check.locate import Located, for_the_reader, locate
from clinagent.check.reader import Reader, ReaderError, read
from clinagent.check.shelf import Fetched, Shelf
from clinagent.errors import ClinAgentError
from clinagent.facts import Fact
from clinagent.facts.derivations import BOUND, Quantities, derived, stated
from clinagent.records.ids import find_malformed_nct_ids
from clinagent.records.kinds import kind_of
from clinagent.records.numbers import find_numbers

MAX_CHARACTERS = 40_000
MAX_CLAIMS = 2_000
MAX_FIGURES = 2_000
MAX_RECORDS = 200
# One reading takes at most this many claims, about this many records.
CLAIMS_READ = 60
RECORDS_READ = 15
# A sentence with no citation could mean any record around it, so only a few are looked through.
MOST_LEANED_ON = 6


class TooLongError(ClinAgentError):
    """A text is past what one check takes."""


@dataclass(frozen=True)
class Conversation:
    """What a model had to go on when it wrote an answer."""

    questions: Sequence[str] = ()
    """What people typed, with the latest last."""
    shown: Sequence[Fact] = ()
    """The lines that the tools showed for this question."""
    earlier: Sequence[Fact] = ()
    """What was counted and computed for the questions before it."""
    subjects: Sequence[str] = ()
    """The ids of the records that it is about, if it cites none."""
    heard: str = ""
    """Everything that it was told, in which a figure is at least not invented."""


@dataclass(frozen=True)
class Report:
    sentences: list[Checked]
    was_read: bool = False
    problem: str = ""
    """Why the reader, though asked, did not read all of it."""


def check(
    markdown: str,
    shelf: Shelf,
    reader: Reader | None = None,
    conversation: Conversation | None = None,
    earlier: Report | None = None,
) -> Report:
    """With a `conversation` it is a model's answer. What passed `earlier` is not read again."""
    _refuse_past(MAX_CHARACTERS, len(markdown), "characters")
    units = sentences.split(markdown, within_items=conversation is not None)
    _refuse_past(MAX_CLAIMS, len(units), "sentences and rows")
    claims = claims_of(markdown, units)
    _refuse_past(MAX_FIGURES, sum(len(claim.figures) for claim in claims), "numbers")
    cited = list(dict.fromkeys(record_id for claim in claims for record_id in claim.cited))
    _refuse_past(MAX_RECORDS, len(cited), "cited records")
    subjects = conversation.subjects if conversation else ()
    fetched = shelf.fetch(cited or (subjects if len(subjects) <= MOST_LEANED_ON else ()))
    text = _Text(
        markdown, [_by_current_ids(claim, fetched) for claim in claims], fetched, conversation
    )

    checked, problem = text.passed(earlier), ""
    is_for_the_reader = reader is not None and text.may_claim_something
    try:
        for batch in text.batches(checked) if is_for_the_reader else ():
            assert reader
            checked |= text.read(reader, batch)
    except ReaderError as error:
        problem = str(error)
    was_read = bool(checked)
    if unread := [claim for claim in text.claims if claim not in checked]:
        checked |= text.by_rules(unread)
        if is_for_the_reader and any(checked[claim].makes_a_claim for claim in unread):
            problem = problem or "The reader passed over some sentences."
    found = [text.last_look(checked[claim]) for claim in text.claims]
    return Report(found, was_read, problem)


class _Text:
    """One text, with its records and whatever else its claims may rest on."""

    def __init__(
        self,
        markdown: str,
        claims: list[Claim],
        fetched: Fetched,
        conversation: Conversation | None,
    ) -> None:
        self.claims = claims
        self._markdown, self._fetched = markdown, fetched
        self._is_an_answer = conversation is not None
        self._conversation = conversation = conversation or Conversation()
        self._shown = set(conversation.shown)
        self._indexes = {fetched.records[i].id: index for i, index in fetched.indexes.items()}
        # What a tool said of a record, such as a site's distance, is not always in the record.
        in_records = {fact for index in self._indexes.values() for fact in index.facts}
        said = dict.fromkeys([*conversation.shown, *conversation.earlier])
        self._said = Index(fact for fact in said if fact not in in_records)
        self._located: dict[Claim, Located] = {}

    @property
    def may_claim_something(self) -> bool:
        """False for small talk, and where there is no line to read it beside."""
        indexes = [*self._indexes.values(), self._said]
        if not any(index.facts for index in indexes):
            return False
        if self._shown or any(claim.cited or claim.figures for claim in self.claims):
            return True
        words = terms(" ".join(claim.text for claim in self.claims))
        return not self._markdown.isascii() or any(
            index.knows(word) for index in indexes for word in words if len(word) > 3
        )

    def passed(self, earlier: Report | None) -> dict[Claim, Checked]:
        """The verdicts that still hold, on unchanged sentences under the same lead-in."""
        sound = {
            _as_meant(each.claim): each
            for each in (earlier.sentences if earlier and earlier.was_read else ())
            if earlier and not earlier.problem and each.verdict != "unsupported"
            if not each.in_no_line
        }
        kept = ((claim, sound.get(_as_meant(claim))) for claim in self.claims)
        return {claim: replace(each, claim=claim) for claim, each in kept if each}

    def batches(self, done: Mapping[Claim, Checked]) -> Iterator[list[Claim]]:
        batch: list[Claim] = []
        for claim in (claim for claim in self.claims if claim not in done):
            records = {record_id for each in [*batch, claim] for record_id in each.cited}
            if len(batch) == CLAIMS_READ or (batch and len(records) > RECORDS_READ):
                yield batch
                batch = []
            batch.append(claim)
        if batch:
            yield batch

    def read(self, reader: Reader, batch: list[Claim]) -> dict[Claim, Checked]:
        indexes = list(dict.fromkeys(index for claim in batch for index in self._around(claim)))
        indexes.sort(key=lambda index: index is self._said)
        lines = for_the_reader(map(self._locate, batch), indexes, self._conversation.shown)
        lines += [Fact("", "asked", "", words) for words in self._asked(batch)]
        leads = {lead for claim in batch for lead in claim.unit.leads}
        first, last = self.claims.index(batch[0]), self.claims.index(batch[-1])
        text = [
            claim
            for at, claim in enumerate(self.claims)
            if first - 2 <= at <= last + 2 or claim.unit in leads
        ]
        return {
            claim: confirm(claim, opinion, self._locate(claim).lines, lines)
            for claim, opinion in read(reader, text, batch, lines).items()
        }

    def by_rules(self, claims: list[Claim]) -> dict[Claim, Checked]:
        # The rules are slow to import, and a check with a reader needs none of them.
        from clinagent.check.rules import judge

        findings = {u.start: f for u, f in judge(self._markdown, self._fetched.records).items()}
        found, finding, wanted = {}, None, set(claims)
        for claim in self.claims:
            # The rules judge a list item whole.
            finding = findings.get(claim.unit.start, finding)
            if finding and claim in wanted:
                is_supported = finding.verdict == "supported"
                found[claim] = Checked(
                    claim,
                    finding.verdict,
                    finding.reason,
                    self._locate(claim).lines[:MOST_NEAREST],
                    makes_a_claim=bool(
                        finding.verdict != "unchecked" or claim.cited or claim.figures
                    ),
                    figures=["matched"] * len(claim.figures) * is_supported,
                )
        return {c: found.get(c, Checked(c, "unchecked", NO_CLAIM, (), False)) for c in claims}

    def last_look(self, checked: Checked) -> Checked:
        """Whoever judged it, its records must exist, and a model may invent no figure."""
        claim, failures = checked.claim, self._fetched.failures
        if not self._is_an_answer and (unknown := list(self._unknown_ids(claim))):
            return Checked(claim, "unsupported", " ".join(unknown))
        if checked.verdict != "unchecked" or checked.figures:
            return checked
        if failed := [failures[i] for i in claim.cited or claim.nearby if i in failures]:
            return replace(checked, reason=failed[0])
        if self._is_an_answer and (invented := self._invented(checked)):
            reason = f"{invented} is in nothing that was retrieved, computed or asked."
            return Checked(claim, "unsupported", reason, checked.lines)
        return checked

    def _unknown_ids(self, claim: Claim) -> Iterator[str]:
        absent = [record_id for record_id in claim.cited if record_id in self._fetched.absent]
        yield from (f"{kind_of(record_id).source} has no {record_id}." for record_id in absent)
        yield from (f"{name} is not a valid NCT ID." for name in find_malformed_nct_ids(claim.text))

    def _invented(self, checked: Checked) -> str:
        """Its first figure that no allowed form of anything known comes to."""
        claim = checked.claim
        known = [
            self._heard,
            *(index.quantities for index in [*self._indexes.values(), self._said]),
        ]
        strange = [f for f in claim.figures if not any(each.hold(f, BOUND) for each in known)]
        if not strange:
            return ""
        located = self._locate(claim)
        lines = list(dict.fromkeys([*checked.lines, *located.lines]))
        # With no words to go by, it may be worked out from any line that the model was shown.
        groups = [lines, *([fact] for fact in self._shown if located.is_unsure or not fact.record)]
        groups.append([fact for fact in self._shown if fact.kind == "identity"])
        worked_out = Quantities(value for group in groups for value in derived(group))
        return next((f'"{f.text}"' for f in strange if not worked_out.hold(f, BOUND)), "")

    @cached_property
    def _heard(self) -> Quantities:
        said = " ".join([self._conversation.heard, *self._conversation.questions])
        values = [amount.value for number in find_numbers(said) for amount in number.amounts]
        # An answer may count the records that it names.
        return Quantities([*values, *stated(self._shown), *range(len(self._indexes) + 1)])

    def _asked(self, batch: list[Claim]) -> list[str]:
        """The latest question, and earlier ones with a value that a claim repeats."""
        *earlier, latest = self._conversation.questions or [""]
        figures = {figure.text for claim in batch for figure in claim.figures}
        repeated = [q for q in earlier if figures & {number.text for number in find_numbers(q)}]
        return [words for words in [*repeated[-3:], latest] if words]

    def _locate(self, claim: Claim) -> Located:
        if claim not in self._located:
            question = "".join(self._conversation.questions[-1:])[-300:]
            self._located[claim] = locate(claim, self._around(claim), self._shown, question)
        return self._located[claim]

    def _around(self, claim: Claim) -> list[Index]:
        """Where its lines may be."""
        leaned_on = list(claim.nearby or self._indexes)[:MOST_LEANED_ON]
        records = [self._indexes[i] for i in claim.cited or leaned_on if i in self._indexes]
        return [*records, self._said]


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
