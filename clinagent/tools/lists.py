"""Attached lists, checked against the registry and made the conversation's result set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clinagent import markup
from clinagent.answer import Answer
from clinagent.records.text import count_of, first_few
from clinagent.sources import uploads
from clinagent.sources.found import by_name
from clinagent.sources.query import ResultSet, TrialQuery
from clinagent.sources.registry.coverage import coverage_of
from clinagent.sources.uploads import MAX_IDS, NoIds, Upload, UploadError
from clinagent.tools import hits
from clinagent.tools.result import ToolResult
from clinagent.tools.tool import Context

MAX_FILES = 10
SHOWN = 25
SET_PREFIX = "list_"
FOR_THE_MODEL = "The asker attached a file that was not read, so nothing is known of its content."


@dataclass(frozen=True)
class Attached:
    """The ids of all of a question's files."""

    names: list[str]
    ids: list[str]
    notices: list[str]


def read_files(files: Sequence[str | Path | Upload], *, with_question: bool = False) -> Attached:
    """Raises `UploadError` if there is no list. With a question, files may simply have no ids."""
    if len(files) > MAX_FILES:
        raise UploadError(f"That is {len(files):,} files, and the limit is {MAX_FILES}.")
    names, nct_ids, notices = [], [], []
    needs_a_list = not with_question
    for file in files:
        try:
            listed = uploads.read(file)
        except UploadError as error:
            notices.append(str(error))
            # Without a list that was meant, other trials could pass for the asker's.
            needs_a_list |= not isinstance(error, NoIds)
            continue
        names.append(uploads.name_of(file))
        nct_ids += listed.ids
        notices += [f"{names[-1]}: {remark}" for remark in listed.remarks]
    if needs_a_list and not names:
        raise UploadError(" ".join(notices))
    times = Counter(nct_ids)
    if len(times) > MAX_IDS:
        raise UploadError(f"The files list {len(times):,} trials, and the limit is {MAX_IDS:,}.")
    if repeated := [nct_id for nct_id, count in times.items() if count > 1]:
        notices.append(f"Listed more than once, and counted once: {first_few(repeated)}.")
    return Attached(names, list(times), notices)


def answered_without(attached: Attached, answer: Answer) -> Answer:
    """The answer, saying that its files hold no ids. If it was declined, that is probably why."""
    problem = " ".join(attached.notices)
    if answer.status == "declined":
        text = markup.paragraphs(markup.escape(problem), answer.text)
        return answer.model_copy(update={"text": text})
    notice = f"I answered without what was attached: {problem}"
    return answer.model_copy(update={"notices": [notice, *answer.notices]})


def look_up(attached: Attached, context: Context) -> tuple[ToolResult, list[str]]:
    """The list as a result set, and notices of the ids that the registry changed or lacks."""

    def progress(done: int, total: int) -> None:
        context.report(f"{done:,} of {count_of(total, 'id')} checked")

    found = context.sources.registry.lookup(attached.ids, on_progress=progress)
    by_id = by_name(found.records)
    missing = set(found.missing)
    # An id that an outage kept from being checked stays in the list.
    kept = [by_id[i].id if i in by_id else i for i in attached.ids if i not in missing]
    kept = list(dict.fromkeys(kept))
    notices = []
    if old := [f"{i} (now {by_id[i].id})" for i in attached.ids if i in by_id and by_id[i].id != i]:
        notices.append(f"Old ids, counted under the current ones: {first_few(old)}.")
    if missing:
        notices.append(f"Left out as not found on ClinicalTrials.gov: {first_few(found.missing)}.")
    if unchecked := [nct_id for nct_id in kept if nct_id not in by_id]:
        named = first_few(unchecked)
        notices.append(f"Kept unchecked, because ClinicalTrials.gov failed: {named}.")
    summary = f"The list has {count_of(len(kept), 'trial')}"
    summary += f", after leaving out {len(missing):,} not found." if missing else "."
    if not kept:
        return ToolResult("", "None of the list's ids is on ClinicalTrials.gov."), notices
    query = TrialQuery(nct_ids=kept)
    shown = [by_id[nct_id] for nct_id in kept if nct_id in by_id][:SHOWN]
    table = hits.trial_list(shown, TrialQuery(), f"list-{context.step}")
    if len(shown) < len(kept):
        note = f"The first {len(shown)} of {len(kept):,}. The CSV export has them all."
        table = table.model_copy(update={"note": note})
    # The same trials keep the name that they have, and the next search takes the next number.
    name = context.result_set(query, len(kept)).name
    if all(earlier.name != name for earlier in context.notes.result_sets):
        name = SET_PREFIX + name.rpartition("_")[2]
    result = ToolResult(
        text=f"The asker attached a list of trials to this question; only its ids were read. "
        f"{summary} [table: {table.name}] shows {len(shown)} of them. Code tells the asker which "
        "ids were left out. To filter the list, give search_trials its name as `result_set`.",
        summary=summary,
        retrieved=[trial.id for trial in shown],
        tables=[table],
        coverage=[coverage_of(replace(found, total=len(kept)), query, len(shown))],
        result_set=ResultSet(name=name, query=query, total=len(kept)),
    )
    return result, notices


def origin_of(found: ResultSet) -> str:
    """Where a result set came from, for the model."""
    if not found.name.startswith(SET_PREFIX):
        return str(found.query)
    first = " ".join(found.query.nct_ids[:SHOWN])
    return f"the asker's own list, from a file: {first}{' …' * (found.total > SHOWN)}"
