"""Who leads a trial, and who only collaborates."""

import re
from collections.abc import Iterator
from typing import Literal

from clinagent.answer import Verdict
from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.phrases import cue
from clinagent.check.rules.protocol.organizations import is_akin, is_organization, is_same
from clinagent.check.rules.protocol.stance import is_aside, is_denied
from clinagent.records.trial import Trial

Role = Literal[
    "sponsor",
    "leader",  # a sponsor, if the name is an organisation's: "led by", "X's trial"
    "collaborator",
]

_WORD = (
    r"(?:[A-ZÀ-Þ]\.(?:[A-Z]\.)*|(?:St|Inc|Co|Ltd|Corp|Dr)\.(?! [A-Z][a-z]{3})|St\."
    r"|(?:[dl]')?[A-ZÀ-Þ][\w/&]*(?:-(?!sponsor|led|run|fund|back|support)\w+"
    r"|['’](?:s(?= (?:Hosp|Univ|Coll|Med|Heal|Res"
    r"|Nat))|(?!s\b)\w+))*)"
)
_LINK = r"(?:,(?=[A-Z])|,? (?:(?:of|for|and|the|at|on|de|du|la|di|des|der|für|&|-) ){0,2})"
_NAME = rf"(?P<name>{_WORD}(?:{_LINK}{_WORD}){{0,14}})"
_THE = r"(?:(?:the|both|drugmaker|company|US) )*"
_LEAD = r"(?:the |its |a )?(?:\w+['’]s )?(?:lead |main |primary |sole |listed |registered )?"
_ASIDE = r"(?: \([\w ]+\))?(?:, not [^,]+,)?"
_IS = r"(?:,? (?:is|was|are|were|as|listed|named|also|only|just|serves|served|acts|acting))+"
_OF_TRIAL = r"(?: (?:of|for|on|in|behind) (?:[\w\-]+ ){0,7}?[\w\-]+)?"
_TRIAL = r"(?:[\w\-/,]+ ){0,6}?(?:trial|study|RCT|programme|program)\b"
_CUES: list[tuple[Role, str]] = [
    ("sponsor", rf"(?i:(?<!co)sponsored(?: and \w+)? by|sponsorship of) {_THE}{_NAME}"),
    ("sponsor", rf"(?i:\bsponsor)(?:{_OF_TRIAL}(?:{_IS}|[:,]))? {_THE}{_NAME}"),
    ("sponsor", rf"{_NAME}{_ASIDE}(?:-| |{_IS} )(?:sponsor(?:ed|s|ing)\b(?! by| and))"),
    ("sponsor", rf"{_NAME}{_ASIDE}(?:{_IS} {_LEAD}(?:sponsor|lead)\b| \({_LEAD}sponsor\))"),
    (
        "collaborator",
        rf"(?i:collaborators?){_OF_TRIAL}(?:{_IS}|:| includes?| including)? {_THE}{_NAME}",
    ),
    (
        "collaborator",
        rf"{_NAME}{_ASIDE}(?:{_IS} (?:an? |the |its |among the |one of the )?(?:\w+ )?"
        r"|,? \(?)collaborat(?:ors?|ing|es|ed)\b",
    ),
    (
        "leader",
        r"(?i:\b(?:led|run|conducted|headed|organi[sz]ed|initiated|coordinated) by"
        rf"|\b(?:trial|study) (?:from|by)) {_THE}{_NAME}",
    ),
    (
        "leader",
        rf"{_NAME}{_ASIDE}(?:-| | is | was )(?:led|leads|leading|runs|ran|run|running"
        r"|conducted|conducting|behind|halted|stopped|terminated|launched)\b(?! by| to| at"
        r"| in| from| early| for)",
    ),
    ("leader", rf"{_NAME}(?:['’]s?) (?:{_TRIAL}|[A-Z]{{3}})"),
    ("leader", rf"\b(?:[Aa]n?|[Tt]his) {_NAME} {_TRIAL}"),
]
_PATTERNS = [(role, re.compile(rf"(?<![\w\-]){words}")) for role, words in _CUES]
_HAS_CUE = cue(
    r"sponsor|collab|fund|partner|['’]|\b(?:by|from|with|le[ad]+\w*|r[ua]n\w*|behind|trial"
    r"|study|conduct\w+|backed)\b"
)
_PART = re.compile(r"(?:(?!, (?!Inc|Ltd|LLC)| and ).)+")
_OPENING = re.compile(
    r"^(?:(?:and|[Tt]he|This|An?|In|Its|Both|While|Although|Yes|No|With|Phase \w+),? +|[ ,]+)+"
)


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text = clause.text
    if not trial.sponsor or not _HAS_CUE.search(text):
        return
    others = f" Collaborators: {'; '.join(trial.collaborators[:6])}." if trial.collaborators else ""
    reason = f"The lead sponsor is {trial.sponsor.rstrip('.')}.{others}"
    for role, pattern in _PATTERNS:
        for match in pattern.finditer(text):
            if is_aside(match):
                continue
            for start, end in _names(match, trial):
                if (fact := _plays(text[start:end], role, trial)) is not None:
                    verdict: Verdict = "supported" if fact != is_denied(match) else "unsupported"
                    yield Judgement(start, end, verdict, reason, _cue_of(match))


