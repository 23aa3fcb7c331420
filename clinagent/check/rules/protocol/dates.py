"""Each date against the milestone that the words give it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import When
from clinagent.check.rules.phrases import PLANNED, cue, cue_words, first_matches, ruling
from clinagent.records.trial import Trial, TrialDate
from clinagent.sources.query import last_day


@dataclass(frozen=True)
class KeyDate:
    fields: tuple[str, ...]
    """Of `Trial`. Any will do, and none means that the record has no such date."""
    slack: int = 0
    """How many days off a date may be and yet be true of something that the record leaves out."""


START, END = KeyDate(("start",)), KeyDate(("completion",))
_EITHER_END = KeyDate(("completion", "primary_completion"))
_PRIMARY = KeyDate(("primary_completion",))
_UNRECORDED = KeyDate(())
_NAMES = {
    "start": "start",
    "primary_completion": "primary completion",
    "completion": "completion",
    "first_posted": "first posting",
    "results_posted": "first posting of results",
    "last_updated": "last update",
}
_INTAKE = r"(?:recruit|enrol+|accru)(?:ment|ing|al)"
_ENDS = r"(?:complet\w+|finish\w*|end(?:s|ed|ing)?|conclu\w+|clos(?:e[ds]?|ing|ure)|wrap\w* up)"
_GAP = r"(?: [\w\-.'’]+){0,7}?"
# Of two rows that overlap, the earlier wins.
_CUES = [
    (cue(rf"\b(?:{pattern})\b"), milestone)
    for pattern, milestone in (
        (
            r"as of|publi(?:shed|cation)|approv\w+|presented|amend\w+|cut-?off|interim"
            r"|verified|diagnos\w+|born",
            _UNRECORDED,
        ),
        (
            rf"{_INTAKE}(?: (?:in|to|for) \S+)?(?: (?:was|is|has|had))? {_ENDS}|{_ENDS} "
            rf"(?:to )?{_INTAKE}",
            _UNRECORDED,
        ),
        (
            rf"primary[ \-]completion|primary (?:outcome|end-?point)(?: data)?{_GAP} "
            rf"(?:{_ENDS}|collect\w+|due)|{_ENDS}{_GAP} primary (?:outcome|end-?point)|PCD",
            _PRIMARY,
        ),
        (
            rf"(?:results|data|findings){_GAP} (?:expected|due|anticipated)"
            r"|read(?:s|ing)?[ \-]?out",
            KeyDate(_EITHER_END.fields, 550),
        ),
        (rf"results{_GAP} submitted|submitted{_GAP} results", KeyDate(("results_posted",), 400)),
        (
            rf"results{_GAP} (?:posted|posting|appeared|available|added|went (?:up|live"
            r"|online)|uploaded|released|reached|on the registry)|(?:post\w+|added"
            rf"|uploaded)(?: \w+){{0,2}} results|results(?= ?:)",
            KeyDate(("results_posted",)),
        ),
        (r"updated?|revised|edited|modified|changed", KeyDate(("last_updated",))),
        (
            r"first (?:posted|posting|listed|appeared)|(?:record|entry) was posted"
            r"|(?:appeared|listed) (?:on|in) (?:the registry|ClinicalTrials)",
            KeyDate(("first_posted",)),
        ),
        (r"regist(?:ered|ration)|submitted", KeyDate(("first_posted",), 45)),
        (r"posted", KeyDate(("results_posted", "first_posted"))),
        (r"terminat\w+|stopped|halted|withdrawn|suspended", KeyDate(END.fields, 200)),
        (
            r"start\w*|beg[aiu]n\w*|open(?:s|ed|ing)?(?![ \-]label)|launch\w*|commenc\w+"
            r"|initiated|kicked off|under ?way|first (?:patient|participant)|since|dates "
            r"(?:back|from)",
            START,
        ),
        (
            rf"{_ENDS}(?![ \-]?point|-stage)|(?:r[au]n|continu|last|go)\w* (?:until|through)"
            r"|last (?:patient|participant) visit",
            END,
        ),
    )
]
_RANGE = cue(r"\)?,? ?(?:to|until|till|through|and|[-–—→]) ?(?:the (?:\w+ of )?)?")
_OF_INTAKE = cue(
    r"\b(?:recruit|enrol|accru|randomi[sz]ed between|entered)\w*(?:(?!trial|study)[^,;]){0,50}$"
)
_RUNS = cue(
    r"\b(?:r[au]n\w*|conducted|took place|carried out|last\w*|span\w*|dates?|period"
    r"|timeline|active)\b|\($|^\W*$"
)
_BOUND = cue(r"\b(?:before|prior to|by|after) (?:the )?$")
_BREAK = cue(r"[,;]| and ")


def milestones(text: str) -> list[tuple[int, KeyDate]]:
    """The milestones that the text names, each with its place, in reading order."""
    found = {match.start(): milestone for match, milestone in first_matches(text, _CUES)}
    return sorted(found.items())


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    for index, when in enumerate(clause.dates):
        milestone = _milestone(clause, index)
        # A trial may recruit for less time than it runs, and "before 2020" gives no one date.
        if milestone.fields and not _BOUND.search(clause.text[: when.start]):
            ruled = _against(when, milestone, clause.text, trial)
            if ruled.verdict == "supported" or not _OF_INTAKE.search(clause.text[: when.start]):
                yield ruled


def _milestone(clause: Clause, index: int) -> KeyDate:
    text, dates, when = clause.text, clause.dates, clause.dates[index]
    opening = dates[index - 1].end if index else 0
    closing = dates[index + 1].start if index + 1 < len(dates) else len(text)
    lead, tail = text[opening : when.start], text[when.end : closing]
    named = [milestone for _, milestone in milestones(lead)]
    if index and _RANGE.fullmatch(lead):
        is_intake = _OF_INTAKE.search(text[: dates[index - 1].start])
        is_list = index > 1 and _RANGE.fullmatch(text, dates[index - 2].end, dates[index - 1].start)
        if is_intake or is_list or _milestone(clause, index - 1) != START:
            return _UNRECORDED
        return _EITHER_END if "primary" in text else END
    if closing < len(text) and _RANGE.fullmatch(tail):
        is_run = _RUNS.search(lead) or _OF_INTAKE.search(lead) or named[-1:] == [START]
        return START if is_run and _UNRECORDED not in named else _UNRECORDED
    following = milestones(tail)
    # "a 2021 start"
    if following and following[0][0] <= 1 and not tail[1:].startswith(("until", "through")):
        return following[0][1]
    if named:
        # "Primary completion is expected to be complete…": the fuller name stands.
        is_restated = named[-2:] == [_PRIMARY, END] and not _BREAK.search(lead)
        return _PRIMARY if is_restated else named[-1]
    if following:
        return following[0][1]
    headed = {milestone for _, milestone in milestones(clause.context)}
    return headed.pop() if len(headed) == 1 and len(dates) == 1 else _UNRECORDED


def _against(when: When, milestone: KeyDate, text: str, trial: Trial) -> Judgement:
    recorded = {field: day for field in milestone.fields if (day := getattr(trial, field))}
    if not recorded:
        return ruling(when, None, f"The record has no date of {_NAMES[milestone.fields[0]]}.")
    reason = " ".join(f"The date of {_NAMES[field]} is {day}." for field, day in recorded.items())
    verdicts = {_fits(when, value, milestone.slack) for value in recorded.values()}
    holds = True if True in verdicts else None if None in verdicts else False
    cues = (pattern for pattern, named in _CUES if named.fields and not named.slack)
    return ruling(when, holds, reason, cue_words(text, *cues, PLANNED, _RUNS))


def _fits(when: When, recorded: TrialDate, slack: int) -> bool | None:
    first, last = recorded.first_day, date.fromisoformat(last_day(recorded.text))
    if when.first <= first and last <= when.last:
        return True
    # A record that gives only the month can neither confirm a day nor refute it.
    margin = timedelta(slack)
    return None if first - margin <= when.last and when.first <= last + margin else False
