"""Which passages answer a question about one trial."""

import re
from collections.abc import Callable
from dataclasses import replace

from clinagent.direct.records import fields, grammar, harms, outcomes, papers, participants, sites
from clinagent.direct.records.matching import beyond_treatments, holds, unused
from clinagent.direct.records.passage import Passage, not_posted, say
from clinagent.direct.records.reading import Ask, read
from clinagent.direct.wording import quoted
from clinagent.markup import escape
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import STOPPED
from clinagent.records.words import stems
from clinagent.tools import Research

Writer = Callable[[Trial, Ask], Passage | list[Passage]]
Finder = Callable[[Trial, Ask], list[Passage]]


def _deaths(trial: Trial, ask: Ask) -> list[Passage]:
    """Deaths of one cause, or with an effect, are an outcome. All deaths are with the harms."""
    is_of_a_cause = stems(" ".join(beyond_treatments(trial, ask))) - stems("all any cause")
    counted = [harms.deaths(trial, ask)]
    if is_of_a_cause or ask.has("effect", "outcomes", "results"):
        return outcomes.named(trial, ask) or counted
    if not counted[0].items or ask.says("mortality"):
        return [
            *counted,
            *outcomes.named(trial, ask.with_only("effect").about("all cause death"))[:1],
        ]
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
# Where to look for words that come with no topic, in turn. The cues beside one bring it forward.
FINDERS: list[tuple[Finder, tuple[str, ...]]] = [
    (outcomes.named, ("effect", "outcomes", "results")),
    (harms.named, ("rate", "how many", "share", "commonest", "harms", "serious")),
    (participants.named_baseline, ("baseline", "start")),
    (sites.named, ("near", "status", "sites", "countries", "contacts")),
    (
        participants.named_criteria,
        ("can", "join", "enrol", "bound", "eligibility", "inclusion", "exclusion"),
    ),
]
# What a cue asks for when nothing else is asked.
LONE_CUES = {
    "effect": "results",
    "commonest": "harms",
    "near": "sites",
    "judgement": "results",
    "how many": "enrolment",
    "enrol": "enrolment",
    "by arm": "results",
    "join": "eligibility",
    "when": "dates",
    "timeline": "dates",
    "forest": "results",
    "why": "purpose",
}
# Beside words of the asker's own, these may be only a manner of speaking.
_WEAK = {"overview", "arms", "status", "contacts", "sex", "ages", "enrolment", "posted", "duration"}
# These are asked for in everyday words, so an unknown word beside one may change the question.
_EVERYDAY = {"overview", "status", "start", "stopped", "updated", "arms", "doses"}


def passages(trial: Trial, ask: Ask, research: Research) -> list[Passage]:
    """None at all if the question was not understood."""
    topics = _topics(ask)
    written = _by_topic(trial, ask, topics, research)
    own_words = [phrase for phrase in beyond_treatments(trial, ask) if not phrase.isdecimal()]
    own_words = [phrase for phrase in own_words if not re.fullmatch(grammar.ADVERB, phrase)]
    left = unused(own_words, written, [trial])
    # An answer that has some of the asker's own words is on the subject.
    if not (written and topics and left) or len(left) < len(own_words):
        return written
    is_unsure = set(topics) <= _EVERYDAY
    if found := _anywhere(trial, ask.about(*own_words), with_criteria=is_unsure):
        return [*found, *written] if is_unsure else [*written, *found]
    # Beside "sites", such a word is probably a place that is not known.
    if not is_unsure and topics != ["sites"]:
        return written
    doubt = f"I found nothing on {quoted(left)} in the record, and can answer only the rest:"
    return [replace(passage, is_miss=True) for passage in [Passage(escape(doubt)), *written]]


def _anywhere(trial: Trial, ask: Ask, *, with_criteria: bool) -> list[Passage]:
    """The first part of the record that has the asker's words."""
    for finder, _ in sorted(FINDERS, key=lambda f: not ask.has(*f[1])):
        if finder is participants.named_criteria and not with_criteria:
            continue
        if found := finder(trial, ask):
            return [*found, *harms.named(trial, ask)] if finder is outcomes.named else found
    return []


