"""Record numbers, national ids, phone numbers and e-mail addresses."""

import re
from collections.abc import Iterator

from clinagent.privacy.rule import (
    EMAIL,
    END,
    GAP,
    NATIONAL,
    PERSON,
    PHONE,
    RECORD,
    START,
    Rule,
    Span,
)
from clinagent.records.names import drugs

_NO_UNIT = (
    r"(?![ -]?(?:%|(?i:[mµunk]?g|mcg|[md]?l|m?iu|units?|mm|cells|copies|y|yo|y/o|yrs?|years?"
    r"|months?|weeks?|days?|hours?|patients?|participants|subjects|people|trials|usd|dollars)\b))"
)
_ALONE = r"(?<![^\W_])(?<![\d][.,/-])(?<![A-Za-z][/-])(?<![$€£=])"
_OVER = rf"{END}(?![.,/-]\d){_NO_UNIT}"
_ONE_NUMBER = r"(?:number|num|nr|no|n[°º]|id|identifier|code|#)"
_NUMBER = rf"(?:numbers|{_ONE_NUMBER})"


def _code(digits: int) -> str:
    """A value such as "A-1234567" or "943 476 5919" that has at least so many digits."""
    prefix = r"(?:[A-Za-z]{1,5}[/-]?|[A-Z]{1,2} )?"
    spaced = rf"\d{{2,4}}(?: \d{{2,6}}{_OVER}){{1,4}}(?: [A-Z]\b)?"
    joined = r"\d[A-Za-z\d]{0,19}(?:[./-][A-Za-z]{0,4}\d[A-Za-z\d]{0,11}){0,5}(?:-[A-Z]\b)?"
    enough = rf"(?=(?:[A-Za-z ./-]{{0,2}}\d){{{digits}}})"
    return rf"{prefix}{enough}(?:{spaced}|{joined}){END}(?![./-]\d)"


_RECORD = (
    rf"(?i:(?:m\.?r\.?n|urn|uhid|nhi|nhc)(?:'?s)?(?![a-z])(?:[ _-]?{_NUMBER})?|mr ?#"
    rf"|(?:med(?:ical)?|health|hospital|patient)\.? rec(?:ord)?\.?(?: ?{_NUMBER})?"
    r"|(?:hosp(?:ital)?|nhs|chi|ur|patient|pt|chart|subj(?:ect)?|participant|record|case|unit|file"
    r"|account|acct|encounter|admission|accession|specimen|screening|rand(?:omi[sz]ation)?|member"
    rf"|policy|insurance|clinic|emr|ehr|epic)(?:'s)?\.?[ _-]?{_ONE_NUMBER}|u?subjid)"
)
_HOLDER = r"(?i:patient|pt|subj(?:ect)?|participant|chart|accession|nhs|chi|hn|csn|pid)"
_YEARS = r"(?:19|20)\d\d[/-](?:(?:19|20)?\d\d|\d\d-\d\d)\b"
_MORE = rf"(?:(?:, ?| and |, and )[A-Z]{{0,3}}\d{{6,12}}{_OVER}){{0,30}}"
_NATIONAL = (
    r"(?:(?i:ssn|ss ?#|social (?:security|insurance)|national (?:id|identity|insurance)|nino"
    r"|passport|driv(?:er'?s?|ing) licen[cs]e|aadhaa?r|nric|pesel|personnummer|codice fiscale"
    r"|tax id|id card|health card|medica(?:re|id))"
    rf"|NI|SIN|BSN|CPF|DNI|NIE|PPSN?|OHIP)(?i:[ _-]?{_NUMBER})?"
)
_PHONE = rf"(?i:(?:tele)?phone|tel|ph|mobile|mob|cell|fax|pager|whatsapp|call)(?i: ?{_NUMBER})?"
_EXTENSION = r"(?: ?(?:x|ext\.?) ?\d{1,5})?"

