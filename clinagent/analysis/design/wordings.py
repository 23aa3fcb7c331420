"""Endpoints and reasons for stopping, grouped where they are worded alike or a model says so."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from clinagent.analysis.design import largest_first
from clinagent.records.trial import Trial
from clinagent.records.units import DAYS
from clinagent.records.words import STOP_WORDS, root, stem, tokens

STOPPED = ("TERMINATED", "WITHDRAWN", "SUSPENDED")
_IN_BRACKETS = re.compile(r"\(([\w\-]+)\)")
# An endpoint is the same one whether it is given as a level or as a change in that level.
_OF_A_CHANGE = set(map(root, ["change", "from", "baseline"]))
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS.split())}


@dataclass(frozen=True, slots=True)
class Wording:
    """One trial's endpoint, reason or criterion, as registered."""

    trial: Trial
    text: str
    time_frame: str = ""


@dataclass(frozen=True)
class Group:
    name: str
    wordings: list[Wording]

    @cached_property
    def trials(self) -> list[Trial]:
        """The largest first."""
        return largest_first({each.trial.id: each.trial for each in self.wordings}.values())

    @property
    def time_frames(self) -> list[tuple[str, int]]:
        """With how many trials have each, the commonest first."""
        given = (each for each in self.wordings if each.time_frame)
        frames = _alike((_words(w.time_frame), Wording(w.trial, w.time_frame)) for w in given)
        counts = [(frame.name, len(frame.trials)) for frame in frames]
        return sorted(counts, key=lambda pair: (-pair[1], len(pair[0])))


def endpoints(trials: Sequence[Trial]) -> list[Group]:
    wordings = [
        Wording(trial, outcome.title, outcome.time_frame)
        for trial in trials
        for outcome in trial.primary_outcomes
        if outcome.title
    ]
    # One title is in one group, whatever its time frames take from it.
    keys = defaultdict(set)
    for each in wordings:
        keys[each.text.casefold()].add(_endpoint(each))
    shortest = {title: min(found, key=lambda key: (len(key), key)) for title, found in keys.items()}
    return _alike((shortest[each.text.casefold()], each) for each in wordings)


def reasons(trials: Sequence[Trial]) -> list[Group]:
    stopped = (trial for trial in trials if trial.status in STOPPED and trial.why_stopped)
    return _alike((_words(t.why_stopped), Wording(t, t.why_stopped)) for t in stopped)


def verbatim(wordings: Iterable[Wording]) -> list[Group]:
    """Only the very same words share a row, since ">" and "≥" may be all that differs."""
    return _alike(((each.text,), each) for each in wordings)


def assigned(rows: Sequence[Group], numbers: Mapping[str, Iterable[int]]) -> list[Group]:
    """A group for each name, of the rows with its numbers, which count from 1."""
    groups = [
        Group(name, [each for number in sorted(chosen) for each in rows[number - 1].wordings])
        for name, chosen in numbers.items()
    ]
    return sorted(groups, key=lambda group: -len(group.trials))


def _alike(keyed: Iterable[tuple[tuple[str, ...], Wording]]) -> list[Group]:
    """The order depends on the records alone, so a row keeps its number from call to call."""
    by_key = defaultdict(list)
    for key, wording in keyed:
        by_key[key or (wording.text,)].append(wording)
    groups = [Group(_commonest(wordings), wordings) for wordings in by_key.values()]
    return sorted(groups, key=lambda g: (-len(g.trials), -(g.trials[0].enrollment or 0), g.name))


def _commonest(wordings: list[Wording]) -> str:
    counts = Counter(each.text for each in wordings)
    return min(counts, key=lambda text: (-counts[text], len(text), text))


def _words(text: str) -> tuple[str, ...]:
    """In their order, since "for safety, not efficacy" has the words of its opposite."""
    compared = re.sub("[<≤]", " under ", re.sub("[>≥]", " over ", text))
    return tuple(_DIGITS.get(w) or root(stem(w)) for w in tokens(compared) if w not in STOP_WORDS)


def _endpoint(wording: Wording) -> tuple[str, ...]:
    """Its words, less its own abbreviation and a time that its time frame gives as well."""
    words = _words(_IN_BRACKETS.sub(_unless_initials, wording.text))
    frame = set(_words(wording.time_frame))
    times = {
        place
        for at, pair in enumerate(pairwise(words))
        if _is_a_visit(pair) and frame.issuperset(pair)
        for place in (at, at + 1)
    }
    return tuple(w for at, w in enumerate(words) if at not in times and w not in _OF_A_CHANGE)


def _is_a_visit(pair: tuple[str, str]) -> bool:
    """ "Week 12" or "12 weeks", but not the minutes of a walk."""
    number, unit = sorted(pair)
    return number.isdecimal() and DAYS.get(unit, 0) >= 1


def _unless_initials(brackets: re.Match[str]) -> str:
    before = tokens(brackets.string[: brackets.start()])
    initials = iter(_DIGITS.get(word, word)[0] for word in before)
    letters = "".join(tokens(brackets[1]))
    return "" if letters[1:] and all(letter in initials for letter in letters) else brackets[0]