def _by_topic(trial: Trial, ask: Ask, topics: list[str], research: Research) -> list[Passage]:
    own_words = beyond_treatments(trial, ask)
    if trial.status in STOPPED and _is_of_the_stop(ask, topics):
        has_flow = trial.has_results and "flow" in topics
        return _written(trial, ask, ["stopped", *["flow"] * has_flow], research)
    is_of_an_arm = ask.phrases and not own_words and ask.says(grammar.GIVEN)
    if own_words and set(topics) <= _WEAK:
        if found := _found(trial, ask, topics, read(research.known.topic)):
            kept = [t for t in topics if t == "ages" or ask.says(grammar.TWO_THINGS)]
            return [*found, *_written(trial, ask, kept, research)]
        is_result = ask.has("rate", "effect", "by arm", "average", "share", "how many")
        if not topics and is_result and not ask.has("enrol"):
            return _absent(trial, ask)
        if (
            not topics
            and ask.has("can", "join", "enrol", "bound")
            and not ask.says(grammar.A_REQUEST)
        ):
            topics = ["eligibility"]
        if (
            not topics
            and not ask.has("judgement")
            and not stems(" ".join(own_words)) <= stems(trial.title)
        ):
            is_a_criterion = any(holds(c.text, p) for c in trial.criteria for p in own_words)
            if is_a_criterion and not own_words[1:]:
                return participants.named_criteria(trial, ask)
            return outcomes.closest(trial, ask)
    if (
        ask.has("how many")
        and (ask.has("by arm") or is_of_an_arm)
        and topics in ([], ["enrolment"])
    ):
        topics = ["flow"] if trial.results and trial.results.flow else ["enrolment", "arms"]
    if set(ask.meanings) - {"join"} == {"by arm"} and ask.says(grammar.OF_THE_DESIGN):
        topics = ["arms"]
    topics = topics or [topic for cue, topic in LONE_CUES.items() if ask.has(cue)][:1]
    return _written(trial, ask, topics or ["overview"], research)


def _is_of_the_stop(ask: Ask, topics: list[str]) -> bool:
    """Of a trial that was stopped, "why?" and "was it discontinued?" ask about that."""
    if topics == ["flow"]:
        is_counted = ask.has("how many", "share", "rate", "by arm") or ask.says(grammar.OF_PEOPLE)
        return ask.says(grammar.ENDED) and not is_counted
    return ask.has("why") and set(topics) <= {"status", "start"}


def _topics(ask: Ask) -> list[str]:
    """The topics to write on, without those that only say how another is meant."""
    topics = [t for t in ask.topics if t in WRITERS or t in fields.SENTENCES or t == "papers"]
    is_whether = ask.says(grammar.WHETHER) and not ask.says(grammar.WHAT)
    is_of_posting = ask.has("posted") and is_whether and not ask.has("outcomes")
    is_of_deaths = ask.has("deaths") and not ask.has("primary", "secondary")
    is_of_who = ask.has("ages", "sex", "volunteers") and not ask.says("criteria")
    is_of_a_subgroup = ask.has(*grammar.FIGURES) and ask.says(grammar.SUBGROUP)
    unwanted = {
        "overview": len(topics) > 1,
        "sex": is_of_a_subgroup,
        "ages": is_of_a_subgroup,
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
        # Criteria are long enough to hold almost any word.
        is_loose = finder is participants.named_criteria
        may_guess = is_open and (not is_loose or earlier.has(*cues))
        is_invited = ask.has(*cues) and not ask.has("enrolment")
        if (is_invited or may_guess) and (found := finder(trial, ask)):
            # "Stroke" may be both an outcome and an adverse event.
            is_either = finder is outcomes.named and not is_invited
            return [*found, *harms.named(trial, ask)] if is_either else found
    return []


def _absent(trial: Trial, ask: Ask) -> list[Passage]:
    """For a figure that the record does not have."""
    if ask.has("how many") and not ask.says(grammar.BEFELL):
        return []
    if not trial.has_results:
        return [not_posted(trial, "such figures")]
    if ask.has("rate", "how many", "share"):
        return harms.answer(trial, ask)[:1]
    return outcomes.answer(trial, ask)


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
