"""Deciding which arm each figure of a statement is said of."""

from dataclasses import dataclass
from itertools import pairwise

from clinagent.check.rules.figure import Figure
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.arms import ArmMention, ArmNames
from clinagent.check.rules.results.statements import Statement
from clinagent.records.units import unit_after

# A figure with those that restate it, as in "504 of 2,833 (17.8%)".
Slot = list[Figure]
Bound = list[tuple[Slot, ArmMention | frozenset[str] | None]]


@dataclass(frozen=True)
class Binding:
    groups: frozenset[str] | None = None
    """None when the sentence does not say."""
    is_paired: bool = False
    """Whether another arm's figure stands beside it, so that it is no difference and no total."""
    has_comparator: bool = False
    """Whether it is said against an arm that has no figure, as in "3 points over placebo"."""
    is_each: bool = False
    is_total: bool = False


@dataclass(frozen=True)
class Attribution:
    """A statement, as it applies to the groups of one table."""

    names: ArmNames
    mentions: list[ArmMention]
    bindings: dict[Figure, Binding]

    @property
    def sides(self) -> tuple[frozenset[str], frozenset[str]] | None:
        """The arm that the statement is about, and the arm it is compared with."""
        named = _in_order(self.mentions)
        if not named or named[0].is_each:
            return None
        if len(named) == 1 and named[0].is_comparator:
            return self.names.groups - named[0].groups, named[0].groups
        subject = named[0].groups
        return subject, named[-1].groups if named[1:] else self.names.others(subject)


def read(statement: Statement, names: ArmNames) -> Attribution:
    everywhere = names.mentions(statement.text)
    named = mentions = [m for m in everywhere if statement.start <= m.start < statement.end]
    # "The drug lowered weight by 5 kg, and blood pressure by 3 mmHg."
    inherited = [m for m in everywhere if m.start < statement.start] or everywhere
    if all(mention.is_comparator for mention in mentions):
        lent = inherited or names.mentions(statement.context)
        named = [*mentions, *(m for m in lent if m not in mentions)]
    runs = _runs(statement, _slots(statement), mentions)
    bound: Bound = []
    free = list(mentions)
    for index, run in enumerate(runs):
        if len(run) > 1:
            bound += zip(run, _listed(run, statement, named, names), strict=True)
            continue
        start = runs[index - 1][-1][-1].end if index else statement.start
        end = runs[index + 1][0][0].start if runs[index + 1 :] else statement.end
        mention = _beside(
            run[0], statement.text, [m for m in free if start <= m.start < end], not index
        )
        if mention:
            free.remove(mention)
        bound.append((run[0], mention))
    return Attribution(names, named, _bindings(bound, statement, named, names))


def _bindings(
    bound: Bound, statement: Statement, named: list[ArmMention], names: ArmNames
) -> dict[Figure, Binding]:
    arms = [arm.groups if isinstance(arm, ArmMention) else arm for _, arm in bound]
    peers = [
        [i for i, (other, _) in enumerate(bound) if _are_alike(slot[0], other[0], statement)]
        for slot, _ in bound
    ]
    settled = list(arms)
    unclaimed = [mention for mention in _in_order(named) if mention.groups not in arms]
    for index, groups in enumerate(arms):
        if groups is None and index and _is_a_base(bound[index - 1][0][0], statement):
            settled[index] = arms[index - 1]
    if arms == [None] and len(unclaimed) == 1 and not unclaimed[0].is_comparator:
        is_lent = not statement.start <= unclaimed[0].start < statement.end
        settled = [unclaimed[0].groups if is_lent or statement.context else None]
    bindings: dict[Figure, Binding] = {}
    has_comparator = any(mention.is_comparator for mention in unclaimed)
    for (slot, arm), groups, alike in zip(bound, settled, peers, strict=True):
        taken = [settled[i] for i in alike if settled[i]]
        binding = Binding(
            groups,
            is_paired=any(other != groups for other in taken)
            or (bool(alike) and groups is None and not taken),
            has_comparator=has_comparator and not alike,
            is_each=isinstance(arm, ArmMention) and arm.is_each,
            is_total=groups == names.groups and any(mention.is_total for mention in named),
        )
        bindings |= dict.fromkeys(slot, binding)
    return bindings


