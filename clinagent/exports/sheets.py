"""The tables of an answer's workbook."""

from clinagent.answer import FICTIONAL, Answer, Cell, Chart, Table, long_date
from clinagent.answer.chart import Bars, Trend
from clinagent.exports import matches, search_record, spreadsheet
from clinagent.records.kinds import kind_of
from clinagent.records.text import count_of, first_few
from clinagent.sources import SourceError, Sources
from clinagent.sources.lists import batches
from clinagent.sources.pubmed.online import IDS_PER_REQUEST

MOST_NAMED = 8


def of(answer: Answer, sources: Sources) -> list[Table]:
    """Its own tables whole, all the matches that a list showed a page of, and its sources."""
    own = [whole for table in answer.tables for whole in table.in_full or [table]]
    titles = {table.title for table in answer.tables}
    drawn = [_figures_of(chart) for chart in answer.charts if chart.title not in titles]
    found = [_all_trials(answer, sources), _all_papers(answer, sources)]
    return list(filter(None, [*own, *drawn, *found, _sources(answer), search_record.table(answer)]))


def about(answer: Answer) -> list[tuple[str, str]]:
    """What someone who is sent only the file must know."""
    lines = [
        ("Warning", FICTIONAL * answer.fictional),
        ("Question", answer.question),
        ("Answered on", long_date(answer.answered_on) if answer.answered_on else ""),
        *(("Notice", notice) for notice in answer.notices),
        *(("Small print", line) for line in answer.footer),
    ]
    return [line for line in lines if line[1]]


def note(tables: list[Table]) -> str:
    sheets = [f"{table.title} ({count_of(len(table.rows), 'row')})" for table in tables]
    return f"Sheets: {first_few(sheets, MOST_NAMED)}. Their notes are on the sheet About."


def _figures_of(chart: Chart) -> Table | None:
    match chart.plot:
        case Bars(axis=axis, buckets=buckets):
            columns, rows = ["Name", axis], [list[Cell](bucket) for bucket in buckets]
        case Trend(axis=axis, points=points):
            columns, rows = ["Year", axis], [list[Cell](point) for point in points]
        case _:
            return None
    return Table(name=chart.name, title=chart.title, columns=columns, rows=rows, note=chart.note)


def _all_trials(answer: Answer, sources: Sources) -> Table | None:
    title = "All matching trials"
    try:
        trials = matches.trials(answer, sources) if answer.search else None
    except SourceError as error:
        return _unavailable(title, error)
    if not trials:
        return None
    columns, rows = spreadsheet.cells(trials.records, fictional=answer.fictional)
    return Table(name="all-trials", title=title, columns=columns, rows=rows, note=trials.note)


def _all_papers(answer: Answer, sources: Sources) -> Table | None:
    title = "All matching papers"
    if not any(table.name.startswith("papers-") for table in answer.tables):
        return None
    try:
        pmids, notes = matches.pmids(answer, sources)
    except SourceError as error:
        return _unavailable(title, error)
    rows: list[list[Cell]] = [
        [
            a.id,
            a.title,
            "; ".join(a.authors),
            a.journal,
            a.year,
            "; ".join(a.types),
            a.doi,
            a.warning,
        ]
        for batch in batches(pmids, IDS_PER_REQUEST)
        for a in sources.pubmed.known(batch).values()
    ]
    if lacking := len(pmids) - len(rows):
        notes.append(f"Left out, as PubMed gave no record: {count_of(lacking, 'paper')}.")
    columns = ["Paper", "Title", "Authors", "Journal", "Year", "Types", "DOI", "Warning"]
    table = Table(name="all-papers", title=title, columns=columns, rows=rows, note=" ".join(notes))
    return table if pmids else None


def _unavailable(title: str, error: SourceError) -> Table:
    """The answer's own tables are still worth having."""
    failure = f"These could not be fetched. {error}"
    return Table(name="failed", title=f"{title} (failed)", columns=[failure], rows=[], note=failure)


def _sources(answer: Answer) -> Table | None:
    rows: list[list[Cell]] = [
        [cited.id, cited.title, cited.warning, kind_of(cited.id).source, cited.url]
        for cited in answer.citations
    ]
    columns = ["Record", "Title", "Warning", "Source", "Link"]
    return Table(name="sources", title="Sources", columns=columns, rows=rows) if rows else None
