"""Internal: questions answered without a model."""

from collections.abc import Callable

from clinagent import markup
from clinagent.answer import Draft
from clinagent.direct import drugs, literature, lookups, records, trials, wording
from clinagent.direct.context import earlier_in
from clinagent.direct.grammar import asks, other_messages, words
from clinagent.direct.language import is_foreign_request
from clinagent.direct.reading import read
from clinagent.direct.sentence import compiled, says
from clinagent.direct.wording import UnclearError
from clinagent.records import ids
from clinagent.sources import SourceError, places
from clinagent.tools import Research
from clinagent.tools.result import ToolResult

Rule = Callable[[Research], Draft]
"""Code that answers a request whose meaning is already known, as a command's is."""

LIST_THEM = "List the trials in the attached file."
"""The question that a file asks when it comes without one. It needs no model."""
ONLY_LISTED = "With no model set, I have listed the trials and not answered the question."

LONGEST = 600
MOST_NAMES = 5
MOST_WORDS = 16


def reply(question: str, research: Research) -> Draft:
    listed = research.attached
    if listed and (not listed.result_set or question == LIST_THEM):
        return _attached(listed)
    if is_bare_reference(question) and drugs.is_about_one(question):
        return drugs.reply(ids.find_ids(question)[0], research)
    try:
        question = lookups.with_ids(question, research)
        if not is_bare_reference(question) and (draft := _without_sources(question)):
            return draft
        draft = _search(question, research) if listed else _from_sources(question, research)
    except lookups.UnknownDoiError as error:
        return wording.declined(str(error))
    except UnclearError as error:
        draft = wording.unclear(str(error))
    except SourceError as error:
        return Draft(text=markup.escape(str(error)), status="failed")
    if listed and draft.status == "declined" and len(research.steps) == 1:
        return _attached(listed).model_copy(update={"notices": [ONLY_LISTED]})
    if draft.status == "declined" and not research.steps and is_foreign_request(question):
        return Draft(text=wording.ONLY_ENGLISH, status="declined")
    return draft


def is_bare_reference(question: str) -> bool:
    """Whether it is only ids or links, which leave a model nothing to work out."""
    return ids.is_only_names(question)


def _without_sources(question: str) -> Draft | None:
    is_research = ids.find_ids(question) or says(question, words.TRIALS, asks.PAPERS)
    is_about_oneself = not is_research and says(question, *other_messages.ABOUT_ONESELF)
    if is_about_oneself or says(question, *other_messages.PERSONAL):
        return Draft(text=wording.NO_ADVICE, status="declined")
    if not ids.find_ids(question) and says(question, *other_messages.DEFINITION):
        return wording.unclear("I look things up in records, and can't explain a term.")
    if compiled(other_messages.HELP).fullmatch(question):
        return Draft(text=wording.HELP)
    if compiled(other_messages.THANKS).fullmatch(question):
        return Draft(text=wording.WELCOME)
    return None


def _from_sources(question: str, research: Research) -> Draft:
    is_search = _is_plainly_a_search(question, research)
    draft = None if is_search else records.reply(question, research)
    if draft is None:
        return _search(question, research)
    # What was taken for the name of an unknown trial may be a drug with filters around it.
    if draft.status == "declined" and not research.steps and len(question) <= LONGEST:
        reading = read(question)
        if reading.filters and reading.phrases and not ids.find_malformed_nct_ids(question):
            found = _search(question, research)
            return draft if found.status == "declined" else found
    return draft


def _is_plainly_a_search(question: str, research: Research) -> bool:
    """ "What about Germany" changes the last search, even if that found just one trial."""
    is_after_search = earlier_in(research).is_search
    if len(question) > LONGEST or ids.find_ids(question) or says(question, asks.ONE):
        return False
    if not is_after_search and not says(question, words.TRIALS):
        return False
    reading = read(question)
    if reading.details or reading.unread:
        return False
    # "The first asthma trial" asks for an order, though a trial may be called FIRST.
    if "sort" in reading.filters and (not reading.phrases or says(question, "the first")):
        return True
    is_change = reading.follow_up or reading.dropped or reading.wants & {"widen", "drop"}
    is_place = any(p.cue == "in" or places.is_region(str(p)) for p in reading.phrases)
    is_filter = reading.filters or reading.dropped or (is_place and not reading.phrases[1:])
    return bool(is_after_search and is_change and is_filter and reading.follow_up != "among")


def _search(question: str, research: Research) -> Draft:
    too_long = "That is more than I can read without a model. Ask one short question at a time."
    if len(question) > LONGEST:
        raise UnclearError(too_long)
    earlier, reading = earlier_in(research), read(question)
    names = [word for phrase in reading.phrases for word in phrase.words]
    # Each name may cost a request, at less than one a second.
    if len(reading.phrases) > MOST_NAMES or len(names) > MOST_WORDS:
        raise UnclearError(too_long)
    if earlier.is_paper_search and not reading.is_for_papers:
        if not reading.names_trials and (reading.follow_up or not names):
            reading = read(question, for_papers=True)
        elif not names and reading.follow_up:
            reading.phrases = read(earlier.arguments["query"]).phrases
            reading.follow_up = None
    if reading.is_for_papers:
        return literature.reply(reading, earlier, research)
    return trials.reply(reading, earlier, research)


def _attached(listed: ToolResult) -> Draft:
    text, tables = markup.escape(listed.summary), [table.name for table in listed.tables]
    if listed.result_set:
        return Draft(text=text, attachments=tables)
    return Draft(text=text, status="declined" if listed.ok else "failed")