def _is_a_base(figure: Figure, statement: Statement) -> bool:
    """The 200 of "Of the 200 on the drug, 50 responded", or of "Drug (n=200): 50"."""
    before = statement.before(figure)
    is_tag = cues.N_EQUALS.search(before) and statement.after(figure).startswith("):")
    return bool(is_tag or cues.OUT_OF.search(before))


def _are_alike(one: Figure, other: Figure, statement: Statement) -> bool:
    """Whether they could be two arms' values. The second often leaves out the unit."""
    if one is other or any(_is_a_base(f, statement) for f in (one, other)):
        return False
    return other.unit in (one.unit, "") or (not one.unit and other.unit != "%")


def _gap(text: str, first: Figure, second: Figure) -> str:
    return text[unit_after(text, first.end)[1] : second.start]


def _slots(statement: Statement) -> list[Slot]:
    slots: list[Slot] = []
    for figure in statement.figures:
        last = slots[-1][-1] if slots else None
        before = statement.before(figure)
        is_detail = (
            (figure.of and figure.of.role == "value")
            or cues.SPREAD_BEFORE.search(before)
            or cues.RANGE_BEFORE.search(before)
        )
        is_restated = (
            last
            and figure.role == "value"
            and (figure.unit == "%") != (slots[-1][0].unit == "%")
            and cues.ASIDE.fullmatch(_gap(statement.text, last, figure))
        )
        if last and (is_detail or is_restated):
            slots[-1].append(figure)
        elif figure.role == "value":
            slots.append([figure])
    return slots


def _runs(statement: Statement, slots: list[Slot], mentions: list[ArmMention]) -> list[list[Slot]]:
    """Slots that stand together with no arm between them: "12% vs 15%", "from 15 to 10 days"."""
    runs = [[slot] for slot in slots[:1]]
    for previous, slot in pairwise(slots):
        gap = _gap(statement.text, previous[-1], slot[0])
        is_named = any(previous[-1].end <= m.start < slot[0].start for m in mentions)
        is_span = gap.strip() == "to" and cues.FROM.search(statement.before(previous[0]))
        # In "5 kg, against 2 kg with placebo" the arm that follows is the second figure's alone.
        following = [m for m in mentions if m.start > slot[-1].end]
        is_owned = len(following) == 1 and not cues.TURN.search(
            statement.text[slot[-1].end : following[0].start]
        )
        is_owned = is_owned and not cues.RESPECTIVELY.search(statement.words)
        if not is_named and (is_span or (cues.LISTED.fullmatch(gap) and not is_owned)):
            runs[-1].append(slot)
        else:
            runs.append([slot])
    return runs


def _in_order(mentions: list[ArmMention]) -> list[ArmMention]:
    """Each arm once. "Compared with placebo, the drug..." still puts the drug first."""
    distinct = list({mention.groups: mention for mention in reversed(mentions)}.values())
    distinct.sort(key=mentions.index)
    if distinct[1:] and distinct[0].is_comparator:
        distinct.append(distinct.pop(0))
    return distinct


def _listed(
    run: list[Slot], statement: Statement, mentions: list[ArmMention], names: ArmNames
) -> list[frozenset[str] | None]:
    following = [m for m in mentions if m.start > run[-1][-1].end]
    named = _in_order(following if len(following) >= len(run) else mentions)
    arms: list[frozenset[str] | None] = [mention.groups for mention in named]
    if len(run) == 2 and len(named) == 1 and len(named[0].groups) == 1:
        arms = [named[0].groups, names.groups - named[0].groups]
        if named[0].is_comparator:
            arms.reverse()
    if len(arms) != len(run):
        return [None] * len(run)
    return arms[::-1] if cues.FROM.search(statement.before(run[0][0])) else arms


def _beside(slot: Slot, text: str, near: list[ArmMention], is_first: bool) -> ArmMention | None:
    """The arm named straight after a figure, or else the one that leads up to it."""
    end = unit_after(text, slot[-1].end)[1]
    after = next((mention for mention in near if mention.start >= slot[0].end), None)
    before = [mention for mention in near if mention.end <= slot[0].start]
    is_labelled = before and not text[before[-1].end : slot[0].start].strip(" :(=n")
    if after and not after.is_comparator:
        gap = text[end : after.start]
        if not cues.TURN.search(gap) and (gap.strip(" )") or not is_labelled):
            return after
    if is_first:
        before = [mention for mention in before if not mention.is_comparator or is_labelled]
    return before[-1] if before else None
