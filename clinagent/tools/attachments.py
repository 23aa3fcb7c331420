"""Which tables, charts and notices go with an answer, when calls correct or repeat each other."""

from clinagent.answer import Chart, Table
from clinagent.tools.result import ToolResult


def names(results: list[ToolResult], asked: list[str]) -> list[str]:
    """Those that a draft asks for and those that are attached unasked, with no repeat."""
    asked = [name.lower() for name in asked]
    once = _unrepeated(results, asked)
    repeats = {n for each in results for n in each.names} - {n for e in once for n in e.names}
    unasked = [name for each in _uncorrected(once) if each.standing for name in each.names]
    return [name for name in dict.fromkeys([*asked, *unasked]) if name not in repeats]


def notices(results: list[ToolResult], shown: list[Table | Chart]) -> list[str]:
    """Those that no note of a table or chart gives already."""
    in_force = _uncorrected(_unrepeated(results, [each.name for each in shown]))
    said = dict.fromkeys(notice for result in in_force for notice in result.notices)
    return [notice for notice in said if not any(notice in each.note for each in shown)]


def _uncorrected(results: list[ToolResult]) -> list[ToolResult]:
    """Less those that a later one has taken the place of."""
    kept: list[ToolResult] = []
    covered: set[str] = set()
    for result in reversed(results):
        if not result.standing or covered.isdisjoint(result.standing.about):
            kept.insert(0, result)
        covered |= result.standing.covers if result.standing else set()
    return kept


def _unrepeated(results: list[ToolResult], named: list[str]) -> list[ToolResult]:
    """Of standing results with the same rows, the last; or in its place one that is `named`."""
    kept: list[ToolResult] = []
    for result in results:
        twin = next((each for each in kept if _is_repeat(result, each)), None)
        kept = [each for each in kept if each is not twin]
        is_whole = twin and len(twin.names) >= len(result.names)
        kept.append(twin if twin and is_whole and set(named) & set(twin.names) else result)
    return kept


def _is_repeat(later: ToolResult, earlier: ToolResult) -> bool:
    rows = [[table.rows for table in each.tables] for each in (later, earlier)]
    return bool(later.standing and earlier.standing) and rows[0] == rows[1]
