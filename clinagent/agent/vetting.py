"""A model's draft made fit to post: what fails gives way to the record, and the rest is marked."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import groupby

from clinagent import markup
from clinagent.agent.vetted import Vetted
from clinagent.answer import UNCHECKED_MARK, Draft, Finding, Tally
from clinagent.answer.findings import Reading
from clinagent.check import sentences
from clinagent.check.checker import Report
from clinagent.check.citations import NOTHING_LEFT, check_citations
from clinagent.check.confirm import Checked
from clinagent.check.spelling import normalised
from clinagent.records.text import clip, count_of
from clinagent.tools import Research, fallback

TABLE_INSTEAD = "What I wrote did not pass the check, so here is the data itself."
SOURCE_INSTEAD = "What I wrote did not pass the check, so I am not giving it. Please see {cited}."
NOT_ATTACHED = "A table or chart that this answer refers to could not be attached."
MOST_NAMES = 20
LONGEST_QUOTE = 700

# In any language, a sentence of one short word is such an answer.
_YES_OR_NO = re.compile(
    r"\W*(?:(?:yes|no)(?:,(?: \w+){1,3})?|[^\s\d]{1,4}[.!。।])\W*", re.IGNORECASE
)


def vet(draft: Draft, check: Callable[[str], Report], research: Research, asked: str) -> Vetted:
    """`asked` is all that people have typed in the conversation."""
    # The model sees the marks in its history, and only the check may place one.
    draft = draft.model_copy(update={"text": draft.text.replace(UNCHECKED_MARK, "")})
    draft, unknown = _without_unknown_attachments(draft, research)
    cited, invented = check_citations(draft, research.known.citable, asked)
    report = check(cited.text)
    wrong = [each for each in report.sentences if each.verdict == "unsupported"]
    failed = [*invented, *(each.finding for each in wrong)]
    orphan = _orphaned_opening(draft.text, failed)
    gone = [each for each in report.sentences[:1] if each.claim.unit.text == orphan]
    kept = [each for each in report.sentences if each.verdict != "unsupported"]
    kept = [each for each in kept if each not in gone]
    edits = {each.claim.unit: "" for each in gone}
    edits |= {each.claim.unit: _marked(each.claim.unit) for each in kept if each.in_no_line}
    text = _edited(cited.text, edits, wrong)
    notices = [*cited.notices, _notice(wrong)] if wrong else cited.notices
    posted = cited.model_copy(update={"text": text, "notices": notices})

    claims = [each for each in kept if each.makes_a_claim]
    says_something = claims or any(each.instead for each in wrong)
    is_a_refusal = posted.status == "declined" and bool(text)
    if text == NOTHING_LEFT or (failed and not says_something and not is_a_refusal):
        return Vetted(_data_instead(posted, failed, research), [*failed, *unknown], report=report)
    findings = [each.finding for each in claims]
    tally = _tally(claims, report) if claims or not is_a_refusal else Tally()
    return Vetted(posted, [*failed, *unknown], tally, findings, report)


def _tally(claims: list[Checked], report: Report) -> Tally:
    figures = Counter(basis for each in claims for basis in each.figures)
    return Tally(
        matched=figures["matched"],
        counted=figures["counted"],
        computed=figures["computed"],
        asked=figures["asked"],
        marked=sum(each.in_no_line for each in claims),
        claims=len(claims),
        supported=sum(each.verdict == "supported" for each in claims),
        reader=_reading(report),
    )


def _reading(report: Report) -> Reading:
    if report.was_read:
        return "partly" if report.problem else "read"
    if report.problem:
        return "failed"
    return "off" if report.had_lines else "no records"


def _without_unknown_attachments(draft: Draft, research: Research) -> tuple[Draft, list[Finding]]:
    offered = research.offered
    unknown = [name for name in draft.attachments if name.lower() not in offered]
    if not unknown:
        return draft, []
    names = ", ".join(shown.name for shown in list(offered.values())[:MOST_NAMES]) or "none"
    reason = f"No tool offered a table or chart of that name for this question. Offered: {names}."
    findings = [
        Finding(sentence=f"[table: {name}]", verdict="unsupported", reason=reason)
        for name in unknown
    ]
    changes = {
        "attachments": [name for name in draft.attachments if name not in unknown],
        "notices": [*draft.notices, NOT_ATTACHED],
        "text": draft.text or NOTHING_LEFT,
    }
    return draft.model_copy(update=changes), findings


def _edited(text: str, edits: dict[sentences.Unit, str], wrong: list[Checked]) -> str:
    """A wrong sentence gives way to its lines. A wrong row's lines go below the text."""
    quoted: list[str] = []
    below = []
    for each in wrong:
        unit = each.claim.unit
        quotes = [quote for quote in _quotes(each) if quote not in quoted]
        quoted += quotes
        if unit.kind in ("sentence", "item"):
            edits[unit] = " ".join(quotes)
        else:
            # The rows under a header may be right, and cannot stand without it.
            edits[unit] = _without_figures(each) if unit.kind == "header" else ""
            below += quotes
    return markup.paragraphs(sentences.edit(text, edits), *below)


