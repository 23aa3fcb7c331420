"""Numbers in text, in any common convention and script, read in every way that they can be."""

import re
from dataclasses import dataclass

from text_to_num import alpha2digit

# Past this a run of digits is a code or an accident, and reading it would only take time.
LONGEST = 40

_RUN = re.compile(
    r"(?:\d+|(?<![\w.,)\]%])(?=\.\d))(?:[.,·٫٬'’．]\d+|[ \u00a0\u2009\u202f]\d{3}(?!\d))*"
    r"(?:[万萬]\d{0,4})?"
)
_SUFFIX = re.compile(
    r"(?P<percent> ?[%％٪])|(?:[eE]| ?[x×] ?10\^?)(?P<power>[-−]\d\d?)\b"
    r"|(?P<scale>k| million| billion)\b"
)
_SCALES = {"k": 1e3, " million": 1e6, " billion": 1e9}
_MARKS = str.maketrans("·٫．٬’\u00a0\u2009\u202f萬", "...''   万")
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
    return [_number(run) for run in _RUN.finditer(text) if 0 < len(run[0]) <= LONGEST]


def in_digits(text: str, above: int = -1) -> str:
    """The text with its English number words as digits, but for lone ones up to `above`."""
    return str(alpha2digit(text, "en", above + 0.5))


def _number(run: re.Match[str]) -> Number:
    written = run[0]
    if not written.isascii():
        written = "".join(str(int(c)) if c.isdecimal() else c for c in written.translate(_MARKS))
    amounts, parts = _amounts(written), _parts(written)
    suffix = _SUFFIX.match(run.string, run.end())
    if suffix and not suffix["percent"]:
        power = int((suffix["power"] or "0").replace("−", "-"))
        scale = _SCALES.get(suffix["scale"], 10.0**power)
        amounts = tuple(Amount(a.value * scale, a.step * scale) for a in amounts)
    before = run.string[max(0, run.start() - 4) : run.start()]
    is_percent = bool(suffix and suffix["percent"])
    is_in_a_name = written.isdecimal() and not is_percent and bool(_IN_A_NAME.search(before))
    return Number(run[0] + (suffix[0] if suffix else ""), amounts, parts, is_percent, is_in_a_name)


def _amounts(written: str) -> tuple[Amount, ...]:
    if written.isdecimal():
        return (Amount(float(written), 1),)
    myriads, mark, rest = written.partition("万")
    if mark:
        return tuple(
            Amount(amount.value * 1e4 + int(rest or 0), 1 if rest else amount.step * 1e4)
            for amount in _amounts(myriads)
        )
    read = filter(None, (convention.fullmatch(written) for convention in _CONVENTIONS))
    digits = dict.fromkeys((re.sub(r"\D", "", m["whole"]), m["decimals"] or "") for m in read)
    return tuple(Amount(float(f"0{whole}.{rest}"), 10.0 ** -len(rest)) for whole, rest in digits)


def _parts(written: str) -> tuple[Number, ...]:
    """A lone mark between digits is a decimal one. A space or a second mark may part numbers."""
    if " " in written:
        pieces = written.split()
    elif _amounts(written):
        return ()
    else:
        pieces = written.split(",") if "," in written else re.findall(r"\d+", written)
    return tuple(Number(piece, _amounts(piece), _parts(piece)) for piece in pieces)
