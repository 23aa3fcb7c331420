"""The most experienced sites and investigators."""

from clinagent.analysis.charts.wording import sentences
from clinagent.analysis.design.experience import Host, Ranking, rank_investigators, rank_sites
from clinagent.answer import Cell, Table
from clinagent.records.text import clip, count_of
from clinagent.tools.analyses.design.showing import MOST_ROWS, Scope, with_all_rows
from clinagent.tools.result import ToolResult


def sites(result: ToolResult, scope: Scope) -> ToolResult:
    query = scope.query
    ranking = rank_sites(scope.trials, query.site_test())
    note = sentences(
        "Only the sites that meet the search" if query.place or query.near else "",
        f"Not ranked: {ranking.unnamed:,} of {ranking.listed:,} site entries with no name, such as "
        "“Research Site”, so counts are minimums"
        if ranking.unnamed
        else "",
        "One site may be under several names",
    )
    return _add(result, scope, ranking, ["Site", "Place"], note)


def investigators(result: ToolResult, scope: Scope) -> ToolResult:
    ranking = rank_investigators(scope.trials)
    note = sentences(
        "Overall principal investigators and study chairs, not those of each site",
        f"None is named in {ranking.without:,} of {count_of(len(scope.trials), 'trial')}"
        if ranking.without
        else "",
        "One person may be under several spellings or affiliations",
    )
    return _add(result, scope, ranking, ["Investigator", "Affiliation"], note)


def _add(
    result: ToolResult, scope: Scope, ranking: Ranking, headings: list[str], caveats: str
) -> ToolResult:
    noun, hosts = headings[0].lower(), ranking.hosts
    if not hosts:
        return scope.say(result, f"None of these trials names any {noun}. {caveats}")
    shown = hosts[:MOST_ROWS]
    least = len(shown[-1].trials)
    tied = sum(len(host.trials) == least for host in hosts[MOST_ROWS:])
    extent = f"The top {len(shown)} of {len(hosts):,}" if hosts[MOST_ROWS:] else ""
    if tied:
        extent += f", with {tied:,} more tied at {count_of(least, 'trial')}"
    columns = [*headings, "Trials", "Recruiting now"]
    table = Table(
        name=scope.name(noun),
        title=f"{headings[0]}s with the most of these {count_of(len(scope.trials), 'trial')}",
        columns=columns,
        rows=[[clip(host.name, 60), clip(host.where, 50), *_counts(host)] for host in shown],
        note=sentences(extent, caveats),
    )
    table = with_all_rows(
        table, f"Every {noun}", [*columns, "As registered", "Its trials"], map(_in_full, hosts)
    )
    lines = [
        f"No. {rank}: {name} ({where}): {trials} of the trials, {recruiting} recruiting now"
        for rank, (name, where, trials, recruiting) in enumerate(table.text_rows, 1)
    ]
    bars = [(f"{clip(host.name, 60)} ({clip(host.where, 40)})", len(host.trials)) for host in shown]
    return scope.draw(scope.offer(result, table, lines), table, bars)


def _counts(host: Host) -> list[Cell]:
    return [len(host.trials), len(host.recruiting)]


def _in_full(host: Host) -> list[Cell]:
    names, trials = " | ".join(sorted(host.registered)), " | ".join(sorted(host.trials))
    return [host.name, host.where, *_counts(host), names, trials]
