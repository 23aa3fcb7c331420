"""How many arms, sites and countries a trial has."""

import re
from collections.abc import Iterator

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.protocol.places import is_absent_country, sites_named
from clinagent.check.rules.protocol.reading import after, before, figures_in, ruling, words
from clinagent.check.rules.wording import is_aside, is_denied
from clinagent.records.trial import Trial

_NOUNS = {
    "arms": r"arms?|armed|groups?|cohorts",
    "sites": r"sites?|cent(?:er|re)s?|locations?|hospitals?|clinics|institutions|facilities",
    "countries": r"countr(?:y|ies)|nations",
}
_KINDS = (
    r"(?:(?:study|trial|clinical|treatment|parallel|different|listed|participating|research"
    r"|medical|investigational|recruiting|open|active|randomi[sz]ed|academic"
    r"|(?-i:[A-Z][\w.]+)) )*"
)
_FOLLOWING = {kind: words(rf"\+?[ \-]{_KINDS}(?:{noun})\b") for kind, noun in _NOUNS.items()}
_LABELLED = {kind: words(rf"\b(?:{noun})(?::| =) ?$") for kind, noun in _NOUNS.items()}
_PART_OF = words(r"\b(?:the|these|those|other|remaining|first|only|in|both) $")
_OF_WHOLE = words(r" of (?:its|the) (?:[\d,]+ )?(?:sites|locations|cent)")
_OPEN = words(r"recruiting|enrolling|\bopen\b")
_WHERE = words(r"^[^,;.\d]*?(?= and \d|[,;\d]|\.(?: |$)|$)")
_NARROWED = words(r"\b(?:in|near|outside|within) (?:the )?(?-i:[A-Z])|^ (?-i:[A-Z])")
_PLACE = re.compile(r"[A-Z][\w.]*\w(?: [A-Z]\w+)*")
_LOCATED = re.compile(
    r"\b(?:sites?|cent(?:er|re)s?|hospitals|locations?|conducted|run|ran|running|based"
    r"|recruiting|took place)"
    r"(?P<only> (?:only|entirely|solely))? (?:in|across) "
    rf"(?P<places>(?:(?:the )?{_PLACE.pattern}(?:,? and |, )?)+)"
)


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text = clause.text
    yield from _places(text, trial)
    for figure in clause.figures:
        if figure.unit or figure.step < 1:
            continue
        match _counted(figure, text):
            case "arms" if trial.arms and figure.value > (
                0 if after(text, figure)[:1] == "-" else 1
            ):
                yield from _arms(figure, text, trial)
            case "sites" if trial.site_count:
                yield _sites(figure, text, trial)
            case "countries" if trial.countries:
                count = len(trial.countries)
                holds = figure.equals(count) or _is_in_notes(figure, "countries", trial)
                yield ruling(figure, holds, f"The record lists sites in {count} countries.")


def _places(text: str, trial: Trial) -> Iterator[Judgement]:
    for match in _LOCATED.finditer(text):
        if is_aside(text, *match.span()) or is_denied(text, match.start()):
            continue
        reason = f"The record lists sites in: {', '.join(trial.countries[:40])}."
        places = list(_PLACE.finditer(text, *match.span("places")))
        for place in places:
            if sites_named(place[0], trial):
                yield ruling(
                    place, not match["only"] or len(places) >= len(trial.countries), reason
                )
            elif is_absent_country(place[0], trial):
                yield ruling(place, False, reason)


def _counted(figure: Figure, text: str) -> str:
    lead, tail = before(text, figure), after(text, figure)
    if _OF_WHOLE.match(tail):
        return "sites"
    return next(
        (kind for kind in _NOUNS if _FOLLOWING[kind].match(tail) or _LABELLED[kind].search(lead)),
        "",
    )


def _arms(figure: Figure, text: str, trial: Trial) -> Iterator[Judgement]:
    holds = figure.equals(len(trial.arms))
    # "The two groups" may be just the ones that are being compared.
    if holds or not _PART_OF.search(before(text, figure)) or after(text, figure).startswith("-"):
        titles = "; ".join(arm.title for arm in trial.arms[:8])
        yield ruling(figure, holds, f"The record lists {len(trial.arms)} arm(s): {titles}.")


def _sites(figure: Figure, text: str, trial: Trial) -> Judgement:
    tail = after(text, figure)
    where = match[0] if (match := _WHERE.match(tail)) else ""
    named = sites_named(where, trial)
    sites = named or trial.sites
    # "40 sites in Spain and France" may well list all the countries, or some.
    counts = {len(named) or trial.site_count}
    if " and " in where or tail[len(where) :].startswith(","):
        counts.add(trial.site_count)
    recruiting = sum(site.status == "RECRUITING" for site in sites)
    reason = f"The record lists {trial.site_count} site(s)" + (
        f", {len(named)} of them there" if named else ""
    )
    if recruiting and _OPEN.search(text):
        counts.add(recruiting)
        reason += f", with {recruiting} recruiting"
    if any(map(figure.equals, counts)) or _is_in_notes(figure, "sites", trial):
        is_elsewhere = (
            not named and _NARROWED.search(where) and len(trial.countries) == 1 and " in " in where
        )
        return ruling(figure, None if is_elsewhere else True, f"{reason}.")
    is_part = _OF_WHOLE.match(tail) or (
        not named and _NARROWED.search(where) and len(trial.countries) > 1
    )
    return ruling(
        figure, None if is_part and figure.value < trial.site_count else False, f"{reason}."
    )


def _is_in_notes(figure: Figure, kind: str, trial: Trial) -> bool:
    """The sponsor's own count, which may differ from the list of sites."""
    notes = (trial.summary, trial.results.flow_notes if trial.results else "")
    return any(
        figure.equals(own.value) and _counted(own, note) == kind
        for note in notes
        for own in figures_in(note)
    )
