"""What a trial's designer asks: sites, investigators, endpoints, stops, rates and reporting."""

import csv
import io
from datetime import date

import pytest

from clinagent.analysis import charts
from clinagent.records.study import parse_trial
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from tests.fakes.model import calls
from tests.fakes.records import article, site, study

OFFICIALS = "protocolSection.contactsLocationsModule.overallOfficials"
SEARCH = ("search_trials", {"condition": "gout"})
NEXT_YEAR = date.today().year + 1


def gout(number, **fields):
    return study(f"NCT991{number:05}", conditions=["Gout"], **fields)


def stopped(number, reason):
    return gout(number, status="TERMINATED", why_stopped=reason, enrollment=100 - number)


@pytest.fixture
def analyse(tools, registry, shared_sandbox):
    def run(*studies, where=None, **arguments):
        registry.add(*studies)
        research = Research(tools.sources, shared_sandbox, Notes())
        research.call("search_trials", {"condition": "gout", "place": where})
        return research.call("analyze_trials", arguments)

    return run


def test_a_site_is_counted_under_all_its_spellings_and_an_unnamed_one_never(analyse):
    def at(facility, state="Maine", **more):
        return site("Portland", state=state, facility=facility, **more)

    unnamed = [at("Northwind Investigational Site 12"), at("Research Site"), at("Site 0042")]
    result = analyse(
        gout(1, sites=[at("St. Anne's Hospital"), *unnamed]),
        gout(2, sites=[at("St. Anne's Hospital ( Site 0007)", status="RECRUITING"), *unnamed]),
        gout(
            3,
            status="RECRUITING",
            sites=[at("Dept. of Medicine, Saint Annes Hospital", status="RECRUITING")],
        ),
        gout(4, sites=[at("St. Anne's Hospital", state="Oregon")]),
        breakdown="site",
    )
    (table,) = result.tables
    assert table.rows == [
        ["St. Anne's Hospital", "Portland, Maine", 3, 1],
        ["St. Anne's Hospital", "Portland, Oregon", 1, 0],
    ]
    assert "6 of 10 site entries with no name" in table.note
    *_, registered, trials = table.in_full[1].rows[0]
    assert "Saint Annes Hospital" in registered
    assert trials == "NCT99100001 | NCT99100002 | NCT99100003"


def test_a_search_of_one_country_ranks_only_the_sites_there(analyse):
    trial = gout(1, sites=[site("Boston"), site("Berlin", "Germany")])
    (table,) = analyse(trial, where="Germany", breakdown="site").tables
    assert [row[1] for row in table.rows] == ["Berlin, Germany"]


def test_investigators_merge_by_name_and_affiliation_and_helplines_are_not_people(analyse):
    def led(number, name, affiliation="Imaginary University", role="PRINCIPAL_INVESTIGATOR"):
        official = {"name": name, "affiliation": affiliation, "role": role}
        return gout(number, patch={OFFICIALS: [official]})

    (table,) = analyse(
        led(1, "Ada Invented, MD"),
        led(2, "Dr. Ada Invented, M.D., PhD", "The Imaginary University"),
        led(3, "Ada Invented", "Elsewhere College"),
        led(4, "Northwind Call Center", "Northwind", "STUDY_DIRECTOR"),
        led(5, "Chief Medical Officer"),
        breakdown="investigator",
    ).tables
    assert [row[1:3] for row in table.rows] == [
        ["Imaginary University", 2],
        ["Elsewhere College", 1],
    ]
    assert "None is named in 2 of 5 trials" in table.note


def test_like_endpoints_are_grouped_with_their_time_frames_and_unlike_ones_are_not(analyse):
    def measuring(number, measure, time_frame):
        outcomes = [{"measure": measure, "timeFrame": time_frame}]
        return gout(number, patch={"protocolSection.outcomesModule.primaryOutcomes": outcomes})

    (table,) = analyse(
        measuring(1, "Six-minute walk distance", "12 weeks"),
        measuring(2, "Change from baseline in 6 Minute Walk Distance (6MWD) at Week 24", "Week 24"),
        measuring(3, "Two-minute walk distance", "12 weeks"),
        measuring(4, "Urate < 6 mg/dL", "1 year"),
        measuring(5, "Urate > 6 mg/dL", "1 year"),
        gout(6),
        breakdown="primary_outcome",
    ).tables
    assert table.rows[0] == ["Six-minute walk distance", 2, "Week 24; 12 weeks"]
    assert [row[1] for row in table.rows[1:]] == [1, 1, 1, 1]
    assert table.rows[-1][0] == "Not given"


STOPS = [
    stopped(1, "Slow enrolment"),
    stopped(2, "slow enrollment."),
    stopped(3, "Too few patients came"),
    stopped(4, "Futility"),
    stopped(5, None),
]


