"""Quantities in words, such as "two-thirds of", "one in five" and "doubled", as loose figures."""

import re

from clinagent.check.rules.figure import Figure, Hedge

_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_NUMBERS |= {"nine": 9, "ten": 10}
_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
# A fraction stands for any share this close to it, as a part of itself or of what is left.
_LOOSENESS = 0.15

FRACTION = (
    rf"(?:a|one|two|three|four)[ \-](?:{'|'.join(_PARTS)})s?(?= of\b)"
    r"|(?:(?<=by about )|(?<=by around )|(?<=by roughly ))"
    rf"(?:a|one|two|three|four)[ \-](?:{'|'.join(_PARTS)})s?\b"
    r"|(?:one|two|three|four|nine) in (?:three|four|five|six|ten)\b(?! (?:on|in|with)\b)"
    r"|(?<!first )(?<!second )(?<!one-)(?<!one )half(?= of\b)"
)
_MULTIPLE = re.compile(
    r"(?:more than )?\b(?:(?P<half>halve[ds]|half(?= as))|(?P<twice>double[ds]|twice(?= as| the))"
    r"|(?P<thrice>triple[ds]))\b",
    re.IGNORECASE,
)
_TIMES = {"half": 0.5, "twice": 2, "thrice": 3}


def find_multiples(text: str) -> list[Figure]:
    """Words such as "doubled" and "half as", read as loose figures."""
    found = []
    for match in _MULTIPLE.finditer(text):
        times = _TIMES[match.lastgroup or ""]
        start, end = match.span(match.lastgroup or 0)
        hedge: Hedge = ""
        if match[0].lower().startswith("more than"):
            hedge = "more than" if times > 1 else "less than"
        found.append(
            Figure(text[start:end], start, end, times, times / 4, unit="fold", hedge=hedge)
        )
    return found


def read_fraction(words: str, start: int, hedge: Hedge) -> Figure | None:
    first, *rest = re.split(r"[ \-]", words.lower())
    last = rest[-1].removesuffix("s") if rest else ""
    share = 100 * _NUMBERS[first] / (_PARTS | _NUMBERS)[last] if rest else 50.0
    if share >= 100:
        return None
    step = 2 * _LOOSENESS * min(share, 100 - share)
    # "More than half" could be anything up to all.
    step = {"more than": 100 - share, "less than": share}.get(hedge, step)
    return Figure(words, start, start + len(words), share, step, unit="%", hedge=hedge)
