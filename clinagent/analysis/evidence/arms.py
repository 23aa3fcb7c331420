"""Telling the treated arms from the control, by what each was given."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from clinagent.analysis.evidence.options import Option
from clinagent.analysis.evidence.request import Choice, RefusedError, Request
from clinagent.analysis.evidence.wording import arm_words, doses_in, without_doses
from clinagent.records.names import classes, drugs
from clinagent.records.results import Group
from clinagent.records.trial import Arm, Trial
from clinagent.records.words import mentions, stems

Given = frozenset[str]

UNCLEAR = "Unclear which arms to compare"
_INACTIVE = ("PLACEBO_COMPARATOR", "SHAM_COMPARATOR", "NO_INTERVENTION")


class NoSuchArmError(RefusedError):
    """This option is of other arms, though another of the trial's may not be."""


@dataclass(frozen=True)
class Arms:
    treated: tuple[str, ...]
    control: tuple[str, ...]
    treatment: Given
    comparator: Given | None
    """None for a placebo, a sham or usual care."""


class Treatments:
    """What one trial's groups were given."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial

    def arms(self, option: Option, request: Request, choice: Choice) -> Arms:
        if choice.treated:
            treated, control = _lettered(option, choice)
        else:
            treated, control = self._proposed(option, request)
        given = [self._given(group) for group in control]
        return Arms(
            treated=tuple(group.title for group in treated),
            control=tuple(group.title for group in control),
            treatment=Given().union(*map(self._given, treated)),
            comparator=None if all(map(self._is_inactive, control)) else Given().union(*given),
        )

    def is_tested_against(self, first: str, second: str) -> bool | None:
        """Whether a sponsor would put the first over the second; None if there is no telling."""
        one, other = (self._rank(Group(title, "")) for title in (first, second))
        return None if one == other else one > other

    def _proposed(self, option: Option, request: Request) -> tuple[list[Group], list[Group]]:
        groups = [group for group in option.groups if group.title in option.sizes]
        if not groups:
            raise NoSuchArmError("No figures are posted for it, which is not zero")
        if len(groups) == 1:
            raise NoSuchArmError("No control arm")
        tested = self._tested(groups, request)
        others = [group for group in groups if group not in tested]
        if request.control:
            control = _named([g for g in groups if g not in tested or not others], request.control)
        else:
            control = [group for group in others if self._is_inactive(group)]
            control = control or [group for group in others if self._given(group)] or others
        treated = [group for group in tested if group not in control]
        if not control or not treated:
            raise NoSuchArmError("Every arm had the treatment" if tested else UNCLEAR)
        treated = self._alone(_named(treated, request.treated), control[0], request)
        if control[1:] and not all(map(self._is_inactive, control)):
            raise RefusedError(UNCLEAR)
        # Each dose may have a placebo of its own.
        doses = [doses_in(group.title) for group in treated]
        control = [group for group in control if doses_in(group.title) in doses] or control
        if not treated or not all(
            self._differ_in_dose_alone(s, option) for s in (treated, control)
        ):
            raise RefusedError(UNCLEAR)
        return treated, control

    def _tested(self, groups: Sequence[Group], request: Request) -> list[Group]:
        if not request.treatments:
            if any(map(self._is_inactive, groups)):
                return [group for group in groups if not self._is_inactive(group)]
            if request.treated:
                return _named(groups, request.treated)
            return [group for group in groups if self._rank(group) == 2]
        wanted = self._wanted(request)
        tested = [group for group in groups if any(each <= self._given(group) for each in wanted)]
        active = set(self._names.values())
        if not any(each <= given for each in wanted for given in active) and not tested:
            raise NoSuchArmError("No arm had the treatment")
        if tested or len(active) > 1:
            return tested
        # "Dapa 10 mg" can be nothing but the trial's one drug.
        return [group for group in groups if not self._is_inactive(group)]

    def _wanted(self, request: Request) -> list[Given]:
        wanted = []
        for term in map(without_doses, request.treatments):
            if drug_class := classes.named(term):
                wanted += [Given([member]) for member in drug_class.members]
            elif ingredients := drugs.ingredients(term):
                wanted.append(Given(ingredients))
            else:
                wanted += [given for name, given in self._names.items() if mentions(name, term)]
        return wanted

    def _alone(self, treated: list[Group], control: Group, request: Request) -> list[Group]:
        """Less those that had another drug too, which the control did not."""
        if not request.treatments or request.treated or not self._is_inactive(control):
            return treated
        allowed = self._given(control).union(*self._wanted(request))
        return [group for group in treated if self._given(group) <= allowed]

    def _differ_in_dose_alone(self, treated: Sequence[Group], option: Option) -> bool:
        """Only then are they merged: periods, totals and extensions hold the same people again."""
        if len(treated) == 1:
            return True
        is_randomised_to = not self._trial.arms or len(option.sizes) <= len(self._trial.arms)
        # "5 mg or 10 mg" beside "5 mg".
        overlap = any(a <= b for a, b in permutations((doses_in(g.title) for g in treated), 2))
        names = {stems(without_doses(group.title)) for group in treated}
        return is_randomised_to and not overlap and len(names) == 1

    @cached_property
    def _names(self) -> dict[str, Given]:
        """Every name of the trial's active interventions."""
        active = (each for each in self._trial.interventions if not drugs.is_control(each.name))
        named: dict[str, Given] = {}
        for each in active:
            known = next(filter(None, map(drugs.ingredients, each.names)), ())
            plain = " ".join(sorted(stems(without_doses(each.name))))
            named |= dict.fromkeys(each.names, Given(known or [plain]))
        return named

    def _given(self, group: Group) -> Given:
        if drugs.is_control(group.title):
            return Given()
        if ingredients := drugs.ingredients(group.title):
            return Given(ingredients)
        arm = self._registered(group)
        listed = [name.partition(": ")[2] for name in arm.interventions] if arm else []
        named = [name for name in self._names if mentions(group.title, without_doses(name))]
        return Given().union(*(self._names.get(name, ()) for name in named or listed))

    def _is_inactive(self, group: Group) -> bool:
        """Placebo on top of a background drug is one."""
        if drugs.is_control(group.title):
            return True
        arm = self._registered(group)
        return arm is not None and arm.kind in _INACTIVE

    def _rank(self, group: Group) -> int:
        """0 for a placebo, 2 for an experimental arm, and 1 for any other."""
        if self._is_inactive(group):
            return 0
        given, own = self._given(group), self._registered(group)
        alike = [arm for arm in self._trial.arms if self._given(Group(arm.title, "")) == given]
        kinds = {arm.kind for arm in ([own] if own else alike if given else [])}
        return 2 if kinds == {"EXPERIMENTAL"} else 1

    def _registered(self, group: Group) -> Arm | None:
        words = arm_words(group.title)
        return next((arm for arm in self._trial.arms if arm_words(arm.title) == words), None)


