"""Finding where a sentence names the groups of a table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from clinagent.check.rules.phrases import cue
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.vocabulary import EMPTY, INERT, NOT_A_TREATMENT
from clinagent.records.trial import Arm, Trial
from clinagent.records.words import stem, tokens

_TOTAL = cue(r"(?:total|overall|all)\b(?: (?:participants|patients|subjects|study))?$")
_CONTROL = cue(
    r"control(?! of)|comparator|usual|standard|conventional|traditional|wait|\bno (?:treat|interv)"
)
_ADDED_TO = cue(r"\+|/|\b(?:plus|and|with|then)\b")
_LETTERED = re.compile(r"\b(?i:arm|group|cohort|part) ([A-Z]|\d)\b")
_REGIMEN = cue(r"\b(\d+)[ -](day|week|month)s?\b")
_INTERVAL = cue(r"\b(?:every (\d+) weeks|(\d+)-weekly|q(\d+)w)\b")
_CODE = re.compile(r"\b[A-Za-z]{2,} \d{3,}(?=$|[),;])")
_COMBINED = cue(r"([a-z]{7,})[/-]([a-z]{7,})")
_WORD = cue(
    rf"{cues.DOSE.pattern}|(?-i:{_LETTERED.pattern})|{_INTERVAL.pattern}"
    r"|\d+-(?:day|week|month)\b|[^\W_]+"
)

_Span = tuple[int, int, frozenset[str]]


@dataclass(frozen=True)
class ArmMention:
    start: int
    end: int
    groups: frozenset[str]
    """Empty when it names an arm of the trial that this table lacks."""
    is_comparator: bool
    """Whether it follows "than", "versus" or the like."""
    is_each: bool = False
    is_total: bool = False


@dataclass(frozen=True)
class _Profile:
    names: frozenset[str]
    """The words of its title, and the other names of the drugs in it."""
    hints: frozenset[str]
    """The drugs that its description adds."""
    doses: frozenset[float]
    size: int
    is_control: bool


def is_total(group: str) -> bool:
    return bool(_TOTAL.match(group))


def treatment_words(text: str) -> frozenset[str]:
    text = _INTERVAL.sub(lambda every: f"q{every[every.lastindex or 0]}w", text)
    text = re.sub(r"(?<=ive)ly\b", "", cues.DOSE.sub(" ", text))
    words = (word for word in tokens(text) if not word.isdecimal())
    named = (w for w in words if len(w) > 1 and w not in EMPTY and w not in NOT_A_TREATMENT)
    lettered = (f"#{letter}" for letter in _LETTERED.findall(text))
    regimens = (f"#{count}{unit.lower()}" for count, unit in _REGIMEN.findall(text))
    return frozenset(("placebo" if w in INERT else stem(w)) for w in (*named, *lettered, *regimens))


def title_pattern(groups: Iterable[str]) -> re.Pattern[str]:
    """Finds the longer titles written out in full, which no reading of their words can better."""
    titles = sorted((g for g in groups if " " in g and not is_total(g)), key=len, reverse=True)
    return cue(rf"(?<![\w/])(?:{'|'.join(map(re.escape, titles)) or '(?!)'})(?![\w/])")


def code_pattern(drugs: Iterable[str]) -> re.Pattern[str]:
    """Finds code names written with a space, whose digits are no figure."""
    codes = {code for drug in drugs for code in _CODE.findall(drug) if not cues.DOSE.search(drug)}
    return cue(rf"\b(?:{'|'.join(sorted(codes)) or '(?!)'})\b")


class ArmNames:
    """The groups of one table, and the words that each goes by."""

    def __init__(self, groups: tuple[str, ...], descriptions: dict[str, str], trial: Trial) -> None:
        drugs = [
            [treatment_words(name) for name in drug.names]
            for drug in trial.interventions
            if "placebo" not in treatment_words(drug.name)
        ]
        titled = treatment_words(" ".join(groups))
        self._profiles = {
            group: _profile(group, descriptions.get(group, ""), drugs, trial, titled)
            for group in groups
            if not is_total(group)
        }
        self._drugs = frozenset({"placebo"}).union(*(name for names in drugs for name in names))
        self.groups = frozenset(self._profiles)
        self._titles = title_pattern(self.groups)
        self.controls = frozenset(g for g, profile in self._profiles.items() if profile.is_control)
        self._words = frozenset().union(*(p.names | p.hints for p in self._profiles.values()))

    def others(self, groups: frozenset[str]) -> frozenset[str]:
        """What the groups are compared with, when a sentence does not say."""
        return (self.controls - groups) or (self.groups - groups)

    def mentions(self, text: str) -> list[ArmMention]:
        titled = [
            (*match.span(), frozenset(g for g in self.groups if g.lower() == match[0].lower()))
            for match in self._titles.finditer(text)
            if not re.match(r" *(?:\+|plus\b)", text[match.end() :])
            and not re.search(r"(?:\+|plus) *$", text[: match.start()])
        ]
        for start, end, _ in titled:
            text = text[:start] + "_" * (end - start) + text[end:]
        spans = self._named(_COMBINED.sub(self._unless_another, text))
        for role, wording in cues.ROLES.items():
            for match in wording.finditer(text):
                if not (groups := self._called(match[0], role) or self._playing(role)):
                    continue
                start, end = match.span()
                touching = [span for span in spans if span[0] <= end + 1 and start <= span[1] + 1]
                for span in touching:
                    spans.remove(span)
                    start, end = min(start, span[0]), max(end, span[1])
                    groups = (groups & span[2]) or span[2]
                spans.append((start, end, groups))
        return [
            ArmMention(
                start,
                end,
                self._in_period(self._unless_denied(groups, text[:start]), text),
                is_comparator=bool(cues.COMPARATOR.search(text[max(0, start - 50) : start])),
                is_each=bool(cues.ROLES["each"].match(text, start)),
                is_total=bool(cues.ROLES["total"].match(text, start)),
            )
            for start, end, groups in sorted(spans + titled, key=lambda span: span[0])
        ]

    def _unless_denied(self, groups: frozenset[str], before: str) -> frozenset[str]:
        is_denied = len(self.groups) == 2 and cues.NOT_GIVEN.search(before[-30:])
        return self.groups - groups if is_denied and not groups <= self.controls else groups

    def _unless_another(self, combined: re.Match[str]) -> str:
        """ "A/B" is not the arm that had B alone."""
        known = [treatment_words(drug) <= self._words for drug in combined.groups()]
        groups = (self._meant_by(combined[0]) or ()) if any(known) and not all(known) else ()
        is_another = groups and all(
            self._profiles[group].size == 1 and self._profiles[group].is_control for group in groups
        )
        return "_" * len(combined[0]) if is_another else combined[0]

    def _named(self, text: str) -> list[_Span]:
        runs: list[list[int]] = []
        for word in _WORD.finditer(text):
            if word[1] or treatment_words(word[0]) & self._words:
                if runs and cues.WITHIN_A_NAME.fullmatch(text, runs[-1][1], word.start()):
                    runs[-1][1] = word.end()
                else:
                    runs.append([*word.span()])
        named = ((start, end, self._meant_by(text[start:end])) for start, end in runs)
        return [(start, end, groups) for start, end, groups in named if groups is not None]

    def _meant_by(self, name: str) -> frozenset[str] | None:
        words, doses = treatment_words(name), doses_in(name)
        is_a_drug = words & self._drugs or words in map(treatment_words, self.groups)
        fits = {}
        for group, profile in self._profiles.items():
            fit = 2 * len(words & profile.names) + len(words & profile.hints)
            is_dosed = bool(doses & profile.doses)
            if is_dosed or (fit and not (doses and profile.doses)):
                # Of "A" and "A plus B", the name A means the first.
                fits[group] = fit + is_dosed - (profile.size / 10 if is_a_drug else 0)
                fits[group] -= len(doses ^ profile.doses) / 100 if is_dosed else 0
        if not fits:
            return frozenset() if words else None
        best = frozenset(group for group, fit in fits.items() if fit == max(fits.values()))
        return None if best == self.groups and len(best) > 1 else best

    def _called(self, name: str, role: str) -> frozenset[str]:
        """The groups whose titles use the same word for their part, as "Standard Care" does."""
        words = set(tokens(name)) - EMPTY - {"treatment", "therapy", "dose", "care"}
        groups = frozenset(group for group in self.groups if words and words <= set(tokens(group)))
        is_telling = role in ("control", "active") and len(self.groups) == 2 and len(groups) == 1
        return groups if is_telling else frozenset()

    def _in_period(self, groups: frozenset[str], text: str) -> frozenset[str]:
        """Of one treatment's blinded and open-label groups, those of the period that is named."""
        said = [period for period in cues.PERIODS if period.search(text)]
        return frozenset(g for g in groups if len(said) == 1 and said[0].search(g)) or groups

    def _playing(self, role: str) -> frozenset[str]:
        if role == "active":
            return self.groups - self.controls if self.controls else frozenset()
        return self.controls if role == "control" else self.groups


