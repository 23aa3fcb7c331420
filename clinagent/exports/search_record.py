"""What was searched for an answer, in a form that a methods section can quote."""

from clinagent.answer import Answer, Cell, Coverage, Table, long_date
from clinagent.records.text import count_of
from clinagent.sources.standby import LOCAL_ONLY

NOTE = (
    "Read means shown to the writer of the answer, or counted by code. The rest were left out "
    "unread, not screened and excluded."
)


def table(answer: Answer) -> Table | None:
    rows: list[list[Cell]] = [
        [
            _source(look),
            str(answer.answered_on or ""),
            str(look.as_of or ""),
            look.filters,
            _sent(look),
            look.total,
            None if look.total is None else look.seen,
            None if look.total is None else look.total - look.seen,
            look.caveat,
        ]
        for look in _searches(answer)
    ]
    columns = ["Source", "Searched on", "Data of", "Search", "Query sent"]
    columns += ["Found", "Read", "Left out", "Note"]
    record = Table(name="searches", title="Search record", columns=columns, rows=rows, note=NOTE)
    return record if rows else None


def paragraphs(answer: Answer) -> list[tuple[str, str]]:
    """For each search, its sentences and the query that was sent."""
    return [(_sentences(look, answer), _sent(look)) for look in _searches(answer)]


def _searches(answer: Answer) -> list[Coverage]:
    """With the failures, which a reader must not take for searches that found nothing."""
    return [look for look in answer.coverage if look.filters or look.caveat]


def _sentences(look: Coverage, answer: Answer) -> str:
    if look.total is None:
        return f"{_source(look)}: {look.caveat or look.filters}"
    when = f" on {long_date(answer.answered_on)}" if answer.answered_on else ""
    dated = f" (data of {long_date(look.as_of)})" if look.as_of else ""
    return (
        f"{_source(look)} was searched{when}{dated} for “{look.filters}”. It gave "
        f"{count_of(look.total, 'record')}: {look.seen:,} read and "
        f"{look.total - look.seen:,} left out. {look.caveat}"
    ).strip()


def _source(look: Coverage) -> str:
    return "The fictional sample" if look.fictional else look.source


def _sent(look: Coverage) -> str:
    return "" if look.fictional or LOCAL_ONLY in look.caveat else look.sent
