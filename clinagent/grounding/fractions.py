"""Shares in words, such as "two-thirds of" and "one in five", read as loose percentages."""

import re

from clinagent.grounding.figure import Figure, Hedge

_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
# A fraction stands for any share this close to it, as a part of itself or of what is left.
_LOOSENESS = 0.15

FRACTION = (
    rf"(?:a|one|two|three|four)[ \-](?:{'|'.join(_PARTS)})s?(?= of\b)"
    r"|one in (?:three|four|five|six|ten)\b(?! (?:on|in|with)\b)"
    r"|(?<!first )(?<!second )(?<!one-)(?<!one )half(?= of\b)"
)


def read_fraction(words: str, start: int, hedge: Hedge) -> Figure | None:
    # "More than half" could be anything up to all.
    if hedge in ("more than", "less than"):
        return None
    first, *rest = re.split(r"[ \-]", words.lower())
    last = rest[-1].removesuffix("s") if rest else ""
    share = 100 * _NUMBERS[first] / (_PARTS | _NUMBERS)[last] if rest else 50.0
    if share >= 100:
        return None
    step = 2 * _LOOSENESS * min(share, 100 - share)
    return Figure(words, start, start + len(words), share, step, unit="%", hedge=hedge)
