"""The whole trial's head count, as distinct from an arm's or an event's."""

from collections.abc import Iterator
from itertools import combinations

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.phrases import (
    PEOPLE,
    PLANNED,
    after,
    before,
    cue,
    cue_words,
    reports_findings,
    ruling,
)
from clinagent.records.trial import Trial
from clinagent.records.words import has_phrase

_HEDGE = (
    r"(?:(?:a|an|the|total|of|about|around|roughly|approximately|some|nearly|almost|just"
    r"|only|little|slightly|over|under|more"
    r"|fewer|less|than|up|to|at|least|close|exactly|estimated|planned|actual|all) |[~≈] ?)*$"
)
_JOINED = (
    r"(?:enrol+(?:ed|s|ing)?|recruit(?:ed|s|ing)?|randomi[sz](?:ed|es|e|ing)|accrued?|signed up)"
)
_SIZE = (
    r"(?:enrol+ments?|sample(?: sizes?)?|size|accrual|head ?count"
    r"|recruitment|target|goal|population)"
)
_ENROLLED = cue(
    rf"\b(?:{_JOINED}|to (?:allocate|assign|include)"
    rf"|aim\w* for|expects|target(?:s|ing|ed)|seek(?:s|ing)) {_HEDGE}"
    rf"|\b{_SIZE}(?: \(\w+\))?(?: (?:in|of|for) (?:[\w\-]+ ){{1,4}}?)?"
    r"(?: ?(?:is|was|of|at|reached|stands|stood|totall?ed|came to|listed|set|as|[:=]))*"
    rf" {_HEDGE}"
    rf"|\b(?:{PEOPLE}|enrolled|N): {_HEDGE}"
)
_N = cue(r"\bn ?[=≈] ?~?$")
_HAS = cue(
    r"\b(?:includ\w+|involv\w+|stud(?:ied|ies|ying)|follow\w+|compris\w+|cover\w+|assigned"
    rf"|allocated|lists?|has|had|with|in|of|among|across|for|on|from|took in|plans?) {_HEDGE}"
)
_PEOPLE = cue(
    rf"\+? (?:(?!(?:of|in|on|to|and|vs|versus|with|for|per|were|had)\b)[\w\-]+ ){{0,3}}?{PEOPLE}\b"
)
_DESCRIBED_PEOPLE = cue(rf"(?: [^\W\d][\w\-]*,?){{1,7}} {PEOPLE}\b")
_SIZED = cue(rf"-{PEOPLE}\b")
_ONLY_JOINED = cue(r" enrolled ?[.;]?$")
_TOOK_PART = cue(
    rf"[^,;\d]{{0,60}}?\b(?:took part|participated|joined|entered|(?:were|been|be|are) "
    rf"(?:\w+ly )?(?:{_JOINED}|included|studied|planned|expected)|enrolled|randomi[sz]ed)\b"
)
_BARE = cue(
    r"\+?(?: ?[,.;|()]| ?$| (?:in (?:total|all)|and|but|before|at|across|against"
    r"|of (?:a|an|the|its) |estimated|actual|planned|so far|overall))"
)
_IN_ARM = cue(
    r"(?: [\w\-]+){0,4}? (?:(?:to|on|in(?:to)? the|given|taking|receiving|received"
    r"|treated with)\b(?! (?:date|total|trial|study)))"
)
_CHOICE = cue(
    r"[^;]*?\b(?:or|versus|vs|either|one of|(?:two|three|four|\d) (?:\w+ )?(?:arms|groups))\b"
)
_PER_ARM = cue(r"(?: \w+){0,2} (?:per|in each|to each|each)(?: (?:treatment )?(?:arm|group))")
_EVENT = cue(
    r"(?: [\w\-]+){0,4}? (?:had|have|died|experienc\w+|develop\w+|report\w+|complet\w+"
    r"|finish\w+|discontinu\w+|withdr\w+|dropped|achiev\w+|reached|receiv"
    r"(?=ed (?:at least|study|treatment))ed|respond\w+|suffer\w+"
    r"|were (?!(?:\w+ly )?(?:enrol|recruit|random|includ|stud|plan|expect))\w+)\b"
)
_EVENT_BEFORE = cue(
    r"\b(?:occurr\w+|seen|reported|recorded|observed|stopped early in|discontinued in"
    r"|affect\w+|deaths?|died|events?|arm|group|analy[sz]\w+|screened)\b[^;]*$"
)
_SO_FAR = cue(
    r"\b(?:enrolled|recruited|randomi[sz]ed(?= (?:\w+ ){0,3}\d)|took part|participated"
    r"|actual|so far|to date|already|final)\b"
)
_ANALYSED = cue(r"\b(?:analys[ie]s|evaluable|per[ \-]protocol|subgroup|substudy|safety set)\b")
_N_ANYWHERE = cue(r"\bn ?=")
_ARM_SUBJECT = cue(r"\b(?:arm|group|cohort|site|part \w+) (?:\w+ ){1,2}$")
_TRIAL_OF = cue(rf"\b(?:trial|study|RCT) (?:of|in|with) {_HEDGE}")
_STILL_FILLING = ("RECRUITING", "NOT_YET_RECRUITING", "ENROLLING_BY_INVITATION")


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    if trial.enrollment is None:
        return
    text, reason = clause.text, f"The trial's enrollment is {trial.enrollment_text}."
    for figure in clause.figures:
        if figure.unit or figure.step < 1 or figure.role not in ("value", "denominator"):
            continue
        lead, tail = before(text, figure), after(text, figure)
        if tail.startswith((" more ", " fewer ")) or _PER_ARM.match(tail):
            continue
        if _counts_an_arm(figure, clause, trial) or _counts_events(figure, lead, tail):
            continue
        is_total = figure.equals(trial.enrollment)
        if (_is_head_count(lead, tail, clause) and figure.role == "value") or (
            is_total and (figure.role == "denominator" or _may_be_head_count(lead, tail))
        ):
            read = cue_words(lead, _ENROLLED, _HAS, PLANNED) + " took part enrolled"
            yield ruling(figure, _holds(figure, clause, trial), reason, read)


