"""Watches as a reader sees them: confirmations, lists and the digest.

`command` is what a person types before “watch” on their platform.
"""

from collections.abc import Iterator, Sequence
from datetime import date

from clinagent.answer import long_date
from clinagent.records import ids
from clinagent.records.kinds import PAPER
from clinagent.records.text import count_of, first_few
from clinagent.styled.text import Line, Span, bold, clip
from clinagent.watch import MAX_WATCHES, Change, Watch, landscape

HOW_TO = (
    "To watch a trial or a search: {0}watch NCT03057951, or {0}watch recruiting "
    "phase 3 heart failure trials, or {0}watch papers on finerenone. Start with “me” to get the "
    "news by direct message, and end with “weekly” to get it once a week."
)
NAME_IT = (
    "No watch was made. Choose “Watch for changes” under the answer that you mean, or give the "
    "trial's NCT ID."
)
OUT_OF_REACH = (
    "No watch was made, because I can't write to you until you have written to me. Ask for it in a "
    "chat with me."
)

TITLE_BYTES = 160
# Fifty must fit the few messages that a command's reply may use.
LISTED_BYTES = 90
VALUE_BYTES = 600
MATCHES_DESCRIBED = 10
FOLLOWED_DESCRIBED = 5
MOST_NAMED = 20


def added(
    made: Sequence[Watch], held: Sequence[Watch], is_personal: bool, command: str
) -> list[Line]:
    whose = "for you" if is_personal else "in this channel"
    lines = []
    for heading, watches in (("Now watching", made), ("Already watching", held)):
        if watches:
            lines += [Line([bold(f"{heading} {whose}")]), *map(_described, watches)]
    trials = [watch for watch in made if watch.is_of_a_trial]
    where = "send you a direct message" if is_personal else "post here"
    if made:
        stop = f"{command}unwatch {'me ' * is_personal}{made[0].number}"
        lines.append(_small(f"I'll {where} about {_what(made[0])}. To stop: {stop}"))
    if any(watch.query and not watch.follows_matches for watch in held):
        lines.append(_small("It reports new matches only. End it and make it again to get more."))
    if any(not (watch.is_of_a_trial or watch.snapshot.matches) for watch in made):
        lines.append(_small("Nothing matches yet. If that surprises you, check the spelling."))
    if not all(watch.snapshot.has_searched_pubmed for watch in trials):
        lines.append(_small("PubMed didn't answer, so its papers count from the next check."))
    return lines


def listing(watches: Sequence[Watch], is_personal: bool, command: str) -> list[Line]:
    if not watches:
        nothing = "You have no watches." if is_personal else "This channel has no watches."
        return [Line([Span(f"{nothing} {HOW_TO.format(command)}")])]
    heading = "Your watches" if is_personal else "This channel's watches"
    oldest = long_date(date.fromtimestamp(min(watch.checked_at for watch in watches)))
    stop = f"{command}unwatch {'me ' * is_personal}NUMBER"
    return [
        Line([bold(f"{heading} ({len(watches)} of {MAX_WATCHES})")]),
        *(_entry(watch, LISTED_BYTES) for watch in watches),
        _small(f"All checked on or after {oldest}. To stop one: {stop}"),
    ]


def removed(watches: Sequence[Watch], is_personal: bool) -> list[Line]:
    heading = f"No longer watching {'for you' if is_personal else 'in this channel'}"
    return [Line([bold(heading)]), *(_entry(watch, LISTED_BYTES) for watch in watches)]


def digest(watches: Sequence[Watch], command: str) -> list[Line]:
    """The watches' unsent news."""
    count = f"{len(watches)} watch{'es' if watches[1:] else ''}"
    lines = [Line([bold(f"News on {count}")])]
    news = [(watch, watch.news) for watch in watches if watch.news]
    for watch, found in news:
        lines.append(Line(name_of(watch)))
        if watch.is_of_a_trial:
            lines += map(_change, found.changes)
        else:
            lines += _of_search(found.changes)
    as_of = min((found.as_of for _, found in news if found.as_of), default=None)
    sources = [f"ClinicalTrials.gov, data of {long_date(as_of)}"] if as_of else []
    if any(PAPER.owns(c.record) for _, found in news for c in found.changes):
        sources.append(PAPER.source)
    return [*lines, _small(" · ".join([*sources, f"Manage with {command}watches"]))]


def _what(watch: Watch) -> str:
    if watch.query:
        return "new matches, results, early stops, changes of status and slipped dates"
    if watch.paper_query:
        return "papers that newly match"
    return "new papers, and changes of status, results, dates, enrolment, outcomes or sites"


def _of_search(changes: Sequence[Change]) -> Iterator[Line]:
    for kind in landscape.KINDS:
        if alike := [change for change in changes if change.what == kind]:
            yield Line([bold(f"{kind} ({len(alike):,})")])
            yield from map(_followed, alike[:FOLLOWED_DESCRIBED])
            yield from _more(alike[FOLLOWED_DESCRIBED:], MOST_NAMED)
    matches = [change for change in changes if change.what not in landscape.KINDS]
    if matches and len(matches) < len(changes):
        yield Line([bold(f"New matches ({len(matches):,})")])
    yield from map(_change, matches[:MATCHES_DESCRIBED])
    yield from _more(matches[MATCHES_DESCRIBED:], len(matches))


def _followed(change: Change) -> Line:
    words = [Span(f" {change.about}\n"), Span(change.new, frozenset({"italic"}))]
    return Line([_link(change.record), *words], "bullet")


def _more(changes: Sequence[Change], most: int) -> Iterator[Line]:
    if changes:
        named = first_few((change.record for change in changes), most)
        yield Line([bold(f"{len(changes):,} more: "), Span(named)], "bullet")


def _change(change: Change) -> Line:
    if change.record:
        value = [_link(change.record), Span(f" {clip(change.new, 2 * TITLE_BYTES)}")]
    else:
        old, new = change.old, change.new
        # Cutting both could cut off the very words that differ.
        value = [Span(f"{old} → {new}" if old else clip(new, 2 * VALUE_BYTES))]
    return Line([bold(f"{change.what}: "), *value], "bullet")


def _described(watch: Watch) -> Line:
    facts = watch.snapshot.facts
    noun = "paper" if watch.paper_query else "trial"
    now = facts.status.lower() if facts else count_of(len(watch.snapshot.matches), noun)
    entry = _entry(watch, LISTED_BYTES if watch.is_of_a_trial else VALUE_BYTES)
    return Line([*entry.spans, Span(f" ({now})")], "bullet")


def _entry(watch: Watch, limit: int) -> Line:
    return Line([Span(f"{watch.number}. "), *name_of(watch, limit)], "bullet")


def name_of(watch: Watch, limit: int = TITLE_BYTES) -> list[Span]:
    title = Span(f" {clip(watch.title, limit)}" + " · weekly" * watch.is_weekly)
    if watch.is_of_a_trial:
        return [_link(watch.id), title]
    return [bold("Search:" if watch.query else "Papers:"), title]


def _link(record_id: str) -> Span:
    return Span(record_id, url=ids.url_of(record_id))


def _small(text: str) -> Line:
    return Line([Span(text)], "small")