def _quotes(wrong: Checked) -> list[str]:
    """One for each heading."""
    quotes = []
    for (record, heading), lines in groupby(wrong.instead, lambda x: (x.record, x.heading)):
        bodies = (line.brief if line.kind == "analysis" else line.body for line in lines)
        body = "; ".join(clip(each, LONGEST_QUOTE).rstrip(".") for each in bodies)
        words = f"{clip(heading, LONGEST_QUOTE).rstrip('.:')}: {body}" if heading else body
        source = f"The record [{record}] says" if record else "ClinAgent counted"
        quotes.append(f"{source}: “{markup.escape(words)}”.")
    return quotes


def _without_figures(header: Checked) -> str:
    parts = markup.CITATION.split(header.claim.unit.text)
    parts[::2] = [re.sub(r"(?<!\w)\d(?:[\d.,]*\d)?", "…", part) for part in parts[::2]]
    parts[1::2] = [f"[{record_id}]" for record_id in parts[1::2]]
    return "".join(parts)


def _orphaned_opening(written: str, failed: list[Finding]) -> str:
    """An opening "Yes." or "No.", which must not outlive the sentence that was its reason."""
    opening = [unit.text for unit in sentences.split(normalised(written))[:2]] if failed else []
    is_orphan = len(opening) == 2 and opening[1] in {finding.sentence for finding in failed}
    return opening[0] if is_orphan and _YES_OR_NO.fullmatch(opening[0]) else ""


def _marked(unit: sentences.Unit) -> str:
    words = unit.text
    if unit.kind in ("header", "row"):
        words = words.splitlines()[0].rstrip("| ")
    elif unit.kind == "code":
        words = words.rstrip("`~ \n")
    return words + UNCHECKED_MARK + unit.text[len(words) :]


def _data_instead(draft: Draft, failed: list[Finding], research: Research) -> Draft:
    words = " ".join(finding.sentence for finding in failed)
    named, retrieved = dict.fromkeys(markup.CITATION.findall(words)), research.known.citable
    cited = [record_id for record_id in named if record_id in retrieved]
    if not cited and not research.tables:
        cited = research.notes.retrieved[: fallback.MOST_TRIALS]
    names = draft.attachments
    if not names:
        tables = fallback.own_tables(words, cited, research.tables, research.sources)
        research.tables += tables
        names = [table.name for table in tables]
    if names:
        text, status = TABLE_INSTEAD, "answered"
    elif cited:
        text, status = SOURCE_INSTEAD.format(cited=" ".join(f"[{i}]" for i in cited)), "declined"
    else:
        text, status = NOTHING_LEFT, "declined"
    return draft.model_copy(update={"text": text, "status": status, "attachments": names})


def _notice(wrong: list[Checked]) -> str:
    what = f"{count_of(len(wrong), 'statement')} {'was' if len(wrong) == 1 else 'were'}"
    fate = (
        "replaced by the source's own words" if all(each.instead for each in wrong) else "removed"
    )
    return f"{what} {fate}, for not matching the records."
