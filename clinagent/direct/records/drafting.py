"""Passages fitted into one answer, with how the question was read."""

from collections.abc import Sequence

from clinagent import markup
from clinagent.answer import Draft
from clinagent.direct import wording
from clinagent.direct.records.limits import is_beyond_the_record
from clinagent.direct.records.matching import unused
from clinagent.direct.records.passage import Passage, say
from clinagent.direct.records.reading import Ask
from clinagent.direct.records.subjects import Subjects
from clinagent.direct.wording import cited, quoted
from clinagent.markup import escape
from clinagent.records.kinds import PAPER
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.tools import Research, comparison
from clinagent.tools.paging import fair_shares

ROOM = 4_400
"""Characters for the passages. Links, sources and the small print come on top."""
# What a citation's link, or a line of the sources, adds to its text.
_LINK, _SOURCE = 50, 260
_LEAST = 400
OF_A_TRIAL = (
    "I can give a trial's status, design, sponsor, enrolment, dates, arms, results, adverse "
    "events, eligibility, sites or papers."
)
NEEDS_A_MODEL = "This is the evidence in the record. A model would be needed to weigh it."


def draft(
    passages: list[Passage],
    trials: list[Trial],
    asked: Subjects,
    problems: list[str],
    research: Research,
) -> Draft:
    is_miss = any(passage.is_miss for passage in passages)
    unread = [] if is_miss else unused(asked.ask, passages, trials)
    if unread or (trials and is_beyond_the_record(asked.ask, trials)):
        return not_understood(asked, trials, unread)
    notices = list(problems)
    fitting = _fitting(passages, ROOM - _SOURCE * len(trials[1:]))
    if len(fitting) < len(passages):
        notices.append(
            "Not all that you asked for fits in one answer. Ask for the rest separately."
        )
    passages = fitting
    room = ROOM - _SOURCE * len(trials[1:]) - sum(map(_overhead, passages))
    sizes = [len(passage.markdown(ROOM)) + 1 for passage in passages]
    sizes += [len(p.table.markdown) if p.table else 0 for p in passages]
    shares = fair_shares(sizes, room)
    texts = [passage.markdown(share) for passage, share in zip(passages, shares, strict=False)]
    fitted = zip(passages, shares[len(passages) :], strict=True)
    tables = [table for passage, share in fitted if (table := passage.table_within(share))]
    research.tables += tables
    if asked.ask.has("judgement"):
        notices.append(NEEDS_A_MODEL)
    text = markup.paragraphs(*texts, *_choices(trials, asked))
    if is_miss:
        return Draft(text=text, status="declined")
    return Draft(text=text, attachments=[table.name for table in tables], notices=notices)


def _overhead(passage: Passage) -> int:
    """Its link, and a line of the sources for each paper that it lists."""
    listed = passage.table.sources if passage.table else []
    return _LINK + (_SOURCE + 2 * _LINK) * len(PAPER.keys_among(listed))


def _fitting(passages: list[Passage], room: int) -> list[Passage]:
    """The first passages that have room to say something each."""
    for count, passage in enumerate(passages):
        table = passage.table_within(_LEAST)
        room -= len(passage.markdown(_LEAST)) + len(table.markdown if table else "")
        room -= _overhead(passage)
        if room < 0 and count:
            return passages[:count]
    return passages


def side_by_side(trials: list[Trial]) -> Passage:
    table = comparison.compare(trials, "side-by-side")
    names = ", ".join(map(cited, trials))
    return Passage(f"Here are {names}, side by side.", table=table)


def nothing_on(trial: Trial, ask: Ask) -> Passage:
    why = "" if trial.has_results else " No results are posted for it."
    return Passage(say(trial, f"I found nothing on {quoted(ask.phrases)} in {{}}.{why}"))


def by_size(trials: list[Trial]) -> Passage:
    sized = [trial for trial in trials if trial.enrollment is not None]
    sized.sort(key=lambda trial: -(trial.enrollment or 0))
    return Passage(f"From the largest to the smallest: {', '.join(map(cited, sized))}.")


def not_understood(asked: Subjects, trials: list[Trial], unread: Sequence[str]) -> Draft:
    problem = wording.cannot_read(unread)
    if asked.unknown:
        problem = f"I found no trial named {quoted(asked.unknown)}."
    records = ", ".join(map(cited, trials)) or ", ".join(asked.ids)
    topics = f": {', '.join(asked.ask.topics)}" if asked.ask.topics else ""
    text = f"{escape(problem)} I understood this much ({records}{topics})."
    if trials and not any(trial.has_results for trial in trials):
        text += " No results are posted."
    return Draft(text=markup.paragraphs(text, OF_A_TRIAL * bool(trials)), status="declined")


def _choices(trials: list[Trial], asked: Subjects) -> list[str]:
    """Which trial an old id or a name was taken for, where the reader might not expect it."""
    lines = [
        f"{alias} is an old id of [{trial.id}]."
        for trial in trials
        for alias in trial.aliases
        if alias in asked.ids
    ]
    for named in asked.named:
        trial = named.trial
        line = f"I took “{escape(named.name)}” to be [{trial.id}]."
        if others := [f"{t.id} ({clip(t.title, 70)})" for t in named.namesakes[:3]]:
            lines.append(f"{line} The name also fits {escape('; '.join(others))}.")
        elif trial.acronym != named.name:
            lines.append(line)
    return lines
