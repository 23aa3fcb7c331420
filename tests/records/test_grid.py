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


def table(*rows):
    """The first row is the head. Cells are parted by "|", and a bold one starts with "*"."""

    def cell(text):
        return f"<td><b>{text[1:]}</b></td>" if text.startswith("*") else f"<td>{text}</td>"

    head, *body = (f"<tr>{''.join(map(cell, row.split('|')))}</tr>" for row in rows)
    return lines(f"<thead>{head}</thead>{''.join(body)}")


def test_figures_below_a_second_head_stand_under_that_and_not_the_first():
    assert table(
        "Alone|Placebo (n=20)|Drug (n=21)",
        "Rash|1|2",
        "*With insulin|*Low dose|*High dose",
        "|n=30|n=31",
        "Rash|3|4",
    ) == [
        "Alone > Rash | Placebo (n=20): 1 | Drug (n=21): 2",
        "With insulin > Rash | Low dose, n=30: 3 | High dose, n=31: 4",
    ]


def test_a_second_head_that_names_no_arms_keeps_the_first():
    assert table("|Placebo|Drug", "Died|1|2", "|*Events|*Events", "Stays|5|6")[1:] == [
        "Stays | Placebo, Events: 5 | Drug, Events: 6"
    ]


def test_arms_in_the_first_row_of_the_body_belong_to_the_head():
    assert table("|Study 1|Study 1", "Group|Placebo|Drug", "Weight|-3|-15") == [
        "Weight | Study 1, Placebo: -3 | Study 1, Drug: -15"
    ]


def test_a_row_of_sizes_names_the_rows_below_it_and_ends_the_heads_own_sizes():
    assert table("|Drug (N=90)", "Survival|n=80", "Median|18", "Response|n=40", "Median|7") == [
        "Survival | Drug: n=80",
        "Survival > Median | Drug: 18",
        "Response | Drug: n=40",
        "Response > Median | Drug: 7",
    ]


def test_a_trial_is_named_by_all_its_rows_past_its_sizes_and_subheadings():
    part = ["Treated|N=9", "HbA1c|", "Change|-1", "Weight|", "Change|-2"]
    assert table("|Drug", "Trial A|", *part, "Trial B|", *part)[-2:] == [
        "Trial B > HbA1c > Change | Drug: -1",
        "Trial B > Weight > Change | Drug: -2",
    ]


def test_rows_with_the_same_label_say_which_row_they_follow():
    assert table("|Drug", "Strokes|9", "Fatal|1", "Bleeds|7", "Fatal|2")[1::2] == [
        "Fatal (after “Strokes”) | Drug: 1",
        "Fatal (after “Bleeds”) | Drug: 2",
    ]


@pytest.mark.parametrize("row", ["*Median|*NR|*12 months", "*Median|*9 months|*12 months"])
def test_bold_figures_with_words_are_no_head(row):
    assert len(table("|Placebo|Drug", "Died|1|2", row, "Left|3|4")) == 3