CUE = r"@|(?:\d[ ().-]{0,2}){3}|[A-Z]{2}\d\d"
RULES = [
    Rule(EMAIL, r"(?<![\w.+'%-])[\w.+'%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[A-Za-z]{2,24}"),
    Rule(NATIONAL, rf"{START}{_NATIONAL}{GAP}{_code(6)}{_NO_UNIT}"),
    Rule(
        NATIONAL, rf"{_ALONE}(?:\d{{3}}[ -]\d\d[ -]\d{{4}}|\d{{3}}\.\d{{3}}\.\d{{3}}-\d\d){_OVER}"
    ),
    Rule(NATIONAL, rf"{START}[A-Z]{{2}}(?: \d\d \d\d \d\d [A-D]){END}"),
    Rule(NATIONAL, rf"{START}{_NATIONAL}{GAP}(?i:end(?:s|ing)(?: in| with)?) \d{{4}}{END}"),
    Rule(NATIONAL, rf"{START}\d[A-Z][A-Z\d]\d-?[A-Z][A-Z\d]\d-?[A-Z]{{2}}\d\d{END}"),
    Rule(
        RECORD, rf"{START}{_RECORD}{GAP}(?!\d+0-\d+00\b){_code(3)}{_MORE}(?! ?(?:%|mg\b|patients))"
    ),
    Rule(RECORD, rf"{START}(?<!per ){_HOLDER}[ :#_-]{{1,3}}(?!{_YEARS}){_code(5)}{_NO_UNIT}"),
    Rule(PHONE, rf"{START}{_PHONE}{GAP}(?!{_YEARS})\+?\(?\d(?:[ ()-]{{0,2}}\d){{6,14}}{_OVER}"),
    Rule(PHONE, rf"(?<![\w+])\+[1-9](?:[ ()-]{{0,2}}\d){{8,14}}{_EXTENSION}{_OVER}"),
    Rule(
        PHONE,
        rf"{_ALONE}(?:\+?1[ .-])?(?:\(\d{{3}}\) ?\d{{3}}[ .-]?|\d{{3}}[ .-]\d{{3}}[ .-])\d{{4}}"
        rf"{_EXTENSION}{_OVER}",
    ),
    # Nine digits at least, since eight that start with a zero are an NCT ID without its letters.
    Rule(
        PHONE,
        rf"{_ALONE}(?=\(?(?:\d[ )-]{{0,2}}){{9}})"
        rf"\(?0[1-9]\d{{0,3}}\)?[ -]?\d{{3,4}}[ -]?\d{{3,4}}(?<=\d{{3}}){_OVER}",
    ),
    Rule(PHONE, rf"{_ALONE}0[1-9](?:[ .]\d\d){{4}}{_OVER}"),
    # Longer than any PMID, and than any count that people write without commas.
    Rule(RECORD, rf"{_ALONE}(?!\d{{1,6}}0{{6}})\d{{10,13}}{_OVER}"),
]

_MEASURE = (
    r"(?i:plt?s?|platelets?|wbc|anc|alc|count|load|vl|rna|dna|copies|hcg|afp|ferritin|ck|cpk|bnp"
    r"|ca[ -]?19-9|ca[ -]?125|dimer|tit(?:er|re)|ldh|pmids?|cpt|snomed|loinc|costs?|n)"
    r"(?:[ :=<>~]{1,3}(?:of|is|was|at|now|about|over|under|above|below))?[ :=<>~]{1,3}"
)
_CODE = (
    r"(?:[A-Za-z]{1,5}[/-]?|\d\d[A-Z]{1,2}-?)?"
    r"(?:\d{3,4}(?: \d{3,4}){1,3}|\d{1,20}(?:[/-][A-Z]{0,3}\d{1,12}){0,4})[A-Za-z]{0,2}"
)
_NO_RECORD = (
    # A date, a blood pressure or doses, a round number or range, a variant, a drug's code.
    r"(?:\d\d?[/-]){1,2}(?:19|20)?\d\d|(?:19|20)\d\d(?:[/-](?:19|20)?\d\d?){1,2}"
    r"|\d{3}-\d{3}"
    r"|\d{1,3}(?:/\d{1,3})+|(?:\d{1,3}[05][ /-])*\d{1,4}00|rs\d+"
    r"|(?:LY|PF|BMS|JNJ|BI|BAY|GSK|RO|SAR|AZD|MK|NNC|CC|GS|INCB|BIIB|ABT|SB|CP)-?\d.*"
)


def unlabelled(text: str) -> Iterator[Span]:
    """In a message about a patient, a long number that measures nothing."""
    mark = rf"(?:#|\b(?:ID|FIN|UR|MR)\b[:#]?|{PERSON}[ ,(|/-]{{0,3}}) ?"
    lead = rf"(?:(?P<measure>{_MEASURE})|(?P<mark>{mark}))?"
    for match in re.finditer(rf"{lead}(?<![\w$€£])(?<!\d[.,/-])(?P<it>{_CODE}){_OVER}", text):
        code = match["it"]
        is_long = sum(map(str.isdigit, code)) >= (5 if match["mark"] else 6)
        if is_long and not (
            match["measure"] or re.fullmatch(_NO_RECORD, code) or drugs.meant_by(code)
        ):
            yield Span(*match.span("it"), RECORD)
    # Longer than the name of any drug, gene or variant in capitals.
    for match in re.finditer(rf"{START}(?=(?:[A-Z]*\d){{5}})[A-Z\d]{{14,24}}{END}", text):
        yield Span(*match.span(), RECORD)


def doubtful(text: str) -> list[str]:
    """Numbers too short to remove, which could be part of an id. A search needs none of them."""
    return re.findall(rf"{_ALONE}(?!(?:19|20)\d\d\b|\d+00\b)\d{{4,5}}{_OVER}", text)