def test_the_model_groups_the_reasons_code_counts_them_and_the_answer_says_so(
    agent, model, reader, registry
):
    registry.add(*STOPS)
    grouped = {"breakdown": ["why_stopped"], "groups": ["Recruitment: 1-2"]}
    model.script(
        calls(SEARCH, ("analyze_trials", {"breakdown": ["why_stopped"]})),
        calls(("analyze_trials", grouped)),
        "Recruitment stopped 37 of the trials.",
        "Recruitment stopped 3 of the 5 trials.",
    )
    reader.finds("Recruitment", "borne_out", line="Recruitment: 3 trials")
    answer = agent.ask("why do gout trials stop?")
    assert [each.sentence for each in answer.repaired] == ["Recruitment stopped 37 of the trials."]
    assert [each.verdict for each in answer.findings] == ["supported"]
    assert answer.notices == ["The model grouped the reasons by reading them, and code counted."]


def test_rows_in_no_group_are_counted_as_such_and_listed_again(analyse):
    result = analyse(*STOPS, breakdown="why_stopped", groups=["Recruitment: 1, 2"])
    (table,) = result.tables
    assert table.rows == [
        ["Recruitment", 3, "NCT99100001"],
        ["Has a wording in no group", 1, None],
        ["Not given", 1, None],
    ]
    assert "3. Futility [NCT99100004]" in result.text
    assert ["Recruitment", "NCT99100002", "slow enrollment."] in table.in_full[1].rows


@pytest.mark.parametrize(
    ("breakdown", "group", "advice"),
    [
        ("why_stopped", "Funding: 2-9", "rows run from 1 to 3"),
        ("why_stopped", "Funding", "a name and rows"),
        ("why_stopped", "Funding: NCT99100001", "a name and rows"),
        ("site", "Funding: 1", "primary_outcome or why_stopped"),
    ],
)
def test_groups_that_cannot_be_counted_are_refused(analyse, breakdown, group, advice):
    result = analyse(*STOPS, breakdown=breakdown, groups=[group])
    assert not result.ok
    assert advice in result.text


def test_an_enrolment_rate_takes_only_actual_figures_and_names_what_it_left_out(analyse):
    year = {"start": "2020-01", "primary_completion": "2021-01"}
    two = [site("Boston"), site("Chicago")]
    (table,) = analyse(
        gout(1, enrollment=48, sites=two, **year),
        gout(2, enrollment=96, sites=two, **year),
        gout(3, status="RECRUITING", sites=two),
        gout(4, **year),
        breakdown="enrollment_rate",
    ).tables
    assert table.rows[0] == ["All", 2, 3, "2.5 to 3.5"]
    assert "includes follow-up" in table.note
    assert "1 with no actual enrolment, 1 with no sites listed" in table.note


UNPOSTED = [
    gout(1, references=[{"pmid": "99000101", "type": "DERIVED"}]),
    gout(2),
    gout(3, references=[{"pmid": "99000103", "type": "BACKGROUND"}]),
    gout(4, primary_completion=f"{date.today():%Y-%m}"),
    gout(5, status="TERMINATED"),
]


def test_reporting_joins_the_registrys_references_with_pubmeds_links(analyse, pubmed):
    pubmed.add(article("99000102", nct_ids=["NCT99100002"]))
    result = analyse(*UNPOSTED, breakdown="reporting")
    assert [row[:2] for row in result.tables[0].rows] == [
        ["None posted; a paper is linked", 2],
        ["None posted; no linked paper found", 1],
    ]
    assert "unpublished" not in result.text


def test_a_failed_search_of_pubmed_is_not_a_missing_paper(analyse, pubmed):
    pubmed.fail("500", 9)
    result = analyse(*UNPOSTED, breakdown="reporting")
    assert result.tables[0].rows[-1][:2] == ["None posted; PubMed not checked", 2]
    assert "no linked paper" not in result.text
    assert result.coverage[-1].source == "PubMed"


def test_sponsors_merge_in_counts_and_the_csv_keeps_the_registered_name(agent, registry):
    registry.add(
        gout(1, sponsor="Northwind, Inc.", phases=["PHASE2", "PHASE3"]),
        gout(2, sponsor="Northwind, Inc.", phases=["PHASE1"]),
        gout(3, sponsor="NORTHWIND Ltd"),
    )
    answer = agent.ask("gout trials by sponsor and phase")
    assert answer.tables[-1].columns == ["Lead sponsor", "All", "Ph 1", "Ph 3"]
    assert answer.tables[-1].rows[0] == ["Northwind, Inc.", 3, 1, 2]
    rows = csv.DictReader(io.StringIO(agent.export(answer, "csv").data.decode("utf-8-sig")))
    assert {(row["Lead sponsor"], row["Lead sponsor (merged)"]) for row in rows} == {
        ("Northwind, Inc.", "Northwind, Inc."),
        ("NORTHWIND Ltd", "Northwind, Inc."),
    }


def test_sites_are_ranked_without_a_model(agent, registry):
    registry.add(gout(1, sites=[site("Boston")]))
    (table,) = agent.ask("which sites run the most gout trials").tables
    assert table.rows[0][0] == "Boston General Hospital"