def _counts_an_arm(figure: Figure, clause: Clause, trial: Trial) -> bool:
    text = clause.text
    lead, tail = before(text, figure), after(text, figure)
    if (into := _IN_ARM.match(tail)) and _names_arm(tail[into.end() :].split()[:3], trial):
        later = (other for other in clause.figures if other.start > figure.end and not other.unit)
        if not _CHOICE.match(tail) or any(other.value > len(trial.arms) for other in later):
            return True
    if _ENROLLED.search(lead):
        return bool(_ARM_SUBJECT.search(lead))
    is_arm_size = any(
        figure.value in row.counts.values() for row in trial.flow if len(row.counts) > 1
    )
    is_of_trial = _CHOICE.match(text) or _TRIAL_OF.search(lead)
    if is_arm_size and not is_of_trial and _names_arm(text.split(), trial):
        return True
    has_several = len(_N_ANYWHERE.findall(text)) > 1 or tail.startswith("):")
    return has_several and bool(_N.search(lead)) and _names_arm(lead.split()[-4:], trial)


def _names_arm(said: list[str], trial: Trial) -> bool:
    titles = [*(arm.title for arm in trial.arms), *(item.name for item in trial.interventions)]
    names = {word for title in titles for word in title.lower().split() if len(word) > 4}
    names |= {"placebo", "control", "arm", "group"}
    return len(trial.arms) != 1 and any(word.lower().strip(",.;()") in names for word in said)


def _counts_events(figure: Figure, lead: str, tail: str) -> bool:
    """Whether it counts those to whom something happened."""
    if figure.role == "denominator" or lead.lower().endswith(("of the ", "among ", "among the ")):
        return False
    if _SIZED.match(tail) or _TRIAL_OF.search(lead) or _ENROLLED.search(lead):
        return False
    return bool(_EVENT.match(tail) or _EVENT_BEFORE.search(lead[-50:]) or _ANALYSED.search(lead))


def _is_head_count(lead: str, tail: str, clause: Clause) -> bool:
    if _SIZED.match(tail) or _ONLY_JOINED.match(tail):
        return True
    is_people = _PEOPLE.match(tail)
    if _ENROLLED.search(lead):
        return bool(is_people or _BARE.match(tail) or _DESCRIBED_PEOPLE.match(tail))
    if is_people and (_TOOK_PART.match(tail) or _TRIAL_OF.search(lead)):
        return True
    return (
        _may_be_head_count(lead, tail) and not reports_findings(clause) and _is_only_count(clause)
    )


def _may_be_head_count(lead: str, tail: str) -> bool:
    return bool(_N.search(lead) or (_PEOPLE.match(tail) and _HAS.search(lead)))


def _is_only_count(clause: Clause) -> bool:
    text = clause.text
    counts = [
        f
        for f in clause.figures
        if _N.search(before(text, f))
        or (not f.unit and f.role != "age" and _PEOPLE.match(after(text, f)))
    ]
    return len(counts) == 1


def _holds(figure: Figure, clause: Clause, trial: Trial) -> bool | None:
    near = f"{before(clause.text, figure)[-70:]} {after(clause.text, figure)[:30]}"
    says_planned = bool(PLANNED.search(near))
    is_target = trial.enrollment_basis == "estimated"
    if figure.equals(trial.enrollment or 0):
        if is_target and not says_planned and _SO_FAR.search(near):
            return None if trial.status in _STILL_FILLING else True
        return True
    if says_planned and not is_target:
        return None  # The registry overwrites the target with the count reached.
    if any(map(figure.equals, _posted_totals(trial))):
        return True
    # "Cohort A (n=71)" may name a group in words that the list of arms does not use.
    rows = trial.flow[:1]
    groups = (name for row in rows for name, count in row.counts.items() if count == figure.value)
    # Two arms may be the whole of the randomised trial, beside a run-in or a registry.
    pairs = (pair for row in rows for pair in combinations(filter(None, row.counts.values()), 2))
    is_named = any(has_phrase(clause.text, group) for group in groups)
    return None if is_named or any(figure.value == a + b for a, b in pairs) else False


def _posted_totals(trial: Trial) -> Iterator[int]:
    """Those who started and those described at baseline, who may be fewer than those enrolled."""
    for row in trial.flow[:1]:
        yield sum(count or 0 for count in row.counts.values())
    for measure in trial.baseline[:1]:
        yield measure.analysed.get("Total") or 0
