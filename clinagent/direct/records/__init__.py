"""Questions about particular trials and papers, answered without a model.

`subjects` finds which records are meant, `reading` what is asked of them (by the tables in
`grammar`), `trials` and `papers` write the passages, and `drafting` fits them into an answer.
"""

import re
from contextlib import suppress

from clinagent.answer import Draft
from clinagent.direct.records import drafting, grammar, papers, subjects, trials
from clinagent.direct.records.matching import beyond_treatments
from clinagent.direct.records.passage import Passage
from clinagent.direct.records.reading import Ask, listed
from clinagent.direct.records.subjects import Subjects
from clinagent.direct.wording import UnclearError, cited, declined, quoted
from clinagent.markup import escape
from clinagent.records import ids
from clinagent.records.kinds import TRIAL
from clinagent.records.parts import WHOLE
from clinagent.records.trial import Trial
from clinagent.sources import SourceError
from clinagent.tools import Research, comparison
from clinagent.tools.lookup import MOST_READ
from clinagent.tools.result import ToolResult

# Asked of a paper, these are about its trial.
_OF_ITS_TRIAL = ("sponsor", "status", "phase", "sites", "countries", "inclusion", "exclusion")
# These are answered by its abstract.
_SUMMED_UP = ("overview", "purpose", "results", "first posted")


def reply(question: str, research: Research) -> Draft | None:
    """The answer, or None if the question is not about particular records."""
    try:
        asked = subjects.find(question, research)
        return _answer(asked, research) if asked else None
    except UnclearError as error:
        return declined(str(error))
    except SourceError as error:
        return Draft(text=escape(str(error)), status="failed")


def _answer(asked: Subjects, research: Research) -> Draft | None:
    nct_ids, paper_ids = TRIAL.keys_among(asked.ids), ids.papers_among(asked.ids)
    if len(nct_ids) > MOST_READ or len(paper_ids) > MOST_READ:
        return _listing(asked, nct_ids, paper_ids, research)
    if asked.is_guess and asked.ask.phrases and not _fits_the_thread(asked, nct_ids, research):
        if asked.unknown:
            raise subjects.no_such_trial(max(asked.unknown, key=len))
        return None
    passages: list[Passage] = []
    about: list[str] = []
    if paper_ids:
        passages, about, linked = _papers(paper_ids, asked, research)
        others = set(asked.ask.topics) - {*listed(grammar.OF_A_PAPER), *_OF_ITS_TRIAL, *_SUMMED_UP}
        if passages and others and not nct_ids:
            return drafting.not_understood(asked, [], sorted(others))
        nct_ids = nct_ids or linked
    found = _read(nct_ids, asked, research) if nct_ids else []
    if found:
        written = _trials(found, asked, research)
        if not written:
            return drafting.not_understood(asked, found, asked.ask.phrases)
        passages += written
    problems = [problem for result in research.results if (problem := _problem(result))]
    is_down = not all(result.ok for result in research.results)
    if not passages or (is_down and asked.ask.topics == ["papers"]):
        return Draft(text=escape(" ".join(problems)), status="failed" if is_down else "declined")
    if asked.unknown and not asked.is_guess:
        problems.append(f"I found no trial for {quoted(asked.unknown)}.")
    research.shown = [trial.id for trial in found] or about
    research.topic = asked.ask.text
    return drafting.draft(passages, found, asked, problems, research)


def _fits_the_thread(asked: Subjects, nct_ids: list[str], research: Research) -> bool:
    """ "Any sites in Spain?" follows on, and "side effects of aspirin" is a new question."""
    found = research.sources.registry.lookup(nct_ids, WHOLE).records
    ask = asked.ask
    names_another = asked.unknown or any(
        ask.says(rf"\b(?:of|for|in|on) (?:the )?{re.escape(word)}") for word in ask.words
    )
    if ask.has("eligibility", "inclusion", "exclusion", "rate") and not names_another:
        return bool(found)
    finders = [finder for finder, _ in trials.FINDERS]
    return any(
        (bool(ask.meanings) and not beyond_treatments(trial, ask))
        or any(finder(trial, ask) for finder in finders)
        for trial in found
    )


def _read(nct_ids: list[str], asked: Subjects, research: Research) -> list[Trial]:
    sections = [trials.WRITERS[topic][1] for topic in asked.ask.topics if topic in trials.WRITERS]
    arguments = {"nct_ids": nct_ids, "sections": list(dict.fromkeys(sections))[:2]}
    if nct_ids[1:]:
        # The tool would fetch only parts of them, and the rest would take a second request.
        with suppress(SourceError):
            research.sources.registry.lookup(nct_ids, WHOLE)
    if not research.call("search_trials", arguments).retrieved:
        return []
    return research.sources.registry.lookup(nct_ids, WHOLE).records