def test_a_criterion_that_code_printed_is_checked_as_the_records_own_line(
    agent, model, reader, registry
):
    registry.add(gout(1, inclusion=["Serum urate of 7.5 mg/dL or more", "Able to consent"]))
    code = "criteria[criteria.text.str.contains('urate')]"
    model.script(
        calls(SEARCH, ("analyze_trials", {"code": code})),
        "It asks for “Serum urate of 7.5 mg/dL or more” [NCT99100001].",
    )
    reader.finds("urate", "borne_out", line="7.5")
    (finding,) = agent.ask("which urate thresholds do gout trials use?").findings
    assert (finding.verdict, finding.sources) == ("supported", ["NCT99100001"])


def test_readouts_are_in_date_order_and_keep_the_largest_and_latest_phase_trials():
    def ending(number, month, **fields):
        day = f"{NEXT_YEAR}-{month:02}"
        return parse_trial(gout(number, status="RECRUITING", primary_completion=day, **fields))

    trials = [ending(n, 6, phases=["PHASE2"], enrollment=100 + n) for n in range(1, 13)]
    trials += [ending(20, 12, phases=["NA"], enrollment=6000), ending(21, 1, enrollment=20)]
    chart = charts.timeline("when", "Readouts", trials, source="")
    assert (chart.sources[0], chart.sources[-1]) == ("NCT99100021", "NCT99100020")
    assert chart.plot.rows[-1].details[0] == f"Primary completion {NEXT_YEAR}-12 (estimated)"
    assert "Shows 10 of 14 trials" in chart.note


def test_a_workbook_gets_every_name_of_a_breakdown_that_shows_the_commonest(analyse):
    trials = (study(f"NCT991{n:05}", conditions=["Gout", f"Tophus {n:02}"]) for n in range(20))
    (table,) = analyse(*trials, breakdown="condition").tables
    (whole,) = table.in_full
    assert table.rows[-1] == ["Any of 6 others", 6, 30.0]
    assert [row[:2] for row in whole.rows[1:]] == [[f"Tophus {n:02}", 1] for n in range(20)]
    assert "21 names in all" in whole.note


def test_a_breakdown_and_a_timeline_come_from_one_call(analyse):
    result = analyse(gout(1), breakdown=["phase", "why_stopped"], chart="timeline")
    assert result.names == ["phase-2", "timeline-2"] and "Reasons given" in result.text


def test_a_date_given_as_a_month_is_shown_as_one(analyse):
    trials = gout(1, start="2021-03"), gout(2, start="2021-03-01")
    result = analyse(*trials, code="trials.sort_values('nct_id')[['nct_id', 'start_date']]")
    assert [row[1] for row in result.tables[0].rows] == ["2021-03", "2021-03-01"]
    assert result.text.count("2021-03-01") == 1


def test_find_quotes_each_trials_criterion_and_groups_count_them(analyse):
    long = "Has " + "many other things and " * 20 + "an LVEF of at least 45% on a recent scan"
    trials = [
        gout(1, inclusion=["Ejection fraction >40%", "Able to consent"], enrollment=300),
        gout(2, inclusion=[long], enrollment=200),
        gout(3, exclusion=["EF <45%"]),
        gout(4, inclusion=["Able to consent"]),
    ]
    text = analyse(*trials, find="ejection fraction").text
    assert "1. Inclusion: “Ejection fraction >40%”" in text and "3. Exclusion: “EF <45%”" in text
    assert "an LVEF of at least 45%" in text and text.count("many") < 4 and "consent" not in text
    (table,) = analyse(find="ejection fraction", groups=["40%: 1", "45%: 2 3"]).tables
    assert [row[:2] for row in table.rows] == [["45%", 2], ["40%", 1], ["Not given", 1]]


def test_a_sponsors_stand_in_for_its_sites_is_not_a_site(analyse):
    labels = ["Many Locations", "Northwind Administrative Office", "Northwind Call Center"]
    sites = [site("Portland", facility=name) for name in [*labels, "Pine Relief Centers"]]
    (table,) = analyse(gout(1, sites=sites), breakdown="site").tables
    assert [row[0] for row in table.rows] == ["Pine Relief Centers"]


def test_coming_readouts_are_a_timeline_without_a_model(agent, registry):
    registry.add(gout(1, status="RECRUITING", primary_completion=f"{NEXT_YEAR}-06"))
    (chart,) = agent.ask("which gout trials read out in the next 2 years?", conversation="c").charts
    assert f"{NEXT_YEAR}-06 (estimated)" in chart.alt_text
    assert agent.ask("list them", conversation="c").tables
    assert not agent.ask("how many gout trials read out in the next 2 years?").charts


def test_a_quoted_range_keeps_both_of_its_limits(analyse):
    limits = "greater than or equal to 6.5 and less than or equal to 9.5 mg/dL"
    line = f"Has a serum urate {limits} on a sample that was taken by the staff of the study"
    assert f"{limits} …" in analyse(gout(1, inclusion=[line]), find="urate").text
