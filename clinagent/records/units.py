"""Units of measure, each in one spelling and with its size, and the names of the months."""

import re

DAYS = {
    "second": 1 / 86_400,
    "minute": 1 / 1_440,
    "hour": 1 / 24,
    "day": 1,
    "week": 7,
    "month": 365.25 / 12,
    "year": 365.25,
}
TIME_UNITS = tuple(DAYS)
# Each unit's size in another, so that 171 mL can be held against 0.171 L.
SCALES = {
    "mL": ("L", 0.001),
    "L": ("L", 1),
    "g": ("kg", 0.001),
    "kg": ("kg", 1),
    "mm": ("m", 0.001),
    "cm": ("m", 0.01),
    "m": ("m", 1),
    "proportion": ("%", 100),
    "%": ("%", 1),
    "percentage points": ("%", 1),
    "per 100 patient-years": ("per patient-year", 0.01),
    "per 1000 patient-years": ("per patient-year", 0.001),
    **{unit: ("day", days) for unit, days in DAYS.items()},
}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)

# Each unit's spellings, longer ones first.
_SPELLINGS = {
    "percentage points": r"percentage[ \-]points?|% ?points?|pp\b",
    "%": r"%|per ?cent\b",
    "mmHg": r"mm ?hg\b",
    "mL/min": r"ml ?/ ?min(?:(?: ?/ ?| per )1[.·]73 ?m(?:\^?2|²)?)?",
    "mg/dL": r"mg/dl\b",
    "g/dL": r"g/dl\b",
    "mmol/L": r"mmol/l\b",
    "pg/mL": r"pg/ml\b",
    "ng/mL": r"ng/ml\b",
    "kg/m2": r"kg/m(?:\^?2|²)",
    "mg/kg": r"mg/kg\b",
    "mg": r"mg\b|milligrams?\b",
    "mcg": r"mcg\b|[µμu]g\b|micrograms?\b",
    "kg": r"kgs?\b|kilo(?:gram)?s?\b",
    "lb": r"lbs?\b|pounds?\b",
    "g": r"g\b|grams?\b",
    "mL": r"ml\b|millilit(?:er|re)s?\b",
    "L": r"l\b|lit(?:er|re)s?\b",
    "mm": r"mm\b|millimet(?:er|re)s?\b",
    "cm": r"cm\b|centimet(?:er|re)s?\b",
    "m": r"m\b|met(?:er|re)s?\b",
    "ft": r"ft\b|feet\b",
    "IU": r"iu\b",
    "bpm": r"bpm\b|beats per minute",
    "points": r"points?\b",
    "fold": r"fold\b|times\b|x\b|×",
    "second": r"seconds?\b|secs?\b",
    "minute": r"minutes?\b|mins?\b",
    "hour": r"hours?\b|h\b|(?-i:hrs?)\b",
    "day": r"days?\b|(?-i:d)\b",
    "week": r"weeks?\b|wks?\b",
    "month": r"months?\b|mos?\b",
    "year": r"years?\b|yrs?\b|(?-i:y)\b",
}
_UNITS = list(_SPELLINGS)
_UNIT = re.compile(
    rf"(?: *|-)(?:{'|'.join(f'({spelling})' for spelling in _SPELLINGS.values())})", re.IGNORECASE
)
_RATE = re.compile(
    r"(?: +[a-z]+){0,4}? *(?:per|/) ?(?P<base>10{1,5}|1,000|10,000|100,000)[ \-]"
    r"(?:patient|person|participant|subject|pt)[ \-]?(?:years?|yrs?)",
    re.IGNORECASE,
)


def unit_after(text: str, position: int) -> tuple[str, int]:
    """The unit that follows the number ending at `position`, and where it ends."""
    if rate := _RATE.match(text, position):
        return f"per {rate['base'].replace(',', '')} patient-years", rate.end()
    if (unit := _UNIT.match(text, position)) and unit.lastindex:
        return _UNITS[unit.lastindex - 1], unit.end()
    return "", position