def doses_in(text: str) -> frozenset[float]:
    return frozenset(map(float, cues.DOSE.findall(text)))


def _profile(
    title: str,
    description: str,
    drugs: list[list[frozenset[str]]],
    trial: Trial,
    titled: frozenset[str],
) -> _Profile:
    own = treatment_words(title)
    arms = [arm for arm in trial.arms if _key(arm.title) == _key(title)]
    # A bare "Control Group" leaves it to its description to say what was given.
    given = treatment_words(" ".join((description, *(arm.kind.replace("_", " ") for arm in arms))))
    if not own and _CONTROL.search(title) and "placebo" in given:
        own = frozenset({"placebo"})
    is_inert = "placebo" in own
    if is_inert and not _ADDED_TO.search(title):
        # "Placebo (semaglutide)" is not a semaglutide arm.
        own = own.difference(*(name for names in drugs for name in names))
    described = treatment_words(re.split(r"(?i)placebo|match", description)[0])
    names, hints = set(own), set[str]()
    for drug in drugs:
        if any(name and name <= own for name in drug):
            names.update(*drug)
        elif len(own) == 1 and any(own <= name for name in drug):
            names.update(*(name - titled for name in drug))
        elif not is_inert and any(name and name <= described for name in drug):
            hints.update(*drug)
    # "BUD/FOR" is short for what its description or its arm spells out.
    short = tuple(word for word in own if len(word) >= 3)
    spelled = described.union(*(treatment_words(arm.title) for arm in trial.arms))
    hints.update(word for word in spelled if word.startswith(short))
    compares = any("COMPARATOR" in arm.kind or arm.kind == "NO_INTERVENTION" for arm in arms)
    has_test_arm = any(arm.kind == "EXPERIMENTAL" for arm in trial.arms)
    is_control = (is_inert and not _is_double_dummy(arms)) or (compares and has_test_arm)
    unearned = {"placebo"} - own if "placebo" in titled else set()
    return _Profile(
        names=frozenset(names - unearned),
        hints=frozenset(hints - names - unearned),
        doses=doses_in(title),
        size=sum(word != "placebo" and not word.startswith("#") for word in own),
        is_control=is_control or bool(_CONTROL.search(title)),
    )


def _key(title: str) -> frozenset[str]:
    """What an arm's title and a table's have in common, even where neither names a treatment."""
    return treatment_words(title) or frozenset(tokens(title)) - EMPTY


def _is_double_dummy(arms: list[Arm]) -> bool:
    return any(arm.kind == "EXPERIMENTAL" and _ADDED_TO.search(arm.title) for arm in arms)
