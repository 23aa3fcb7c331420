"""Who may join, said in words: "women only", "no upper age limit", "accepts healthy volunteers"."""

from collections.abc import Callable, Iterator

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.protocol.reading import first_matches, reports_findings, ruling, words
from clinagent.check.rules.wording import is_aside, is_denied
from clinagent.records.trial import Trial, years

_WOMEN = r"(?:women|females?|girls)(?: (?:patients|participants))?"
_MEN = r"(?:men|males?|boys)(?: (?:patients|participants))?"
_CHILDREN = r"(?:children|minors|adolescents|p(?:a?e)diatric patients)"
_HEALTHY = r"healthy (?:volunteers|people|participants|subjects)"
_ADMITS = (
    r"(?:open to|accept(?:s|ed|ing)?|enrol(?:s|ls|led|ling)?|recruit(?:s|ed|ing)?|admit"
    r"(?:s|ted)?|allow(?:s|ed)?|includ(?:es?|ed))"
)
_MAY_JOIN = (
    r"(?:(?:are|were) (?:also )?(?:eligible|accepted|allowed|welcome)|(?:can|could|may) "
    r"(?:also )?(?:join|enrol+|take part|participate))"
)
_MAY_NOT = (
    r"(?:(?:are|were) (?:excluded|ineligible|not (?:eligible|accepted|allowed))"
    r"|(?:cannot|can['’]t|could not|may not) (?:join|enrol+|take part|participate))"
)
_UNQUALIFIED = r"(?! (?:with|who|of|that|aged|under|over|if|younger|older)\b)"

Test = Callable[[Trial], bool | None]


def _only(group: str) -> str:
    return (
        rf"(?<!not )only (?:in |to |\w+ )?{group}|{group}[ \-]only|(?:limited|restricted"
        rf"|confined) to (?:\w+ )?{group}|exclusively (?:in )?{group}"
    )


def _admitted(group: str) -> str:
    return rf"{_ADMITS} (?:both )?{group}|{group} {_MAY_JOIN}"


def _barred(group: str) -> str:
    return rf"(?<!pregnant )(?<!ing ){group} {_MAY_NOT}|exclude[sd] {group}{_UNQUALIFIED}"


def _sex_in(*codes: str) -> Test:
    return lambda trial: trial.sex in codes if trial.sex else None


def _takes_children(trial: Trial) -> bool | None:
    lowest = years(trial.minimum_age)
    return None if lowest is None and not trial.maximum_age else (lowest or 0) < 18


def _not(test: Test) -> Test:
    return lambda trial: None if (fact := test(trial)) is None else not fact


_BOTH = rf"(?:{_MEN} (?:and|or|as well as) {_WOMEN}|{_WOMEN} (?:and|or|as well as) {_MEN})"
# Earlier rows take their words from later ones.
_ROWS: list[tuple[str, Test]] = [
    (
        rf"(?:both|all|either|any) (?:sex(?:es)?|genders?)|sex: all|{_admitted(_BOTH)}"
        rf"|(?<=in ){_BOTH}",
        _sex_in("ALL"),
    ),
    (rf"{_only(_WOMEN)}|{_barred(_MEN)}|sex: female|all[ \-]female", _sex_in("FEMALE")),
    (rf"{_only(_MEN)}|{_barred(_WOMEN)}|sex: male|all[ \-]male", _sex_in("MALE")),
    (_admitted(_WOMEN), _sex_in("FEMALE", "ALL")),
    (_admitted(_MEN), _sex_in("MALE", "ALL")),
    (
        r"(?:no|without an?) (?:upper|maximum) age|no upper limit on age",
        lambda trial: not trial.maximum_age,
    ),
    (r"(?:no|without an?) (?:lower|minimum) age", lambda trial: not trial.minimum_age),
    (
        r"(?:no|without) age (?:limit|restriction)s?",
        lambda trial: not (trial.minimum_age or trial.maximum_age),
    ),
    (
        rf"adults[ \-]only|only adults|(?:limited|restricted) to adults|{_barred(_CHILDREN)}",
        _not(_takes_children),
    ),
    (_admitted(_CHILDREN), _takes_children),
    (_barred(_HEALTHY), _not(lambda trial: trial.healthy_volunteers)),
    (_admitted(_HEALTHY), lambda trial: trial.healthy_volunteers),
]
_PHRASES = [(words(rf"\b(?:{pattern})\b"), test) for pattern, test in _ROWS]


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text = clause.text
    for match, test in first_matches(text, _PHRASES):
        if is_aside(text, *match.span()) or reports_findings(clause):
            continue
        fact = test(trial)
        healthy = {True: "accepted", False: "not accepted", None: "not stated"}[
            trial.healthy_volunteers
        ]
        reason = (
            f"Eligible: {trial.ages}; sex: {trial.sex.lower() or 'not stated'}; healthy"
            f" volunteers: {healthy}."
        )
        yield ruling(
            match, None if fact is None else fact != is_denied(text, match.start()), reason
        )
