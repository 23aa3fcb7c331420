"""People's names, where something marks them as a patient's. Authors and eponyms have no mark.

The rules read a sketch of the text, in which each word that could be a name is a run of one letter.
"""

import re

from clinagent.privacy import words
from clinagent.privacy.rule import END, NAME, PERSON, START, Rule

_TOKEN = re.compile(r"(?<![^\W_])[^\W_](?:[^\W_]|'(?!s\b)(?=[^\W_])|-(?=[^\W_]))*")
_EPONYM = re.compile(rf"(?:'s)? (?:{'|'.join(words.AFTER_EPONYM)})\b", re.IGNORECASE)

_GIVEN, _LOWER_GIVEN, _TITLE, _UPPER, _LOWER = "ƓɠƮƱƚ"


def sketch(text: str) -> str:
    return _TOKEN.sub(_sketched, text)


def _sketched(token: re.Match[str]) -> str:
    word, folded = token[0], token[0].lower()
    is_spelt = 1 < len(word) < 30 and not any(map(str.isdigit, word))
    if not is_spelt or folded in words.PARTICLES or _EPONYM.match(token.string, token.end()):
        return word
    if folded.partition("-")[0] in words.GIVEN:
        return (_LOWER_GIVEN if word.islower() else _GIVEN) * len(word)
    is_ordinary = words.ORDINARY & {folded, folded.removesuffix("s"), *folded.split("-")}
    if is_ordinary or (len(word) > 6 and folded.endswith(words.ENDINGS)):
        return word
    is_title = word[0].isupper() and not word[1].isupper()
    return (_TITLE if is_title else _UPPER if word.isupper() else _LOWER) * len(word)


def _word(*letters: str) -> str:
    particles = rf"(?:(?i:{'|'.join(sorted(words.PARTICLES))}) ){{0,2}}"
    return rf"(?:{particles}[{''.join(letters)}]{{2,30}}{END})"


_INITIALS = r"(?:[A-Z]\.? |[A-Z]\.){0,2}"
_FIRST = rf"[{_GIVEN}{_LOWER_GIVEN}]{{2,30}}{END}"
# Words all in capitals are more often diagnoses: "pt NSCLC EGFR".
_NAME = _word(_GIVEN, _TITLE)
_CAPITALS = _word(_GIVEN, _TITLE, _UPPER)
_ANY_CASE = _word(_GIVEN, _LOWER_GIVEN, _TITLE, _UPPER, _LOWER)
_OTHERS = rf"(?: {_INITIALS}{_NAME}){{0,3}}"
_SURNAME_FIRST = rf"(?:{_CAPITALS}, ?{_FIRST}|{_UPPER}{{3,30}}, {_NAME})"
_FULL = (
    rf"(?:{_SURNAME_FIRST}|{_FIRST} {_INITIALS}{_ANY_CASE}|{_NAME} {_INITIALS}{_NAME}"
    rf"|[A-Z]\. ?{_NAME}){_OTHERS}"
)
_ANY = (
    rf"(?:{_FULL}|{_NAME}, {_NAME}(?=[,;.\n]|$)|{_UPPER}{{2,30}},? {_CAPITALS}"
    rf"|{_INITIALS}{_CAPITALS}{_OTHERS}|{_FIRST})"
)
_MARKS = r"""[ *_`"']{0,4}"""
_WHO = r"(?:patient|pt|subject|participant|client)"
_KIN = r"(?:mother|father|mum|mom|dad|wife|husband|son|daughter|sister|brother)"
_PERSON = rf"(?:{_WHO}|{_KIN}|man|woman|lady|gentleman|boy|girl|child|male|female)"
_WHOSE = rf"(?:{_WHO}(?:'?s)?|his|her|my|full|first|last|family|given|maiden)"
# In a title every word has a capital: "Improving Patient Mobility Goals".
_OUTSIDE_A_TITLE = rf"(?:(?<![\w,:] )(?<![\w-])|(?=p|Pt|\w{{2,11}} {_FIRST}))"
_SAID_OF_A_PERSON = r"(?=,? \(?(?:aged? )?\d\d?(?:[MF,)]| ?y|-year| with)| (?:is|has|was|who)\b)"
_AGE_AND_SEX = r"(?=,? \(?\d\d? ?(?:[MFmf]|yo|y/o)\b)"
# Places, sponsors and drugs: "in New York, MRN …".
_NO_PREPOSITION = r"(?<!\b(?:in|at|by|on) )(?<!\b(?:near|with|from) )"
CUE = rf"(?i)\b(?:m[rsx]|mrs|miss|mdm|mme|herr|frau|sra|{_WHO}|{_KIN}|called|removed)\b|name"

RULES = [
    Rule(NAME, rf"{START}(?:Mr|Mrs|Ms|Miss|Mx|Mdm|Mme|Herr|Frau|Sra)(?:\. ?| ){_ANY}"),
    Rule(NAME, rf"{START}(?:mrs?|MRS(?= {_UPPER}))\.? (?:{_FULL}|{_ANY_CASE})"),
    Rule(NAME, rf"{START}(?:ms|MR|MS)\.? (?={_FIRST}){_FULL}"),
    Rule(
        NAME, rf"{START}{_OUTSIDE_A_TITLE}(?i:{_WHO})(?:[.:,]| is)?{_MARKS}{START}(?P<it>{_FULL})"
    ),
    Rule(
        NAME,
        rf"{START}(?i:{_WHO}|(?:my|his|her) {_KIN})[.:,]?{_MARKS}{START}"
        rf"(?P<it>{_FIRST}{_OTHERS}|{_NAME}{_OTHERS}{_SAID_OF_A_PERSON})",
    ),
    Rule(NAME, rf"{START}(?i:{_PERSON},? (?:named|called|by the name of)) (?P<it>{_ANY})"),
    Rule(
        NAME,
        rf"(?:{START}(?i:{_WHOSE}[ _]?name|surname|forename){_MARKS}(?:[:=-]|is\b)?"
        rf"|(?<!\w ){START}(?i:name){_MARKS}[:=]){_MARKS}{START}"
        rf"(?:{_ANY}|{_ANY_CASE} {_ANY_CASE})",
    ),
    Rule(
        NAME,
        rf"{START}(?i:{_WHO})(?: ?: ?| - | )(?P<it>{_UPPER}{{5,30}},? {_UPPER}{{5,30}}{END}"
        rf"|{_ANY_CASE} {_ANY_CASE}{_AGE_AND_SEX}|(?<=[:-] ){_FULL}"
        rf"|{_NAME}(?: [A-Z][a-z]{{1,9}}){{1,2}}{_AGE_AND_SEX})",
    ),
    Rule(NAME, rf"{START}(?i:{_WHO} initials):? (?P<it>(?:[A-Z]\.){{2,3}})"),
    Rule(
        NAME, rf"{START}{_NO_PREPOSITION}(?P<it>{_FULL}|{_NAME}, {_NAME})[ ,;(|*\n-]{{1,4}}{PERSON}"
    ),
    Rule(NAME, rf"{PERSON}[ ,;)|*\n-]{{1,4}}(?={_FIRST}|{_SURNAME_FIRST})(?P<it>{_FULL})"),
]
