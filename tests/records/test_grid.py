from xml.etree.ElementTree import fromstring

import pytest

from clinagent.records.grid import TableTooLarge, grid_of
from clinagent.records.inline import text_of


def lines(markup):
    return [str(row) for row in grid_of(fromstring(f"<table>{markup}</table>")).rows]


def test_each_value_stands_under_every_heading_that_spans_it():
    assert lines(
        '<thead><tr><th rowspan="2"/><th colspan="2">Week 12</th></tr>'
        "<tr><th>Drug</th><th>Placebo</th></tr></thead><tbody>"
        '<tr><td colspan="3">Pain</td></tr>'
        '<tr><td>Mean</td><td>−1.5</td><td rowspan="2">0.2</td></tr>'
        "<tr><td>Median</td><td>−1</td></tr>"
        '<tr><td>P</td><td colspan="2">0.03</td></tr></tbody>'
    ) == [
        "Pain > Mean | Week 12, Drug: -1.5 | Week 12, Placebo: 0.2",
        "Pain > Median | Week 12, Drug: -1 | Week 12, Placebo: 0.2",
        "Pain > P | Week 12, Drug / Placebo: 0.03",
    ]


def test_headings_are_found_in_a_table_that_marks_none():
    assert lines(
        "<tr><td/><td>Drug</td></tr><tr><td/><td>(N=70)</td></tr><tr><td>Rash</td><td>7%</td></tr>"
    ) == ["Rash | Drug, (N=70): 7%"]


def test_a_subheading_ends_where_the_indent_does():
    assert lines(
        "<thead><tr><th/><th>All</th></tr></thead><tr><td>Sex</td><td/></tr>"
        "<tr><td>\u2003Male</td><td>4</td></tr><tr><td>Age</td><td>61</td></tr>"
    ) == ["Sex > Male | All: 4", "Age | All: 61"]


def test_a_bold_subheading_keeps_its_rows_when_they_are_bold_too():
    weeks = "".join(
        f"<tr><td><b>Week {week}</b></td><td/></tr>"
        f"<tr><td><b>Remission</b></td><td>{week}%</td></tr>"
        "<tr><td><b>Response</b></td><td>60%</td></tr>"
        for week in (26, 56)
    )
    assert lines(f"<thead><tr><th/><th>Drug</th></tr></thead>{weeks}")[2:] == [
        "Week 56 > Remission | Drug: 56%",
        "Week 56 > Response | Drug: 60%",
    ]


def test_absurd_spans_are_cut_to_the_table_or_refused():
    assert lines('<tr><td colspan="999999999" rowspan="999999999">Alone</td></tr>') == ["Alone"]
    with pytest.raises(TableTooLarge):
        lines('<tr><td colspan="60" rowspan="9999">x</td></tr>' + "<tr/>" * 5000)
    with pytest.raises(TableTooLarge):
        lines(f"<tr><th/><th>{'long ' * 9000}</th></tr>" + "<tr><td/><td>1</td></tr>" * 100)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            'in 12<sup><xref ref-type="bibr">3</xref>,<xref ref-type="bibr">4</xref></sup>.',
            "in 12.",
        ),
        ('was 5 [<xref ref-type="bibr">3</xref>–<xref ref-type="bibr">7</xref>].', "was 5."),
        ('0.04<xref ref-type="table-fn"><sup>2</sup></xref>', "0.04 [2]"),
        ("12.5<sup>1</sup> and 7<sup>a</sup>", "12.5 [1] and 7 [a]"),
        ("3 × 10<sup>9</sup>/L, 10<sup>−3</sup>, kg/m<sup>2</sup>", "3 × 10^9/L, 10^-3, kg/m^2"),
        ("CD4<sup>+</sup>, FEV<sub>1</sub>, 5<sup>th</sup>", "CD4+, FEV1, 5th"),
        ("12<break/>34", "12; 34"),
    ],
)
def test_marks_never_join_a_figure_and_exponents_keep_their_meaning(markup, text):
    assert text_of(fromstring(f"<p>{markup}</p>")) == text


@pytest.mark.parametrize(
    ("male", "age"),
    [
        ("<td>\u00a0\u2003Male</td>", "<td>\u00a0Age</td>"),
        ('<td style="padding-left:10%">Male</td>', "<td>Age</td>"),
    ],
)
def test_a_row_less_indented_than_a_subheadings_own_is_not_under_it(male, age):
    assert lines(
        '<thead><tr><th/><th>All</th></tr></thead><tr><td colspan="2">Sex</td></tr>'
        f"<tr>{male}<td>4</td></tr><tr>{age}<td>61</td></tr>"
    ) == ["Sex > Male | All: 4", "Age | All: 61"]


def test_a_row_of_figures_in_heading_cells_heads_nothing():
    assert lines(
        "<thead><tr><th/><th>All</th></tr></thead>"
        "<tr><th>Age</th><th>61 (40-77)</th></tr><tr><td>Men</td><td>4</td></tr>"
    ) == ["Age | All: 61 (40-77)", "Men | All: 4"]
