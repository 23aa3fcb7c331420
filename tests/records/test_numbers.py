"""Numbers are read in every way that they can be."""

import pytest

from clinagent.records.numbers import find_numbers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("6.263", [6.263, 6263]),
        ("6,263", [6263, 6.263]),
        ("0,790", [0.79]),
        ("1.234,5", [1234.5]),
        ("1,23,456", [123456]),
        ("17\u202f604", [17604]),
        ("1万7604", [17604]),
        ("-.7", [0.7]),
        ("٠٫٧٩", [0.79]),
        ("1.5 million", [1_500_000]),
        ("3e-04", [pytest.approx(0.0003)]),
    ],
)
def test_a_number_has_each_value_that_a_convention_gives_it(text, values):
    (number,) = find_numbers(text)
    assert [amount.value for amount in number.amounts] == values


@pytest.mark.parametrize(
    ("text", "values"), [("27.08.2018", [27, 8, 2018]), ("4,8,12", [4, 8, 12])]
)
def test_a_date_or_a_list_is_its_parts(text, values):
    assert [value for number in find_numbers(text) for value in number.values] == values


def test_digits_in_a_name_are_no_figure():
    numbers = find_numbers("SGLT2, GLP-1 and COVID-19 at week 12, HR0.65")
    assert [number.text for number in numbers if not number.is_in_a_name] == ["12", "0.65"]
