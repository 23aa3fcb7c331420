"""Whether a message is about one patient."""

import re

from clinagent.privacy import words
from clinagent.privacy.rule import PLACEHOLDER, any_of
from clinagent.privacy.spelling import is_a_full_name, is_a_given_name

AGE = (
    r"(?<![\w$€£.-])(?:\d{1,3} ?[MFmf]|[MF][ /,]{0,2}\d\d|\d\d[/,] ?[MF]"
    r"|(?i:\d{1,3}[ -]?(?:y/?o[mf]?|y\.o|y(?:rs?)?[ ,/]{0,2}(?:[mf]|(?:fe)?male|(?:wo)?man)"
    r"|(?:y|yrs?|years?|mo|months?|weeks?|days?)[ -]old|años|anos|ans|jahre|(?:fe)?male|(?:wo)?man)"
    r"|aged?:? \d\d?(?! ?(?:to|or|and|[+-]))))(?!\w)"
)
TITLE = (
    r"\b(?:(?:M[rsx]|Mrs|MRS|mrs?|Miss|Mdm|Madame?|Mme|Mlle|Herrn?|Frau|Sra?|Señora?|Smt|Shri"
    r"|Mister|Master|Baby(?: Girl| Boy)?|BABY(?: GIRL| BOY)?)\b\.?)"
)
WHO = r"\b(?i:patient|pt|subject|participant|client|paciente|patiente|patientin|paziente)\b"
KIN = rf"\b{any_of(words.KIN)}\b"
NAME_LABEL = (
    r"(?i:\b(?:(?:patient|pt|subject)(?:'?s)?|his|her|my|full|first|last|family|given|maiden)"
    r"[ _]?name|\b(?:sur|fore|nick)name|\binitials|\bgoes by"
    r"|(?<!\w )\b(?:name|first|last|nombre|nom)(?=\W{0,2}[:=]))\b"
)

_NAME = r"[A-ZÀ-Þ][\w'-]{1,30}"
_NUMBER_OR_DATE = r"(?:[A-Z]?\d{6,7}|\d\d?[/.-]\d\d?[/.-](?:19|[3-9])\d\d?|19\d\d-\d\d-\d\d)"
_PLAINLY = "|".join(
    [
        PLACEHOLDER,
        AGE,
        rf"{TITLE} ?\w",
        rf"(?i:\b(?:my|our|this|his|her|pt's|patient's) (?:[\w'-]{{1,15}} )?)(?:{WHO}|{KIN})(?!-)",
        r"(?i:\b(?:dob|mrn|pmhx?|s/p|h/o|c/o|pt|hpi|referral (?:from|for))\b)",
        rf"{WHO} ?[:-] |{NAME_LABEL}",
    ]
)
_PERHAPS = "|".join(
    [
        rf"(?<!per )(?<!each ){WHO}(?![ -]{any_of(words.AFTER_PATIENT)}|-)",
        rf"\b(?i:s?he|his|her|him|{'|'.join(words.CHART)})\b",
        rf"(?i:\b(?:a|for) (?:wo)?man\b|{KIN},? (?:named|called|of|is|has))|{KIN},? {_NAME}",
        rf"\b{any_of(words.MEASURES)}(?: of| is|:)? ?\d",
        r"[^\W\d]{2}(?:, | \(| is )\d\d?(?:[,)]| with| and| w/)",
        r"(?i:\b(?:is|would|could|does|can|will) (?:[\w'.-]{1,30} ){1,3}"
        r"(?:eligible|qualify|a candidate|a fit|join|be (?:enrolled|screened)))",
        rf"{_NAME} {_NAME},? (?:(?:who )?(?:has|had)(?! any| \w+ed\b)|is on|takes|needs|wants|w/)",
        rf"(?i:\b(?:trials?|study|studies|options|anything|open|recruiting) for) {_NAME},? {_NAME}",
        rf"\b[Ss]creen {_NAME} |{_NAME},? {_NAME}[ ,;|(#-]{{1,3}}{_NUMBER_OR_DATE}\b",
        rf"(?i:\b(?:for|about|re:?|saw|seeing|screen) {any_of(words.GIVEN)}\b)",
        rf"(?i:\b{any_of(words.GIVEN)}(?: [\w'-]{{2,30}})?(?: has| with| w/| is on| -|[,:]) )",
    ]
)
# "Asha Rao - stage IV, anything open?"
_HEADED = (
    r"(?im)^(?:(?:re|fwd?): )?(?:[^\W\d][\w'.-]{0,30},? ){1,2}[^\W\d][\w'-]{1,30}(?: -|[,:]| \()"
)
_COURSE = rf"\b{any_of(words.COURSE)}\b|\d\.\d|\d%|\b\d{{6,7}}\b"
# Two words that stand where a patient's name would, and not where an investigator's or a town's.
_NOT_AFTER = (
    r"(?i:(?<!\b(?:by|at|in|of|is|dr) )"
    r"(?<!\b(?:the|has|did) )(?<!\b(?:near|from|with|does) ))"
)
_TWO_WORDS = (
    rf"{_NOT_AFTER}(?<![\w'-])(?=({_NAME}),? "
    rf"(?:[A-Z]\.? |{any_of(words.PARTICLES)} ){{0,2}}({_NAME})\b"
    r"(?!(?:'s)?(?: [\w-]{1,20}){0,3} (?:trials?|stud(?:y|ies))\b(?<!for trials))"
    r"|([a-z'-]{2,30}) ([a-z'-]{2,30})(?<!trial)(?<!study)(?<!one)"
    r"(?: (?:has|needs|is on|was diagnosed|who|w/)\W|, (?:stage|\d)| - )"
    r"|(?:(?<=\bre )|(?<=\bre: )|(?<=\bfor )|^)([a-z'-]{2,30}) ([a-z'-]{2,30})[,?] \w)"
)
# A given name alone, as a sentence's subject.
_SUBJECT = (
    rf"{_NOT_AFTER}(?<![\w'-])([A-ZÀ-Þ][a-zß-ÿ]{{2,30}})"
    rf"(?:'s(?! (?:trial|stud|result))| {any_of(words.AFTER_NAME)}\b)"
)
_DETAIL = r"(?<![\w-])(?<![Pp]hase )\d{1,3}\b|(?i:\b(?:has|had|with|for|take|on|re)\b)"
_SCHOLARLY = rf"\b{any_of(words.SCHOLARLY)}\b"


def is_about(text: str) -> bool:
    """ "He" may be an author, so the weaker signs count only where no such person is in view."""
    if re.search(_PLAINLY, text):
        return True
    if re.search(_SCHOLARLY, text):
        return False
    has_a_course = re.search(_COURSE, text)
    if re.search(_PERHAPS, text) or (has_a_course and re.search(_HEADED, text)):
        return True
    # Only these last tests need the lexicon, and few other questions reach it.
    if any(map(is_a_given_name, re.findall(_SUBJECT, text))):
        return True
    pairs = re.findall(_TWO_WORDS, text) if has_a_course or re.search(_DETAIL, text) else []
    return any(is_a_full_name(*filter(None, pair)) for pair in pairs)
