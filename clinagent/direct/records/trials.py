"""Which passages answer a question about one trial."""

from collections.abc import Callable

from clinagent.direct.records import fields, grammar, harms, outcomes, papers, participants, sites
from clinagent.direct.records.limits import serves
from clinagent.direct.records.matching import beyond_treatments
from clinagent.direct.records.passage import Passage, say
from clinagent.direct.records.reading import Ask, read
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import STOPPED
from clinagent.records.words import stems
from clinagent.tools import Research

_WHETHER = r"^\W*(?:has|have|are|is|were|does|did|any|when)\b|\byet\b|\?\s*$"
_GIVEN = r"\b(?:got|get|received?|given|took|on|assigned|allocated|randomi[sz]ed to)\b"
_OF_THE_DESIGN = (
    r"\b(?:get|got|given|received?|take|took|the \w+ dose|(?:have|has|there|use) an?)\b"
)
Writer = Callable[[Trial, Ask], Passage | list[Passage]]
Finder = Callable[[Trial, Ask], list[Passage]]


def _deaths(trial: Trial, ask: Ask) -> list[Passage]:
    """Deaths of one cause, or with an effect, are an outcome. All deaths are with the harms."""
    is_of_a_cause = stems(" ".join(beyond_treatments(trial, ask))) - stems("all any cause")
    counted = [harms.deaths(trial, ask)]
    if is_of_a_cause or ask.has("effect", "outcomes", "results"):
        return outcomes.named(trial, ask) or counted
    if not counted[0].items or ask.says("mortality"):
        all_cause = outcomes.named(trial, ask.with_only("effect").about("all cause death"))
        return [*counted, *all_cause[:1]]
    return counted


# Each topic's writer, and the section of `search_trials` that holds what it reads.
WRITERS: dict[str, tuple[Writer, str]] = {
    "overview": (fields.overview, "summary"),
    "ages": (fields.ages, "eligibility"),
    "interventions": (fields.interventions, "design"),
    "arms": (fields.arms, "design"),
    "doses": (fields.arms, "design"),
    "documents": (fields.documents, "design"),
    "contacts": (fields.contacts, "sites"),
    "limitations": (fields.limitations, "results"),
    "outcomes": (outcomes.answer, "results"),
    "results": (outcomes.answer, "results"),
    "deaths": (_deaths, "adverse_events"),
    "serious": (harms.answer, "adverse_events"),
    "harms": (harms.answer, "adverse_events"),
    "flow": (participants.flow, "flow"),
    "baseline": (participants.baseline, "baseline"),
    "eligibility": (participants.eligibility, "eligibility"),
    "inclusion": (participants.eligibility, "eligibility"),
    "exclusion": (participants.eligibility, "eligibility"),
    "sites": (sites.answer, "sites"),
    "countries": (sites.answer, "sites"),
}
# Where to look for words that come with no topic, in turn: each finder with its own topic first,
# and then the cues that bring it forward.
FINDERS: list[tuple[Finder, tuple[str, ...]]] = [
    (outcomes.named, ("results", "outcomes", "effect")),
    (harms.named, ("harms", "serious", "rate", "how many", "share", "commonest")),
    (participants.named_baseline, ("baseline", "start")),
    (sites.named, ("sites", "countries", "near", "status", "contacts")),
    (
        participants.named_criteria,
        ("eligibility", "inclusion", "exclusion", "can", "join", "enrol", "bound"),
    ),
]
# Topics that give way when the question also names something, as in "tell me about nausea".
_WEAK = {"overview", "arms", "status", "contacts", "sex", "ages", "enrolment", "posted", "duration"}


