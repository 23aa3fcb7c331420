"""The ways of wording a status, and the registry's codes that each one fits."""

from dataclasses import dataclass

from clinagent.check.rules.phrases import PEOPLE, cue
from clinagent.records.vocabulary import ONGOING, STOPPED

WAITING, RECRUITING, INVITED = "NOT_YET_RECRUITING", "RECRUITING", "ENROLLING_BY_INVITATION"
ACTIVE, DONE, PAUSED = "ACTIVE_NOT_RECRUITING", "COMPLETED", "SUSPENDED"
TERMINATED, WITHDRAWN, UNKNOWN = "TERMINATED", "WITHDRAWN", "UNKNOWN"


@dataclass(frozen=True)
class Meaning:
    fits: tuple[str, ...]
    arguable: tuple[str, ...] = ()
    passing: bool = False
    """A trial may have been in this state once, whatever it is now."""

    def holds(self, status: str, denied: bool) -> bool | None:
        if status in ("", *self.arguable) or (status == UNKNOWN and status not in self.fits):
            return None
        return (status in self.fits) != denied


_INTAKE = r"(?:recruit(?:ment|ing)|enrol+(?:ment|ing)|accru(?:al|ing))"
_NEWCOMERS = rf"(?:any |on )?(?:new |more |further )?(?:{PEOPLE}|anyone|enrol+ments?)"
_TAKING = (
    rf"(?:(?:(?:tak|accept|admitt|seek)ing|looking for|signing up) {_NEWCOMERS}"
    rf"|signing {PEOPLE} up)"
)
_BEGIN = r"(?:start(?:ed)?|beg[aiu]n|open(?:ed)?|launch(?:ed)?|commenced?)"
_IS = r"(?: (?:is|was|has|have|been|now|already|since|currently|temporarily))*"
_OF_TRIAL = r"(?: (?:in|to|for|into|of) (?:[\w\-]+ ){0,4}?[\w\-]+)?"
# Where a bare word is a status: after a verb or label, as an item in a list, or before "trial".
_LEADS = (
    "is are was were been as not but still now currently actively both already never remains "
    "remain longer has have yet also status"
)
_STATED = "|".join(
    [*(rf"(?<=\b{word} )" for word in _LEADS.split()), "(?<=n['’]t )|(?<='s )|(?<=: )"]
)
_ITEM_START = r"(?:^|(?<=[,;|(·—–\"“])|(?<=[,;|·—–] )|(?<= and ))"
_ITEM_END = r"(?= ?(?:[,;|).·—–(\"”]|$)| and | with | but | in (?:\w+ ){0,2}\d{4})"
_BEFORE_TRIAL = (
    r"(?=,?(?: (?!the |an? |in |for |to |at |of |this )[\w/\-]+,?){0,4} (?:trial|study|RCT)\b)"
)


def _state(word: str, unless: str = "(?!)") -> str:
    return (
        rf"(?:{_STATED})(?:{word})\b(?!{unless})|{_ITEM_START}(?:{word}){_ITEM_END}"
        rf"|(?:(?<=\ba )|(?<=\ban )|(?<=\bthe )|(?<=\bthis )|^)(?:{word}){_BEFORE_TRIAL}"
    )