def _named(groups: Sequence[Group], words: str) -> list[Group]:
    """Those with these words in their title, or else in their description."""
    if not (wanted := arm_words(words)):
        return list(groups)
    titles = {group: arm_words(group.title) for group in groups}
    found = [group for group in groups if wanted <= titles[group]]
    # "5 mg" before "2.5 mg titrated to 5 mg".
    found = [group for group in found if not any(titles[o] < titles[group] for o in found)]
    undosed = (group for group in groups if without_doses(group.title) == group.title)
    found = found or [g for g in undosed if wanted <= titles[g] | arm_words(g.description)]
    if not found and (dose := doses_in(words)) and dose < wanted:
        # Few titles say "once daily" too.
        return _named(groups, " ".join(sorted(dose)))
    if not found:
        raise NoSuchArmError("No arm is named as asked")
    return found


def _lettered(option: Option, choice: Choice) -> tuple[list[Group], list[Group]]:
    groups = {key: group for key, group in option.lettered.items() if group.title in option.sizes}
    if not groups.keys() >= {*choice.treated, *choice.control}:
        raise RefusedError("An arm that was chosen has no value")
    if set(choice.treated) & set(choice.control):
        raise RefusedError("An arm was chosen for both sides")
    return [groups[key] for key in choice.treated], [groups[key] for key in choice.control]
