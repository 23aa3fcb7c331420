"""Which side of a figure a sentence means, and whether it lets people in or keeps them out."""

from typing import Literal

from clinagent.check.rules.figure import Figure
from clinagent.check.rules.phrases import after, before, cue

Side = Literal["above", "below", ""]

_FILL = r"(?: (?:the|an?|age[sd]?|of|is|was|limit|set|at|eligible|allowed|for entry))*:? ?$"
_THAN = r"(?: than)?(?: or equal to| than)"
_BEFORE: list[tuple[Side, str]] = [
    ("below", r"\b(?:no|not) (?:be )?(?:more|greater|higher|older) than|\bnot (?:to )?exceed\w*"),
    ("above", r"\b(?:no|not) (?:be )?(?:less|lower|younger|fewer) than"),
    (
        "above",
        r"[>≥⩾]|>/?=|=>|\b(?:at least|over|above|exceed\w*|minimum|from the age|from age"
        r"|as young as|youngest|min\.?|lower age|(?:more|greater|higher|older"
        rf"|longer){_THAN})",
    ),
    (
        "below",
        r"[<≤⩽]|</?=|=<|\b(?:at most|under|below|up to|within|maximum|as old as|oldest"
        rf"|max\.?|upper|capp?e?d?|(?:less|lower|fewer|younger|shorter){_THAN})",
    ),
]
_SIDES_BEFORE = [(side, cue(rf"(?:{pattern}){_FILL}")) for side, pattern in _BEFORE]
_SIDE_AFTER = cue(
    r"(?P<plus>\+(?!/))|(?: of age| old)?,? (?:or|and) (?:(?P<above>more|greater|higher"
    r"|older|over|above|up|longer)"
    r"|less|lower|fewer|younger|under|below)\b(?! than| \d)"
)
_TO = cue(r"(?: of age| old)? ?(?:to|through|[-–—~]) ?[<≤]? ?\d")
_FROM = cue(
    r"\d ?(?:%|[a-z]+)? ?(?:to|through|[-–—~]) ?$"
    r"|\bbetween (?:\w+ ){0,3}[\d.,]*\d ?\S* and $"
)
_BETWEEN = cue(r"\bbetween (?:the )?(?:ages? )?(?:of )?$")
_KEEPS_OUT = cue(
    r"\b(?:exclu\w+|ineligible|barred|bars|rule[ds] (?:\w+ )?out|disqualif\w+|kept out"
    r"|nobody|no[ \-]one|turned away"
    r"|(?:\w+ not|cannot|can['’]t|\w+n['’]t) (?:be )?(?:eligible|allowed|permitted|join"
    r"|enrol\w*|take part|participate|accept\w*|qualify|open|have|admit\w*|includ\w+"
    r"|enter))\b"
)
_LETS_IN = cue(
    r"\b(?:inclu\w+|eligible|requir\w+|must|ha[ds] to|have to|need\w*|qualif\w+|enrol\w*"
    r"|recruit\w*|open to|accept\w*|admit\w*)\b"
)
_BREAK = cue(r";|,? (?:but|while|whereas)\b|, and\b| and (?=exclud|requir)")


def side_of(figure: Figure, text: str) -> Side:
    """ "above" for "at least 30", "30 or more" and the 30 of "30 to 45"."""
    lead, tail = before(text, figure)[-60:], after(text, figure)
    if _TO.match(tail) or _BETWEEN.search(lead):
        return "above"
    if _FROM.search(lead):
        return "below"
    if match := _SIDE_AFTER.match(tail):
        return "above" if match["plus"] or match["above"] else "below"
    return next((side for side, pattern in _SIDES_BEFORE if pattern.search(lead)), "")


def is_in_range(figure: Figure, text: str) -> bool:
    lead = before(text, figure)
    return bool(_TO.match(after(text, figure)) or _BETWEEN.search(lead) or _FROM.search(lead))


def keeps_out(figure: Figure, text: str, context: str = "") -> bool:
    """Whether the figure describes people who may not join."""
    lead = _BREAK.split(text[: figure.start])[-1]
    tail = _BREAK.split(text[figure.end :])[0]
    if barring := [*_KEEPS_OUT.finditer(lead)][-1:]:
        return barring[0][0].lower().startswith("no") or not _LETS_IN.search(lead, barring[0].end())
    if _LETS_IN.search(lead):
        return False
    return bool(
        _KEEPS_OUT.search(tail) or (_KEEPS_OUT.search(context) and not _LETS_IN.search(tail))
    )