def _trials(found: list[Trial], asked: Subjects, research: Research) -> list[Passage]:
    ask = asked.ask
    if chart := next((kind for kind in ("forest", "timeline") if ask.has(kind)), None):
        return [_chart(chart, found, ask, research)]
    each = [trials.passages(trial, ask, research) for trial in found]
    if len(found) == 1:
        return each[0]
    if ask.is_open and not ask.phrases:
        return [drafting.side_by_side(found)]
    if not any(each):
        return []
    is_cut = len(found) > 2 and ask.has("results", "outcomes") and any(w[1:] for w in each)
    if is_cut and set(ask.topics) <= {"results", "outcomes"}:
        each = [written[:1] for written in each]
        each[-1].append(
            Passage("", note="That is one outcome of each. Ask about a trial for more.")
        )
    passages = [
        passage
        for trial, written in zip(found, each, strict=True)
        for passage in written or [drafting.nothing_on(trial, ask)]
    ]
    if ask.has("enrolment") and ask.says(r"\b(?:bigge|large|smalle|more|most|fewe)"):
        passages.insert(0, drafting.by_size(found))
    if ask.has(*grammar.FIGURES):
        passages.append(Passage("", note=comparison.caution(found)))
    return passages


def _chart(kind: str, found: list[Trial], ask: Ask, research: Research) -> Passage:
    outcome = " ".join([*ask.phrases, *["death"] * ask.has("deaths")]) if kind == "forest" else ""
    arguments = {"nct_ids": [trial.id for trial in found], "chart": kind, "find": outcome}
    result = research.call("analyze_trials", arguments)
    names = ", ".join(map(cited, found))
    if not result.charts:
        lack = "the dates" if kind == "timeline" else "a posted ratio with its interval"
        why = f"That needs {lack}, and I found none." if result.ok else escape(result.summary)
        return Passage(f"I could not draw that for {names}. {why}", used=outcome)
    what = "dates" if kind == "timeline" else "posted ratios"
    return Passage(
        f"Here are the {what} of {names}. [chart: {result.charts[0].name}]", used=outcome
    )


def _papers(
    paper_ids: list[str], asked: Subjects, research: Research
) -> tuple[list[Passage], list[str], list[str]]:
    """The passages, the records that they are about, and any trials that are asked about too."""
    ask = asked.ask
    retrieved = research.call("search_pubmed", {"pmids": paper_ids}).retrieved
    articles = research.sources.papers.known(paper_ids) if retrieved else []
    passages: list[Passage] = []
    linked: list[str] = []
    wants_trial = ask.has("its trial", "id", *_OF_ITS_TRIAL) or (
        ask.says(r"\btrials?\b") and set(ask.topics) <= {"papers", "first posted"}
    )
    for article in articles:
        if wants_trial:
            nct_ids, passage = papers.trials_of(article, research)
            heading = papers.about(article, ask.with_only("title"), 0)
            passages += [*heading[:-1], passage, heading[-1]]
            linked += nct_ids
        else:
            passages += papers.about(article, ask, drafting.ROOM // len(articles) - 600)
    about = linked[:1] if len(linked) == 1 else [article.id for article in articles]
    return passages, about, linked[:MOST_READ] if ask.has(*_OF_ITS_TRIAL) else []


def _listing(
    asked: Subjects, nct_ids: list[str], paper_ids: list[str], research: Research
) -> Draft:
    results = [research.call("search_trials", {"nct_ids": nct_ids})] if nct_ids else []
    results += [research.call("search_pubmed", {"pmids": paper_ids})] if paper_ids else []
    text = escape(" ".join(result.summary for result in results))
    tables = [table.name for result in results for table in result.tables]
    if not tables:
        return Draft(text=text, status="declined" if all(r.ok for r in results) else "failed")
    limit = f"These are only listed: I can answer a question about {MOST_READ} records at a time."
    notices = [limit] if asked.ask.meanings or asked.ask.phrases else []
    return Draft(text=text, attachments=tables, notices=notices)


def _problem(result: ToolResult) -> str:
    """A failure, or the part of a lookup's summary that names what was not found."""
    if not result.ok:
        return result.summary
    return " ".join(s.rstrip(".") + "." for s in result.summary.split(". ") if "has no record" in s)
