"""All that a text's claims may rest on: its records, and what its conversation knows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

from clinagent.check.claims import Claim
from clinagent.check.index import Index, terms
from clinagent.check.locate import Located, for_the_reader, locate
from clinagent.check.shelf import Fetched
from clinagent.facts import Fact
from clinagent.facts.derivations import BOUND, Quantities, derived, stated, totals
from clinagent.records.numbers import Number, find_numbers

# A sentence with no citation could mean any record around it, so only a few are looked through.
MOST_LEANED_ON = 6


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


class Grounds:
    def __init__(self, fetched: Fetched, conversation: Conversation) -> None:
        self._conversation = conversation
        self._shown = dict.fromkeys(conversation.shown)
        self._records = {fetched.records[i].id: index for i, index in fetched.indexes.items()}
        # What a tool said of a record, such as a site's distance, is not always in the record.
        in_records = {fact for index in self._records.values() for fact in index.facts}
        said = dict.fromkeys([*conversation.shown, *conversation.earlier])
        self._said = Index(fact for fact in said if fact not in in_records)
        self._indexes = [*self._records.values(), self._said]
        self._located: dict[Claim, Located] = {}
        self._worked_out = cache(_worked_out)

    @property
    def are_empty(self) -> bool:
        return not any(index.facts for index in self._indexes)

    def bear_on(self, claims: Sequence[Claim]) -> bool:
        """False where there is no line at all, and for small talk."""
        if self.are_empty:
            return False
        if self._shown or any(c.cited or c.figures or not c.text.isascii() for c in claims):
            return True
        words = [word for claim in claims for word in terms(claim.text) if len(word) > 3]
        return any(index.having(word) for index in self._indexes for word in words)

    def nearest(self, claim: Claim) -> list[Fact]:
        return self._locate(claim).lines

    def likeliest(self, claim: Claim, named: Sequence[Fact]) -> list[Fact]:
        """What a model may have meant: lines that the reader named, then results that it saw."""
        # Every event has the words of a total, so a total is seldom among the nearest.
        own, around = terms(claim.text), (f for index in self._around(claim) for f in index.facts)
        in_all = [f for f in around if f.kind == "harm total" and own & terms(f.words)]
        lines = dict.fromkeys([*self.nearest(claim), *named, *in_all])
        return sorted(lines, key=lambda x: (x not in named, x not in self._seen, x.kind == "note"))

    def lines_for(self, claims: Sequence[Claim]) -> list[Fact]:
        """What a reader needs to judge these."""
        wanted = {index for claim in claims for index in self._around(claim)}
        indexes = [index for index in self._indexes if index in wanted]
        lines = for_the_reader(map(self._locate, claims), indexes, self._conversation.shown)
        return [*lines, *(Fact("", "asked", "", words) for words in self._asked(claims))]

    def invented(self, claim: Claim, named: Iterable[Fact]) -> list[Number]:
        """Its figures that no allowed form of anything known comes to."""
        known = [self._heard, *(index.quantities for index in self._indexes)]
        strange = [f for f in claim.figures if not any(each.hold(f, BOUND) for each in known)]
        if not strange:
            return []
        located = self._locate(claim)
        around = [fact for index in self._around(claim) for fact in index.facts]
        groups = [
            tuple(dict.fromkeys([*named, *located.lines])),
            tuple(fact for fact in self._shown if fact.kind == "identity"),
            # With no words to go by, it may be worked out from any line that the model was shown.
            *((fact,) for fact in self._seen if located.is_unsure or not fact.record),
            # Almost any figure can be worked out from some sentence of a whole paper.
            *((f,) for f in around if f.kind == "passage" and (f.is_key or self._was_heard(f))),
            *((f,) for f in around if f.is_key and f.values),
        ]
        worked_out = list(map(self._worked_out, groups))
        return [f for f in strange if not any(each.hold(f, BOUND) for each in worked_out)]

    def mixes_estimates(self, claim: Claim) -> bool:
        """Beside an evidence table, whether it has an estimate and limits that no one line has."""
        if not any(fact.kind == "estimate" for fact in self._said.facts):
            return False
        return not all(
            any(set.intersection(*map(index.holding, interval)) for index in self._indexes)
            for interval in claim.intervals
        )

    def _was_heard(self, line: Fact) -> bool:
        return line.body in self._conversation.heard

    @cached_property
    def _seen(self) -> dict[Fact, None]:
        """The lines shown for this question, and the rows that earlier turns still hold."""
        rows = (f for index in self._records.values() for f in index.facts if f.values)
        heard = self._conversation.heard
        return self._shown | {f: None for f in rows if all(v.text in heard for v in f.values)}

    @cached_property
    def _heard(self) -> Quantities:
        said = " ".join([self._conversation.heard, *self._conversation.questions])
        values = [amount.value for number in find_numbers(said) for amount in number.amounts]
        # An answer may count the records that it names.
        return Quantities([*values, *stated(self._shown), *range(len(self._records) + 1)])

    def _asked(self, claims: Sequence[Claim]) -> list[str]:
        """The latest question, and earlier ones with a value that a claim repeats."""
        *earlier, latest = self._conversation.questions or [""]
        figures = {figure.text for claim in claims for figure in claim.figures}
        repeated = [q for q in earlier if figures & {number.text for number in find_numbers(q)}]
        return [words for words in [*repeated[-3:], latest] if words]

    def _locate(self, claim: Claim) -> Located:
        if claim not in self._located:
            question = "".join(self._conversation.questions[-1:])[-300:]
            self._located[claim] = locate(claim, self._around(claim), self._shown, question)
        return self._located[claim]

    def _around(self, claim: Claim) -> list[Index]:
        """Where its lines may be."""
        leaned_on = list(claim.nearby or self._records)[:MOST_LEANED_ON]
        records = [self._records[i] for i in claim.cited or leaned_on if i in self._records]
        return [*records, self._said]


def _worked_out(lines: Sequence[Fact]) -> Quantities:
    return Quantities(chain(totals(lines), derived(lines)))
