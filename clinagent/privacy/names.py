"""People's names, where something marks them as a patient's. Authors and eponyms have no mark."""

from clinagent.privacy import words
from clinagent.privacy.rule import END, NAME, PERSON, START, Rule

_NOT_A_NAME = (
    rf"(?!(?i:{words.ORDINARY}){END}|(?i:(?!(?:{words.GIVEN})\b)[a-z]{{2,20}}(?:{words.ENDINGS}))\b)"
)
_NO_EPONYM = rf"(?!(?:'s)?[ -](?i:{words.AFTER_EPONYM})\b)"
_LETTERS = r"[^\W\d_]"
_REST = rf"(?:{_LETTERS}|'(?!s\b)|-(?={_LETTERS})){{1,24}}{END}(?!-\w){_NO_EPONYM}"
_CAPITAL = r"[A-ZÀ-ÖØ-ÞČĐİŁŚŞŠŻŽА-Я]"  # noqa: RUF001
_PARTICLE = r"(?:(?:van|von|der|den|de|del|la|da|di|dos|bin|al|el)[ -]){0,2}"
_ANY_CASE = rf"(?={_LETTERS}){_NOT_A_NAME}{_LETTERS}{_REST}"
_CAPITALS = rf"{_PARTICLE}(?={_CAPITAL}){_ANY_CASE}"
# Words all in capitals are more often diagnoses: "pt NSCLC EGFR".
_WORD = rf"(?![A-Z]{{2}}){_CAPITALS}"
_INITIALS = r"(?:[A-Z]\.? |[A-Z]\.){0,2}"
_GIVEN = rf"(?i:{words.GIVEN}){END}{_NO_EPONYM}"
_OTHERS = rf"(?: {_INITIALS}{_WORD}){{0,3}}"
_SURNAME_FIRST = rf"(?:{_CAPITALS}, ?{_GIVEN}|(?=[A-Z]{{3,20}}, ){_CAPITALS}, {_WORD})"
_FULL = (
    rf"(?:{_SURNAME_FIRST}|{_GIVEN} {_INITIALS}{_PARTICLE}{_ANY_CASE}"
    rf"|{_WORD} {_INITIALS}{_WORD}|[A-Z]\. ?{_WORD}){_OTHERS}"
)
_ANY = (
    rf"(?:{_FULL}|{_WORD}, {_WORD}(?=[,;.\n]|$)|(?=[A-Z]{{2}}){_CAPITALS},? {_CAPITALS}"
    rf"|{_INITIALS}{_CAPITALS}{_OTHERS}|{_GIVEN})"
)
_MARKS = r"""[ *_`"']{0,4}"""
_WHO = r"(?:patient|pt|subject|participant|client)"
_KIN = r"(?:mother|father|mum|mom|dad|wife|husband|son|daughter|sister|brother)"
_PERSON = rf"(?:{_WHO}|{_KIN}|man|woman|lady|gentleman|boy|girl|child|male|female)"
_WHOSE = rf"(?:{_WHO}(?:'?s)?|his|her|my|full|first|last|family|given|maiden)"
# In a title, every word has a capital: "Improving Patient Mobility Goals".
_NOT_IN_A_TITLE = r"(?:(?<![\w,:] )(?<![\w-])|(?=[a-z])|(?=Pt))"
_SAID_OF_A_PERSON = r"(?=,? \(?(?:aged? )?\d\d?(?:[MF,)]| ?y|-year)| (?:is|has|was|who)\b)"

RULES = [
    Rule(NAME, rf"{START}(?:Mr|Mrs|Ms|Miss|Mx|Mdm|Mme|Herr|Frau|Sra)(?:\. ?| ){_ANY}"),
    Rule(NAME, rf"{START}(?:mrs?|MRS(?= [A-Z]{{4}}))\.? (?:{_FULL}|{_ANY_CASE})"),
    Rule(NAME, rf"{START}(?:ms|MR|MS)\.? (?={_GIVEN}){_FULL}"),
    Rule(NAME, rf"{START}{_NOT_IN_A_TITLE}(?i:{_WHO})(?:[.:,]| is)?{_MARKS}(?<!\w)(?P<it>{_FULL})"),
    Rule(
        NAME,
        rf"{START}(?i:{_WHO}|(?:my|his|her) {_KIN})[.:,]?{_MARKS}(?<!\w)"
        rf"(?P<it>(?={_CAPITAL}){_GIVEN}(?: {_ANY_CASE}(?<=[A-Z]))?{_OTHERS}"
        rf"|{_WORD}{_SAID_OF_A_PERSON})",
    ),
    Rule(NAME, rf"{START}(?i:{_PERSON},? (?:named|called|by the name of)) (?P<it>{_ANY})"),
    Rule(
        NAME,
        rf"{START}(?i:{_WHOSE}[ _]?name|surname|forename){_MARKS}(?:[:=-]|is\b)?{_MARKS}"
        rf"(?<!\w){_ANY}",
    ),
    Rule(
        NAME,
        rf"(?<!\w )(?<!\w)(?i:name){_MARKS}[:=]{_MARKS}(?:{_ANY}|{_ANY_CASE} {_ANY_CASE})",
    ),
    Rule(NAME, rf"{START}(?P<it>{_FULL})[ ,;(|*\n-]{{1,4}}{PERSON}"),
    Rule(NAME, rf"{PERSON}[ ,;)|*\n-]{{1,4}}(?={_GIVEN}|{_SURNAME_FIRST})(?P<it>{_FULL})"),
]
