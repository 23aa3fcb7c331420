"""Telling apart the figures of a bare series: "4.8 vs 1.5 months", "2% and 4%, respectively"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from clinagent.check.rules.abstract.mentions import LOOSE, OWN, Mention, find_mentions
from clinagent.check.rules.abstract.sentence import Sentence
from clinagent.check.rules.abstract.tables import BETTER, FALL, LESS, MORE, RISE
from clinagent.check.rules.abstract.terms import FILLER, VAGUE, term

Names = list[frozenset[str]]

_BRACKET = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SPREAD = re.compile(r"(?:±|\+/-) ?[\d.]+")
_LINK = re.compile(r"(?:,? ?\b(?:vs?\b\.?|versus|and|compared (?:with|to))|,) *\+?$")
_LAST_LINK = re.compile(r"\b(?:vs?|versus|and|compared)\b")
_LIST_END = re.compile(r",? (?:and|or|vs\.?|versus) ")
_PLACE = re.compile(r"\b(?:in|with|among|for|on|after|when|receiving)\b(?: [^\s,;()]+){1,6}")
_WAY = re.compile(rf"\b(?:(?P<up>{MORE})|{LESS}|(?P<change>{RISE}|{FALL}|{BETTER}|no|not))\b")
_SKIPPED = re.compile(r"the|in|for|with|those|an?|at|on|of|groups?|arm")


def read(sentence: Sentence, earlier: Names, *, is_source: bool) -> tuple[list[Mention], Names]:
    """The mentions, and the groups last compared, which a later series may leave unsaid."""
    mentions = find_mentions(sentence)
    heads = [m for m in mentions if not m.figure.of and m.figure.start not in sentence.labels]
    for kind in dict.fromkeys(map(kind_of, heads)):
        alike = [m for m in heads if kind_of(m) == kind and m.figure.role != "p"]
        named = [m.groups for m in alike if m.groups]
        if len(set(named)) == len(named) > 1:
            earlier = named
        for series in _series(alike):
            # "Of 42 patients, 36" is no series.
            span = series[0].figure.end, series[-1].figure.start
            if len(series) < 3 and not _LAST_LINK.search(sentence.text, *span):
                continue
            names = _names(series, earlier)
            if not names and series[0].groups != series[-1].groups:
                continue
            if is_source and _is_backwards(series, names):
                is_usual_order = len(earlier) == 2 and names[0] & (earlier[1] - earlier[0])
                names = names[::-1] if is_usual_order else []
            shared = (series[-1].groups | _time_of(series, heads)).difference(*names)
            for index, member in enumerate(series):
                member.weights.update(dict.fromkeys(shared, OWN))
                for mention in mentions:
                    if member.part == mention.part or _is_within(mention, member):
                        _name(mention, names, index)
            earlier = names or earlier
    return mentions, earlier


def _time_of(series: list[Mention], heads: list[Mention]) -> frozenset[str]:
    """The one time point that leads up to a series, as in "5-year survival and control were"."""
    first = series[0].figure
    start = max((m.figure.end for m in heads if m.figure.end < first.start), default=0)
    times = frozenset(t for t in series[0].sentence.terms(start, first.start) if t[0] == "@")
    is_timed = any(word[0] == "@" for member in series for word in member.own)
    return times if len(times) == 1 and not is_timed else frozenset()


def kind_of(mention: Mention) -> tuple[str, str, bool]:
    """Figures of one kind could be mistaken for each other."""
    figure = mention.figure
    role = "value" if figure.role == "denominator" else figure.role
    is_count = role == "value" and not figure.unit and figure.step >= 1
    return role, figure.unit if role == "value" else "", is_count


def _is_backwards(series: list[Mention], names: Names) -> bool:
    """In "higher with aspirin (2% vs 4%)", aspirin's figure can only be the second."""
    sentence, first, last = series[0].sentence, series[0].figure, series[-1].figure
    start = max((f.end for f in sentence.figures if f.end < first.start), default=0)
    ways = list(_WAY.finditer(sentence.text, start, first.start))
    if len(names) != 2 or len(ways) != 1 or ways[0]["change"] or min(first.value, last.value) < 0:
        return False
    # A bracket may give another measure: "shorter survival (mortality 50% vs 14%)".
    if not sentence.text.endswith(("(", "["), 0, first.start):
        return False
    compared = [sentence.terms(*span) for span in sentence.comparators]
    subject = sentence.terms(start, first.start).difference(*compared)
    is_named_first = bool((names[0] - names[1]) & subject) and not (names[1] - names[0]) & subject
    gap = first.value - last.value
    return is_named_first and (gap < 0 if ways[0]["up"] else gap > 0)


def _is_within(mention: Mention, member: Mention) -> bool:
    return mention.figure.role != "p" and member.part[0] <= mention.figure.start < member.part[1]


def _series(alike: list[Mention]) -> Iterator[list[Mention]]:
    run = alike[:1]
    for left, right in pairwise(alike):
        sentence = left.sentence
        start, end = sentence.end_of(left.figure), right.figure.start
        gap = _SPREAD.sub("", _BRACKET.sub("", sentence.text[start:end]))
        if _LINK.search(gap) and left.part != right.part and not _label_in(sentence, start, end):
            run.append(right)
            continue
        if run[1:]:
            yield run
        run = [right]
    if run[1:]:
        yield run


def _label_in(sentence: Sentence, start: int, end: int) -> frozenset[str]:
    """Words that name the figure before them, as in "9% (low dose) vs 4%" or "9% at 1 year and"."""
    words = sentence.terms(start, end) - VAGUE
    for bracket in _BRACKET.finditer(sentence.text, start, end):
        inside = range(*bracket.span())
        if any(f.start in inside and f.start not in sentence.labels for f in sentence.figures):
            words -= sentence.terms(*bracket.span())
    return words