def _cue_of(match: re.Match[str]) -> str:
    """The words around the name, unless they run on to describe the trial."""
    around = match[0].replace(match["name"], " ")
    return f"not {around}" if len(around.split()) <= 5 else ""


def _names(match: re.Match[str], trial: Trial) -> list[tuple[int, int]]:
    """The name beside the cue. Commas and "and" may part names, or lie inside one."""
    text, (first, last) = match.string, match.span("name")
    recorded = (trial.sponsor, *trial.collaborators)
    parts = [
        part.span() for part in _PART.finditer(text, first, last) if _OPENING.sub("", part[0] + " ")
    ]
    spans, index = [], 0
    while index < len(parts):
        start = parts[index][0]
        start += len(opening[0]) if (opening := _OPENING.match(text[start:last])) else 0
        fitting = [
            later
            for later in range(index, len(parts))
            if any(is_same(text[start : parts[later][1]], name) for name in recorded)
        ]
        index = max(fitting, default=index) + 1
        spans.append((start, parts[index - 1][1]))
    # Of "A and B", either may be the lead.
    if spans[1:] and " and " in text[first:last]:
        return []
    return spans[-1:] if first == match.start() else spans[:1]


def _plays(name: str, role: Role, trial: Trial) -> bool | None:
    is_nih = is_same(name, "National Institutes of Health (NIH)")
    leads = is_same(name, trial.sponsor) or (is_nih and trial.sponsor_class == "NIH")
    joins = any(is_same(name, other) for other in trial.collaborators)
    # A university's name lies within that of its hospital, so an exact name outranks a short one.
    if name in trial.collaborators and name != trial.sponsor and len(name.split()) > 1:
        leads = False
    if leads or joins:
        if role == "leader" and name != trial.sponsor and _is_own_name(name, trial):
            return None
        return joins if role == "collaborator" else leads
    rivals = (trial.sponsor, *trial.collaborators) if role == "collaborator" else [trial.sponsor]
    if _is_own_name(name, trial) or any(is_akin(name, other) for other in rivals):
        return None
    if role == "leader":
        hosts = (*trial.officials, *(site.facility for site in trial.sites[:3]))
        is_host = any(is_same(name, host) for host in hosts)
        return False if is_organization(name) and not is_host else None
    return None if name.isupper() and not is_organization(name) else False


def _is_own_name(name: str, trial: Trial) -> bool:
    """Whether it names the trial, its drug or its disease."""
    own = (trial.full_title, trial.id, *trial.conditions, *trial.intervention_names)
    return not is_organization(name) and any(name.lower() in text.lower() for text in own)
