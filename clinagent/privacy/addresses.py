"""Street addresses and the postcodes that go with them. Towns stay: people search by them."""

from clinagent.privacy.rule import ADDRESS, END, GAP, START, Rule

_NOT_IN_A_STREET = (
    r"(?!(?i:trials?|stud(?:y|ies)|patients?|sites?|phase|weeks?|years?|months?|days?|minutes?|mg"
    r"|arms?|in|on|at|of|the|and|or|for|from|with|by|to|near|down|use[ds]?|using|two|one)\b)"
)
_WORD = rf"{_NOT_IN_A_STREET}(?:[A-ZÀ-Þ][\w'-]{{0,24}}\.?|\d{{1,3}}(?:st|nd|rd|th))"
_ANY_WORD = rf"{_NOT_IN_A_STREET}[\w'-]{{1,24}}\.?"
_FLAT = r"(?i:flat|apt|apartment|suite|unit|#)\.? ?#?\d{1,4}[A-Za-z]?"
_HOUSE = (
    r"(?<!Hospital, )(?<!Clinic, )(?<!Center, )(?<!Centre, )(?<!Institute, )"
    rf"(?:{_FLAT},? )?(?<![\w.,/-])(?<![Pp]hase )(?<![Tt]ype )\d{{1,5}}[A-Za-z]?(?:[/-]\d{{1,4}})?"
)
_PLAINLY_A_STREET = (
    r"(?i:street(?! drug)|road(?! traffic| map)|rd|avenue|ave|lane|boulevard|blvd|crescent|terrace"
    r"|parkway|pkwy|highway|hwy|mews)"
)
_PERHAPS_A_STREET = (
    r"(?:St(?!\.? (?:Jude|John|Mary|Luke|George|Louis|Vincent|Thomas|James|Joseph|Michael))"
    r"|Dr(?!\.? [A-Z][a-z])|Drive|Ln|Court|Ct(?! [Ss]can)|Place|Pl|Way|Close|Square|Gardens"
    r"|Grove|Circle|Row)"
)
_AFTER = rf"{END}(?: [NS][EW]\b)?(?:\.?,? {_FLAT})?"
_POSTCODE = r"(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{5}(?:-\d{4})?)"
_TOWN = r"(?:[ ,.]{1,3}[A-ZÀ-Þ][^\W\d]{1,20}){0,4}"
_HOME = r"(?i:(?:home )?address|addr|(?:lives|living|resides) (?:at|on))"

CUE = r"\d|(?i:address)"
RULES = [
    Rule(ADDRESS, rf"{_HOUSE},? (?:{_ANY_WORD} ){{1,3}}{_PLAINLY_A_STREET}{_AFTER}"),
    Rule(ADDRESS, rf"{_HOUSE},? (?:{_WORD} ){{1,3}}{_PERHAPS_A_STREET}{_AFTER}"),
    Rule(
        ADDRESS,
        rf"{START}{_HOME}{GAP}(?P<it>{_HOUSE},? "
        rf"(?:(?:{_ANY_WORD} ){{1,3}}(?i:{_PERHAPS_A_STREET}){END}|{_WORD}(?: {_WORD}){{0,2}}))",
    ),
    Rule(
        ADDRESS, rf"{_HOUSE},? (?i:rue|avenue|chemin) (?:[a-z]{{2,3}} ){{0,2}}{_WORD}(?: {_WORD})?"
    ),
    Rule(ADDRESS, rf"{START}(?:Calle|Avenida|Rua|Via|Viale) (?:{_WORD},? ){{1,3}}\d{{1,4}}{END}"),
    Rule(
        ADDRESS, rf"{START}[A-ZÄÖÜ][\w-]{{2,24}} ?(?i:stra(?:ß|ss)e|str\.|weg|straat) \d{{1,4}}\w?"
    ),
    Rule(ADDRESS, rf"{START}(?i:address):\s{{0,2}}(?:{_WORD},? ){{1,4}}{_PLAINLY_A_STREET}{END}"),
    Rule(ADDRESS, rf"(?i){START}p\.? ?o\.? box \d{{1,6}}"),
    Rule(ADDRESS, rf"(?i){START}(?:post ?code|postal code|zip(?: ?code)?){GAP}{_POSTCODE}{END}"),
    Rule(ADDRESS, rf"\[address removed\]{_TOWN}[ ,.]{{1,3}}(?P<it>{_POSTCODE}){END}"),
]
