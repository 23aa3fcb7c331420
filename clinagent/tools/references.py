"""What a record cites beside its linked papers: reports with no PMID, and background."""

from collections.abc import Iterable, Sequence

from clinagent.answer import Coverage, Table
from clinagent.records import ids
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Reference
from clinagent.tools.result import ToolResult, failure

PREVIEWED = 3
_KINDS = {
    False: ("report", "with no PMID"),
    True: ("background reference", "(not reports of the trial)"),
}


def in_order(references: Iterable[Reference]) -> list[Reference]:
    """The retracted, then the reports, then the rest as the record lists them."""
    return sorted(dict.fromkeys(references), key=lambda r: (not r.retracted, r.is_background))


def preview(references: Sequence[Reference], first_page: int) -> tuple[list[str], list[str]]:
    """Lines on the first few of each kind, and the ids in those lines."""
    lines: list[str] = []
    shown: list[Reference] = []
    for is_background, (noun, remark) in _KINDS.items():
        if kind := [r for r in references if r.is_background == is_background]:
            lines.append(f"The registry also lists {count_of(len(kind), noun)} {remark}:")
            lines += (f"- {_line(r, 160)}" for r in kind[:PREVIEWED])
            shown += kind[:PREVIEWED]
    if len(shown) < len(references):
        lines.append(f"All of these are listed from page={first_page} on, any retracted first.")
    return lines, _ids(shown)


def page(
    references: Sequence[Reference], nct_ids: list[str], start: int, limit: int, step: int
) -> ToolResult:
    total = count_of(len(references), "reference")
    if not (shown := references[start : start + limit]):
        return failure(f"The registry lists only {total} more.", "Ask for an earlier page.")
    table = Table(
        name=f"papers-{step}",
        title="Other references in the record",
        columns=["Paper", "Citation", "Listed as"],
        rows=[[_id(r), _citation(r, 200), _kind(r)] for r in shown],
        note="A background reference is not a report of the trial.",
        sources=_ids(shown),
    )
    filters = f"other references of {', '.join(nct_ids)}"
    lead = (
        f"Beside any linked papers, the registry lists {total}. Showing {start + 1}-"
        f"{start + len(shown)}, as [table: {table.name}]. {table.note}"
    )
    pmids = [reference.pmid for reference in references if reference.pmid]
    coverage = Coverage(
        source="PubMed", filters=filters, seen=len(shown), total=len(references), keys=pmids
    )
    return ToolResult(
        text="\n".join([lead, *(f"- {_line(r, 500)} ({_kind(r)})" for r in shown)]),
        summary=f"{total}; read {len(shown)}.",
        retrieved=table.sources,
        tables=[table],
        coverage=[coverage],
    )


def _line(reference: Reference, limit: int) -> str:
    return f"[{_id(reference)}] " * bool(reference.pmid) + _citation(reference, limit)


def _citation(reference: Reference, limit: int) -> str:
    return "(RETRACTED) " * reference.retracted + clip(reference.citation, limit)


def _kind(reference: Reference) -> str:
    return "background" if reference.is_background else "report"


def _id(reference: Reference) -> str:
    return reference.pmid and ids.article_id(reference.pmid)


def _ids(references: Iterable[Reference]) -> list[str]:
    return list(filter(None, map(_id, references)))