def passages(trial: Trial, ask: Ask, research: Research) -> list[Passage]:
    """None at all if the question was not understood."""
    topics = _topics(ask)
    own_words = beyond_treatments(trial, ask)
    if trial.status in STOPPED and _is_of_the_stop(ask, topics):
        has_flow = trial.has_results and "flow" in topics
        return _written(trial, ask, ["stopped", *["flow"] * has_flow], research)
    if own_words and set(topics) <= _WEAK:
        if found := _found(trial, ask, topics, read(research.known.topic)):
            kept = [t for t in topics if t == "ages" or ask.says(r"\band\b|[;&+]")]
            return [*found, *_written(trial, ask, kept, research)]
        if not topics and ask.has("rate") and trial.harms:
            return harms.answer(trial, ask)
        if not topics and ask.has("can", "join", "enrol", "bound") and not ask.has("people"):
            topics = ["eligibility"]
        if not topics and not stems(" ".join(own_words)) <= stems(trial.title):
            return []
    is_by_arm = ask.has("by arm") or (ask.phrases and not own_words and ask.says(_GIVEN))
    if ask.has("how many") and is_by_arm and topics in ([], ["enrolment"]):
        topics = ["flow"] if trial.flow else ["enrolment", "arms"]
    if set(ask.meanings) - {"join"} == {"by arm"} and ask.says(_OF_THE_DESIGN):
        topics = ["arms"]
    if not (ask.phrases and ask.meanings == ("how many",)):
        topics = topics or ask.implied
    return _written(trial, ask, topics or ["overview"] * ask.is_open, research)


def _is_of_the_stop(ask: Ask, topics: list[str]) -> bool:
    """Of a trial that was stopped, "why?" and "was it discontinued?" ask about that."""
    if topics == ["flow"]:
        is_counted = ask.has("how many", "share", "rate", "by arm") or ask.says(grammar.OF_PEOPLE)
        return ask.says(r"\b(?:discontinu|withdr)") and not is_counted
    return ask.has("why") and set(topics) <= {"status", "start"}


def _topics(ask: Ask) -> list[str]:
    """The topics to write on, without those that only say how another is meant."""
    topics = [t for t in ask.topics if t in WRITERS or t in fields.SENTENCES or t == "papers"]
    is_whether = ask.says(_WHETHER) and not ask.says(r"\b(?:what|show)\b")
    is_of_posting = ask.has("posted") and is_whether and not ask.has("outcomes")
    is_of_deaths = ask.has("deaths") and not ask.has("primary", "secondary")
    is_of_who = ask.has("ages", "sex", "volunteers") and not ask.says("criteria")
    unwanted = {
        "overview": len(topics) > 1,
        "posted": ask.has("documents") or (ask.has("results", "outcomes") and not is_of_posting),
        "results": is_of_posting or is_of_deaths,
        "outcomes": is_of_deaths,
        "eligibility": is_of_who and not any(word.isalpha() for word in ask.words),
        "contacts": ask.has("sites") and bool(ask.phrases),
    }
    return [topic for topic in topics if not unwanted.get(topic)]


def _found(trial: Trial, ask: Ask, topics: list[str], earlier: Ask) -> list[Passage]:
    finders = sorted(FINDERS, key=lambda f: (not ask.has(*f[1]), not earlier.has(*f[1])))
    is_open = set(topics) <= {"overview", "arms", "duration"}
    for finder, cues in finders:
        # Criteria hold almost any word, and after results "and in Japan?" is a subgroup.
        is_loose = finder is participants.named_criteria or (
            finder in (participants.named_baseline, sites.named) and earlier.has(*grammar.FIGURES)
        )
        is_loose |= finder is outcomes.named and ask.says(grammar.YES_OR_NO)
        may_guess = is_open and (not is_loose or earlier.has(*cues))
        is_invited = ask.has(*cues) and not ask.has("enrolment")
        is_apt = (is_invited or may_guess) and serves(ask, [cues[0], *topics])
        if is_apt and (found := finder(trial, ask)):
            # "Stroke" may be both an outcome and an adverse event.
            is_either = finder is outcomes.named and not is_invited
            return [*found, *harms.named(trial, ask)] if is_either else found
    return []


def _written(trial: Trial, ask: Ask, topics: list[str], research: Research) -> list[Passage]:
    written: list[Passage] = []
    for topic in topics:
        if topic in fields.SENTENCES:
            new = [Passage(say(trial, fields.SENTENCES[topic](trial)))]
        elif topic == "papers":
            new = papers.of_trial(trial, ask, research)
        else:
            # With several topics, words of the asker's own need not be about this one.
            is_shared = len({WRITERS.get(t, (t,))[0] for t in topics} - _WEAK) > 1
            finder = next((finder for finder, cues in FINDERS if topic in cues), None)
            is_elsewhere = is_shared and finder and not finder(trial, ask)
            result = WRITERS[topic][0](trial, ask.about() if is_elsewhere else ask)
            new = result if isinstance(result, list) else [result]
        written += [passage for passage in new if passage not in written]
    return written