def _name(mention: Mention, names: Names, index: int) -> None:
    mention.is_unplaced = not names
    if names:
        mention.weights.update(dict.fromkeys(frozenset().union(*names), LOOSE))
        mention.weights.update(dict.fromkeys(names[index], OWN))


def _names(series: list[Mention], earlier: Names) -> Names:
    sentence, first, last = series[0].sentence, series[0].figure, series[-1].figure
    # The words after the last figure may describe the whole series.
    for member in series[:-1]:
        member.weights.update(dict.fromkeys(series[-1].own - series[-1].groups, OWN))
    is_versus = not re.search(r"\band\b", sentence.text[first.end : last.start])
    lists = list(_lists(sentence, first.start, last.end, len(series)))
    of_groups = [names for names in lists if all(map(sentence.groups, names))]
    compared = [_compared(series)] if len(series) == 2 else []
    before = [earlier] if len(earlier) == len(series) else []
    if series[0].groups != series[-1].groups:
        before = []
    elif (
        len(series) == 2
        and is_versus
        and (named := series[0].groups or _one_of(earlier, series[0]))
    ):
        # "More common with aspirin (4% vs 2%)" leaves the other group unsaid.
        others = [name for name in earlier if name - named and named - name] or [
            frozenset({"#the other"})
        ]
        before.insert(0, [named, min(others, key=lambda name: len(name & named))])
    if "respective" in sentence.text and not is_versus:
        options = lists + compared + before
    elif re.search("respective|between", sentence.text):
        options = compared + of_groups + before + lists
    else:
        # Three figures after a list of three can hardly be about anything else.
        options = compared + of_groups + before + (lists if series[2:] else [])
    return next((names for names in options if all(names) and len(set(names)) > 1), [])


def _one_of(earlier: Names, mention: Mention) -> frozenset[str]:
    """The side of the last comparison that the sentence names, if it names just one."""
    shared = frozenset.intersection(*earlier) if earlier else frozenset()
    named = [name for name in earlier if (name - shared) & mention.own]
    return named[0] if len(named) == 1 else frozenset()


def _compared(series: list[Mention]) -> Names:
    """The two sides of "lower with aspirin than with placebo (2% vs 4%)"."""
    sentence, position = series[0].sentence, series[0].figure.start
    if not sentence.comparators:
        return []
    start, end = min(sentence.comparators, key=lambda s: (s[0] > position, abs(s[0] - position)))
    second = sentence.terms(start, end) - VAGUE
    first = series[0].groups - second
    if any(word[0] == "@" for word in second):
        first |= {word for word in sentence.terms(0, start) if word[0] == "@"}
    if not first:
        places = [sentence.terms(*m.span()) for m in _PLACE.finditer(sentence.text, 0, start)]
        first = (places[-1] if places else sentence.terms(0, min(start, 20))) - VAGUE - second
    # Words that both names have, as "diet" does in "a liquid diet" and "a free diet".
    return [first | (second & series[0].own), second]


def _lists(sentence: Sentence, start: int, end: int, count: int) -> Iterator[Names]:
    """Lists of so many things: those between the series and "respectively", then the nearest."""
    text = _BRACKET.sub(
        lambda match: match[0] if match.start() < start < match.end() else " " * len(match[0]),
        sentence.text,
    )
    closing = text.find("respective", end)
    joints = [m for m in _LIST_END.finditer(text) if end <= m.start() < closing]
    joints += reversed(list(_LIST_END.finditer(text, 0, start)))
    for joint in joints:
        words = list(re.compile(r"[^\s,;:)]+|[,;:)]").finditer(text, joint.end()))
        items = [_item(sentence, words)]
        stop = joint.start()
        # In "pre- and post-intervention", only the prefixes differ.
        if text.endswith("-", 0, stop) and not text[stop - 2].isdecimal():
            items = [[sentence.terms(joint.end(), joint.end() + 1)]]
        for _ in range(count - 1):
            begin = text.rfind(",", 0, stop) + 1
            words = list(re.compile(r"\S+").finditer(text, begin, stop))
            items.insert(0, _item(sentence, words[::-1]))
            stop = max(begin - 1, 0)
        if all(items) and len(set(names := _distinctive(sentence, items))) == count:
            yield names


def _distinctive(sentence: Sentence, items: list[Names]) -> Names:
    """The outer items of a list run on into words that all share, so they are cut to size."""
    whole = [frozenset().union(*item) for item in items]
    for marks in ("@", "$#"):
        picked = [frozenset(t for t in name if t[0] in marks) for name in whole]
        if all(picked) and len(set(picked)) == len(picked):
            return picked
    if all(map(sentence.groups, whole)):
        return whole
    size = max(map(len, items[1:-1])) if items[2:] else min(map(len, items))
    cut = [frozenset().union(*item[:size]) for item in items]
    return cut if len(set(cut)) == len(cut) else whole


def _item(sentence: Sentence, words: list[re.Match[str]]) -> Names:
    """The terms of each word of a name, read outwards from the joint of a list."""
    found: Names = []
    for word in words[:5]:
        lower = word[0].lower()
        terms = sentence.terms(*word.span())
        if not terms and (lower in FILLER or lower in ",;:)" or lower[0].isdecimal()):
            if found or not _SKIPPED.fullmatch(lower):
                break
        elif terms := terms - VAGUE or terms - {term("patient")}:
            found.append(terms)
    return found
