"""Numbers in text, in any common convention and script, read in every way that they can be."""

import re
from dataclasses import dataclass
from functools import lru_cache

from text_to_num import alpha2digit

# Past this a run of digits is a code or an accident, and reading it would only take time.
LONGEST = 40

_NUMBER = re.compile(
    r"(?P<digits>(?:\d+|(?<![\w.,)\]%])(?=\.\d))"
    r"(?:[.,·٫٬'’．]\d+|[ \u00a0\u2009\u202f]\d{3}(?!\d))*"
    r"(?:(?:만 (?=\d)|[万萬만千천])(?:\d,\d{3}|\d{0,4})){0,2})"
    r"(?P<suffix> ?[%％٪]|(?:[eE]| ?[x×] ?10\^?)[-−]\d\d?\b|(?:k| million| billion)\b)?"
)
_POSTED = re.compile(r"(?P<sign>[-+]?)(?P<digits>[\d.,]*\d)[.,]?(?P<power>[eE][-+]?\d+)?")
_SCALES = {"k": 1e3, " million": 1e6, " billion": 1e9}
_MARKS = str.maketrans("·٫．٬’\u00a0\u2009\u202f萬만천", "...''   万万千")
_IN_A_NAME = re.compile(r"(?:[A-Za-z]|[A-Z][A-Za-z]?[A-Z0-9][-‐‑])$")
# The whole part is grouped in threes, or as in India, by a mark that is not the decimal one.
_CONVENTIONS = [
    re.compile(
        rf"(?P<whole>[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
        rf"|\d*)(?:[{point}](?P<decimals>\d+))?"
    )
    for group, point in [(", '", "."), (". '", ",")]
]


@dataclass(frozen=True, slots=True)
class Amount:
    """One way to read a number. It has no sign, since words so often carry that."""

    value: float
    step: float
    """The precision that it was written to: 0.01 for 0.79, and 1 for 300."""


@dataclass(frozen=True, slots=True)
class Number:
    text: str
    amounts: tuple[Amount, ...]
    """The English convention first: "6.263" is 6.263 or 6263. Empty for "27.08.2018"."""
    parts: tuple["Number", ...] = ()
    """The numbers that it is if its marks only part them, as in a date or "12,24,36"."""
    is_percent: bool = False
    is_in_a_name: bool = False
    """As in SGLT2 or COVID-19."""

    @property
    def values(self) -> list[float]:
        """What it means in an English text."""
        if self.amounts:
            return [self.amounts[0].value]
        return [value for part in self.parts for value in part.values]


def find_numbers(text: str) -> list[Number]:
    return [
        _number(
            found["digits"],
            found["suffix"] or "",
            bool(_IN_A_NAME.search(text, max(0, found.start() - 4), found.start())),
        )
        for found in _NUMBER.finditer(text)
        if 0 < len(found["digits"]) <= LONGEST
    ]


def in_digits(text: str, above: int = -1) -> str:
    """The text with its English number words as digits, but for lone ones up to `above`."""
    return str(alpha2digit(text, "en", above + 0.5))


def posted_number(posted: str) -> float | None:
    """A record's value as a number; None for "NA" and the like. Some sponsors write 0,5 for 0.5."""
    match = _POSTED.fullmatch(posted)
    if not match or not (readings := _readings(match["digits"])):
        return None
    whole, decimals = readings[0]
    return float(f"{match['sign']}0{whole}.{decimals}{match['power'] or ''}")


@lru_cache(maxsize=10_000)
def _number(digits: str, suffix: str, follows_a_name: bool) -> Number:
    written = "".join(str(int(c)) if c.isdecimal() else c for c in digits.translate(_MARKS))
    power = re.search(r"[-−](\d+)$", suffix)
    scale = 10.0 ** -int(power[1]) if power else _SCALES.get(suffix, 1)
    amounts = tuple(Amount(each.value * scale, each.step * scale) for each in _amounts(written))
    is_in_a_name = follows_a_name and written.isdecimal() and not suffix
    is_percent = suffix.endswith(("%", "％", "٪"))
    return Number(digits + suffix, amounts, _parts(written), is_percent, is_in_a_name)


def _amounts(written: str) -> tuple[Amount, ...]:
    if written.isdecimal():
        return (Amount(float(written), 1),)
    for mark, scale in [("万", 1e4), ("千", 1e3)]:
        if mark in written:
            before, _, after = written.replace(" ", "").partition(mark)
            return tuple(
                Amount(many.value * scale + rest.value, rest.step if after else many.step * scale)
                for many in _amounts(before)
                for rest in _amounts(after or "0")[:1]
            )
    return tuple(
        Amount(float(f"0{whole}.{rest}"), 10.0 ** -len(rest)) for whole, rest in _readings(written)
    )


def _readings(written: str) -> list[tuple[str, str]]:
    """Its whole part and its decimals, by each convention that it fits."""
    read = filter(None, (convention.fullmatch(written) for convention in _CONVENTIONS))
    return list(dict.fromkeys((re.sub(r"\D", "", m["whole"]), m["decimals"] or "") for m in read))


def _parts(written: str) -> tuple[Number, ...]:
    """A lone mark between digits is a decimal one. A space or a second mark may part numbers."""
    if " " in written:
        pieces = written.split()
    elif _amounts(written):
        return ()
    else:
        pieces = written.split(",") if "," in written else re.findall(r"\d+", written)
    return tuple(Number(piece, _amounts(piece), _parts(piece)) for piece in pieces)