_AN_OBJECT = r" (?:by|the|an?|its|their|all|treatment|follow|primary|\d)"
# Of two rows that overlap, the earlier wins.
_ROWS = [
    (
        rf"status{_OF_TRIAL} (?:is |was |as |of |now |currently |listed )*\W?unknown|unknown status"
        rf"|status: unknown|(?:listed|marked|shown) as \W?unknown|{_ITEM_START}unknown{_ITEM_END}",
        Meaning((UNKNOWN,)),
    ),
    (
        rf"(?:{_INTAKE} )?(?:only )?by[ _]invitation|invitation[ \-]only"
        r"|only (?:\S+ ){0,3}if (?:\w+ (?:are|is) )?invited|only invited(?= \w+ (?:can|may) )",
        Meaning((INVITED,)),
    ),
    (
        rf"active[\W_]+(?:but |and |though )?(?:is )?(?:not|no longer)[ _](?:currently )?{_INTAKE}",
        Meaning((ACTIVE,), passing=True),
    ),
    (
        rf"(?:not[ _\-]yet|n['’]t yet)[ _\-](?:{_INTAKE}|{_TAKING}|under ?way)"
        rf"|(?:not|n['’]t) (?:{_INTAKE}|open(?: \w+ {_INTAKE})?|{_TAKING}) yet"
        rf"|(?:(?:has|have)(?: still)?(?: not|n['’]t)(?: yet)?|not yet|yet to) {_BEGIN}"
        rf"(?: {_INTAKE})?"
        rf"|yet to (?:enrol+|recruit)",
        Meaning((WAITING,), (WITHDRAWN,), passing=True),
    ),
    (
        rf"never (?:{_BEGIN}|got (?:going|off the ground)|(?:enrolled|recruited) (?:a|any)\w*)"
        r"|before (?:any(?:one|body| \w+)|a single \w+|its first \w+) (?:was|were|had been)"
        r" (?:enrolled|recruited)"
        r"|(?:enrolled|recruited) (?:no one|nobody|no patients|no participants)(?! with"
        r"| who| from| over| under| aged)"
        r"|(?:before|without) (?:enrolling|recruiting) (?:any|a single|its first)\w*",
        Meaning((WITHDRAWN,), (TERMINATED, WAITING)),
    ),
    (
        rf"{_INTAKE}{_OF_TRIAL}{_IS} (?:suspended|paused|on hold)"
        rf"|temporarily (?:halted|stopped|closed)|(?:paused|suspended) {_INTAKE}"
        rf"|{_state('suspended|paused|on hold', ' in (?:sal|wat)')}|put on hold",
        Meaning((PAUSED,), passing=True),
    ),
    (
        # A trial whose intake is cut short may still follow its patients to the end.
        rf"{_INTAKE}{_IS} (?:stopped|halted|ended|closed|terminated) (?:early|prematurely)",
        Meaning((TERMINATED,), (ACTIVE, DONE, WITHDRAWN, PAUSED, UNKNOWN)),
    ),
    (
        r"(?:stopped|halted|ended|closed|discontinued|terminated|shut down) (?:early"
        r"|prematurely|ahead of)"
        r"|(?:prematurely|early) (?:stopped|halted|ended|closed|discontinued|terminated)|cut short"
        r"|(?:its|the trial's) (?:early |premature )?termination",
        Meaning((TERMINATED,), (WITHDRAWN, PAUSED)),
    ),
    (
        rf"{_INTAKE}{_OF_TRIAL}{_IS} (?:closed|completed?|finished|ended|stopped|over)"
        rf"|closed (?:to|for) (?:(?:new |further )?{_INTAKE}|{_NEWCOMERS})|fully (?:enrolled"
        r"|recruited)"
        rf"|(?:stopped|finished|completed|closed|ended|done) (?:its )?(?:{_INTAKE}|{_TAKING})"
        rf"|no longer (?:{_INTAKE}|{_TAKING}|open|enrol+|join)",
        Meaning((ACTIVE, DONE, TERMINATED), (PAUSED, WITHDRAWN, UNKNOWN)),
    ),
    (
        rf"{_INTAKE}{_OF_TRIAL}(?: (?:is|remains|still|now|currently))+ (?:open|ongoing"
        r"|under ?way|active)"
        rf"|{_INTAKE} continues|continues to (?:recruit|enrol+)"
        rf"|open (?:to|for) (?:{_INTAKE}|new {PEOPLE})|(?:can|may) still (?:join|enrol+|sign up)"
        rf"|{_state('recruiting|enrolling|accruing')}|(?:{_STATED}){_TAKING}"
        rf"|(?:{_STATED})open(?= ?(?:[,.;]|$)| (?:at|in|and) )",
        Meaning((RECRUITING,), (INVITED,), passing=True),
    ),
    (_state("withdrawn", " from| due to an? adverse"), Meaning((WITHDRAWN,))),
    (
        rf"{_state('terminated')}|terminated(?= (?:in|on|for|after|because|due|owing|the|its"
        r"|(?-i:[A-Z]+))\b)",
        Meaning((TERMINATED,)),
    ),
    (
        _state(
            "stopped|halted|abandoned|cancell?ed|discontinued|called off", _AN_OBJECT + "(?<! by)"
        )
        + r"|(?:stopped|halted|abandoned|cancell?ed|discontinued)(?= (?:the|its|this|their) "
        r"(?:[\w\-]+ ){0,5}(?:trial|study)\b(?! drug| med| treat)| for futility)",
        Meaning(STOPPED),
    ),
    (
        r"r[au]n (?:through )?to (?:its )?(?:planned |scheduled )?(?:completion|end)"
        r"|r[au]n its (?:full )?course"
        r"|(?:finished|ended|completed|concluded) (?:as planned|normally|on schedule)"
        rf"|{_state('completed?', _AN_OBJECT + '| (?:respon|remiss|resect|clear|(?-i:[A-Z]))')}"
        r"|completed(?= (?:in|on) (?:\w+\.?,? ){0,2}\d{4})",
        Meaning((DONE,)),
    ),
    (
        _state(
            "finished|ended|concluded|wrapped up|done",
            _AN_OBJECT + "| (?:that|with|using|at|under|to)",
        )
        + r"|(?:finished|ended|concluded|wrapped up)(?= (?:in|on) (?:\w+\.?,? ){0,2}\d{4})"
        + r"|(?<=is )over(?=[,.;]|$)",
        Meaning((DONE, TERMINATED), (WITHDRAWN,)),
    ),
    (
        _state("ongoing|running|under ?way|in progress") + r"|still (?:going|in follow-up)",
        Meaning(ONGOING, (PAUSED,), passing=True),
    ),
]
MEANINGS = [(cue(rf"(?:\b|(?=n['’]t))(?:{pattern})\b"), meaning) for pattern, meaning in _ROWS]
