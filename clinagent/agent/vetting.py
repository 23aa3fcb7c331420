"""A model's draft made fit to post: what fails the check is out, and what escapes it is marked."""

import re

from clinagent import markup
from clinagent.agent.vetted import Vetted
from clinagent.answer import UNCHECKED_MARK, Draft, Finding, Tally
from clinagent.check import sentences
from clinagent.check.citations import NOTHING_LEFT, check_citations
from clinagent.check.rules.checker import Checked, Checker, Evidence
from clinagent.check.spelling import normalised
from clinagent.records.text import count_of
from clinagent.tools import Research, fallback

TABLE_INSTEAD = "What I wrote did not pass the check, so here is the data itself."
SOURCE_INSTEAD = "What I wrote did not pass the check, so I am not giving it. Please see {cited}."
NOT_ATTACHED = "A table or chart that this answer refers to could not be attached."
MOST_NAMES = 20

_YES_OR_NO = re.compile(r"\W*(?:yes|no)(?:,(?: \w+){1,3})?\W*", re.IGNORECASE)


def vet(draft: Draft, checker: Checker, research: Research, asked: str) -> Vetted:
    """`asked` is all that people have typed in the conversation."""
    notes = research.known
    evidence = Evidence(
        counts=[],
        computed=notes.computed,
        asked=asked,
        retrieved=notes.retrieved,
    )
    # The model sees the marks in its history, and only the check may place one.
    draft = draft.model_copy(update={"text": draft.text.replace(UNCHECKED_MARK, "")})
    draft, unknown = _without_unknown_attachments(draft, research)
    cited, invented = check_citations(draft, notes.retrieved, asked)
    text, wrong, kept = _without_unsupported(cited.text, checker, evidence)
    failed = [*invented, *wrong]
    if orphan := _orphaned_opening(draft.text, failed):
        text = text.removeprefix(orphan).lstrip()
        kept = checker.check(text, evidence).sentences
    removed = [*failed, *unknown]
    notices = [*cited.notices, _notice(len(wrong))] if wrong else cited.notices
    posted = cited.model_copy(update={"text": _marked(text, kept), "notices": notices})

    says_something = any(s.needs_mark or s.finding.verdict == "supported" for s in kept)
    is_a_refusal = posted.status == "declined" and bool(text)
    if text == NOTHING_LEFT or (failed and not says_something and not is_a_refusal):
        return Vetted(_data_instead(posted, failed, research), removed, Tally())
    tally = Tally(
        matched=sum(sentence.matched for sentence in kept),
        counted=sum(sentence.counted for sentence in kept),
        computed=sum(sentence.computed for sentence in kept),
        marked=sum(sentence.needs_mark for sentence in kept),
    )
    return Vetted(posted, removed, tally)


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


def _without_unsupported(
    text: str, checker: Checker, evidence: Evidence
) -> tuple[str, list[Finding], list[Checked]]:
    """Checks again after each cut, which can take away the citation that a neighbour relied on."""
    removed: list[Finding] = []
    while True:
        checked = checker.check(text, evidence).sentences
        failed = [sentence for sentence in checked if sentence.finding.verdict == "unsupported"]
        if not failed:
            return text, removed, checked
        removed += [sentence.finding for sentence in failed]
        shorter = sentences.remove(text, [sentence.unit for sentence in failed])
        text = _still_cited(shorter, text, checked) if shorter != text else ""


def _still_cited(shorter: str, whole: str, checked: list[Checked]) -> str:
    """Hands a paragraph's only source, if it was cut, to the sentences that it supported."""
    for sentence in checked:
        unit = sentence.unit
        paragraph = whole[: unit.start].split("\n\n")[-1] + whole[unit.start :].split("\n\n")[0]
        sources = {cited[0] for cited in markup.CITATION.finditer(paragraph)}
        rests_on_it = sentence.finding.verdict == "supported" and not sentence.counted
        if rests_on_it and len(sources) == 1 and unit.text.endswith("."):
            source = sources.pop()
            left = next((part for part in shorter.split("\n\n") if unit.text in part), source)
            if source not in left:
                shorter = shorter.replace(unit.text, f"{unit.text[:-1]} {source}.", 1)
    return shorter


def _orphaned_opening(written: str, failed: list[Finding]) -> str:
    """An opening "Yes." or "No.", which must not outlive the sentence that was its reason."""
    opening = [unit.text for unit in sentences.split(normalised(written))[:2]] if failed else []
    is_orphan = len(opening) == 2 and opening[1] in {finding.sentence for finding in failed}
    return opening[0] if is_orphan and _YES_OR_NO.fullmatch(opening[0]) else ""


def _marked(text: str, checked: list[Checked]) -> str:
    for unit in reversed([sentence.unit for sentence in checked if sentence.needs_mark]):
        words = unit.text
        if unit.kind in ("header", "row"):
            words = words.splitlines()[0].rstrip("| ")
        elif unit.kind == "code":
            words = words.rstrip("`~ \n")
        end = unit.start + len(words)
        text = text[:end] + UNCHECKED_MARK + text[end:]
    return text


def _data_instead(draft: Draft, failed: list[Finding], research: Research) -> Draft:
    words = " ".join(finding.sentence for finding in failed)
    named, retrieved = dict.fromkeys(markup.CITATION.findall(words)), research.known.retrieved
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


def _notice(count: int) -> str:
    verb = "was" if count == 1 else "were"
    return f"{count_of(count, 'statement')} {verb} removed for not matching the records."
