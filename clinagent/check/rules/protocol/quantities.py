"""Comparing a figure with one in a record's own words, which may use another unit."""

from clinagent.check.rules.figure import Figure

DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1.0, "week": 7.0, "month": 30.44, "year": 365.25}
_MILLIGRAMS = {"mcg": 0.001, "mg": 1.0, "g": 1000.0}
# So that 52 weeks is a year and 90 days are three months, but 24 weeks are not 26.
_CALENDAR_SLACK = 0.02


def are_comparable(figure: Figure, own: Figure) -> bool:
    if figure.unit in DAYS or own.unit in DAYS:
        return figure.unit in DAYS and own.unit in DAYS
    units = {figure.unit, own.unit}
    return len(units - {""}) < 2 or units <= _MILLIGRAMS.keys()


def are_equal(figure: Figure, own: Figure) -> bool:
    for scale, slack in ((DAYS, _CALENDAR_SLACK), (_MILLIGRAMS, 1e-9)):
        if figure.unit != own.unit and figure.unit in scale and own.unit in scale:
            converted = own.value * scale[own.unit] / scale[figure.unit]
            is_near = figure.hedge == "about" and figure.equals(converted)
            return is_near or abs(converted - figure.value) <= slack * figure.value
    return are_comparable(figure, own) and abs(figure.value) == abs(own.value)
