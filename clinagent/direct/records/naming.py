"""Trials named in a question. A word is a name only if the registry bears that out."""

import re
from dataclasses import dataclass, field

from clinagent.direct.records.reading import is_grammar, read
from clinagent.records.synonyms import with_synonyms
from clinagent.records.trial import Trial
from clinagent.records.words import has_phrase, tokens
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import Registry
from clinagent.tools import names

MARK = "§"
"""Stands in a question's text where a record was named."""
# Each costs a request.
MOST_TRIED = 8
LONGEST_NAME = 3

# Whatever more titles than this put in brackets is an abbreviation.
MOST_NAMESAKES = 2

_BEFORE_A_NAME = r"\b(?:[io]n|of|for|from|about|did|does|is|[wh]as|the|ran|compare|sponsors|vs)\W+$"
_BETWEEN_NAMES = (
    r"(?:\s|[,;&/.]|\b(?:and|or|vs?|versus|with|to|against|than|from|in|the|trial|study"
    r"|compared?|differ)\b)+"
)
_JOINS_NAMES = r"[,&/]|\b(?:and|or|vs?|versus|with|against|than|to|differ)\b"
_A_PHASE = r"\b(?:ph|phase|stage|class|grade|type)[ -]?[\dIV/]+[ab]?$"
_WORD = re.compile(r"[^\W_]+(?:[-\u2010-\u2013][^\W_]+)*")


@dataclass(frozen=True)
class Named:
    name: str
    trial: Trial
    namesakes: list[Trial]


@dataclass
class Names:
    text: str
    """The question, with a mark and padding over each name, so that positions do not move."""
    found: dict[int, Named] = field(default_factory=dict)
    """By position in the question."""
    unknown: list[str] = field(default_factory=list)
    """Written as names are, where a name would stand, and in no trial's title."""


def find(text: str, registry: Registry, only_shaped: bool) -> Names:
    """The likeliest name that holds, and then any that are listed beside it or beside an id."""
    result = Names(text)
    waiting = [span for span in _spans(text) if is_shaped(text[span]) or not only_shaped]
    for _ in range(MOST_TRIED):
        span = next((span for span in waiting if _may_follow(result.text, span)), None)
        if span is None:
            break
        waiting.remove(span)
        name = text[span]
        naming = names.resolve(name, TrialQuery(), registry)
        if named := _confirmed(name, naming):
            result.found[span.start] = named
            result.text = text_without(result.text, span)
            result.unknown = [other for other in result.unknown if name not in other]
        elif _is_wholly_shaped(name) and not (is_grammar(name) or naming.chosen or naming.others):
            result.unknown.append(name)
    result.unknown = [name for name in result.unknown if name in result.text]
    return result


def text_without(text: str, span: slice) -> str:
    return text[: span.start] + MARK.ljust(span.stop - span.start) + text[span.stop :]


def is_shaped(name: str) -> bool:
    """Written in capitals, as "DELIVER", "DanAF" and "Keynote-189" are."""
    first = name.split()[0]
    return sum(map(str.isupper, first)) > 1 or bool(re.fullmatch(r"[A-Z]\w+[- ]\d+", name))


def _spans(text: str) -> list[slice]:
    """Stretches that could be names, the likeliest first."""
    words = list(_WORD.finditer(text))
    is_shouting = text.isupper() and len(words) > LONGEST_NAME
    is_free = [
        not _is_in_the_grammar(words, at) or (w[0].isupper() and len(w[0]) > 3 and not is_shouting)
        for at, w in enumerate(words)
    ]
    ranked = []
    for first in range(len(words)):
        for last in range(first, min(first + LONGEST_NAME, len(words))):
            span = slice(words[first].start(), words[last].end())
            name, is_all_free = text[span], all(is_free[first : last + 1])
            # "prove hf" opens with a word of the grammar.
            has_suffix = last == first + 1 and is_free[last] and len(words[last][0]) <= 3
            if not is_all_free and not (has_suffix and read(words[first][0]).meanings):
                continue
            is_cued = not first or re.search(_BEFORE_A_NAME, text[: span.start], re.I)
            # Many a plain word is some trial's acronym, so it must stand where a name does.
            is_plain = name.isalpha() and name.islower() and last + 1 < len(words)
            if (is_cued or not is_plain) and _could_be_a_name(text, span):
                weight = 2 * _is_wholly_shaped(name) + bool(is_cued)
                ranked.append(((not is_all_free or is_grammar(name), -weight, first - last), span))
    return [span for _, span in sorted(ranked, key=lambda pair: pair[0])]


def _is_in_the_grammar(words: list[re.Match[str]], at: int) -> bool:
    """By itself or with a neighbour: "lead sponsor" does not name a trial called LEAD."""
    pairs = (words[max(at - 1, 0) : at + 1], words[at : at + 2])
    word = words[at][0]
    if word == "I" and at and is_shaped(words[at - 1][0]):
        return False
    is_paired = any(is_grammar(" ".join(w[0] for w in pair)) for pair in pairs)
    return is_grammar(word) or (is_paired and not is_shaped(word))


def _is_wholly_shaped(name: str) -> bool:
    return is_shaped(name) and not re.search(" [a-z]", name)


def _could_be_a_name(text: str, span: slice) -> bool:
    name = text[span]
    if len(name) < 3 or not name[0].isalpha() or re.search(r"[^\w\s\-\u2010-\u2013]", name):
        return False
    if re.search(_A_PHASE, text[: span.stop], re.IGNORECASE):
        return False
    # In "step 2", the word alone would be another trial.
    if re.match(r" \d{1,3}\b(?! ?(?:mg|%|week|month|year))", text[span.stop :]):
        return False
    return not _is_clinical(name) and (not is_grammar(name) or _leaves_a_question(text, span))


def _leaves_a_question(text: str, span: slice) -> bool:
    """ "Who ran FLOW?" names a trial, and "and the LTFU?" does not."""
    rest = text_without(text, span)
    return not tokens(rest) or bool(read(rest).meanings)


def _is_clinical(name: str) -> bool:
    """An outcome or event such as PFS, though not CAT-HF."""
    return has_phrase(with_synonyms(name)[len(name) :], name)


def _may_follow(text: str, span: slice) -> bool:
    """Once one trial is known, another must be listed with it."""
    if MARK in text[span] or text[span] != text[span].strip():
        return False
    if MARK not in text:
        return True
    before = re.search(rf"{MARK}({_BETWEEN_NAMES})$", text[: span.start], re.IGNORECASE)
    after = re.match(rf"({_BETWEEN_NAMES}){MARK}", text[span.stop :], re.IGNORECASE)
    return any(re.search(_JOINS_NAMES, gap[1], re.I) for gap in (before, after) if gap)


def _confirmed(name: str, naming: names.Naming) -> Named | None:
    trials = [trial for trial in (naming.chosen, *naming.others) if trial]
    exact = [trial for trial in trials if names.fit(name, trial) == 2]
    is_compound = bool(re.search(r"[- \d]", name))
    is_coined = bool(re.search(r"[-\d]", name))
    if not exact and is_coined and len(trials) == 1 and names.fit(name, trials[0]):
        exact = trials
    if not exact:
        return None
    # A trial's acronym counts even if another trial tests a device of that name.
    is_acronym = any(_squashed(trial.acronym) == _squashed(name) for trial in exact)
    witnesses = exact if is_acronym else trials
    if any(_is_a_subject(name, trial) for trial in witnesses):
        return None
    if not is_acronym and len(trials) > MOST_NAMESAKES * (3 if is_compound else 1):
        return None
    if not is_acronym and _is_ordinary(name, exact[0]):
        return None
    return Named(name, exact[0], exact[1:])


def _is_ordinary(name: str, trial: Trial) -> bool:
    """Whether it runs on into a plain word, as in the title "SGLT2 Inhibitors, Ketones…"."""
    first = re.escape(name.split()[0])
    plain = r"(?!Trial|Study|Clinical)[A-Z]?[a-z]{4,}\b(?!\))"
    return bool(re.search(rf"(?i:{first}) {plain}", f"{trial.title}. {trial.official_title}"))


def _is_a_subject(name: str, trial: Trial) -> bool:
    """Whether it is what the trial studies: a drug, a disease, or the initials of one."""
    if _squashed(trial.acronym) == _squashed(name):
        # A programme's intervention is often called after the trial.
        is_drug = any(
            item.kind == "DRUG" and tokens(item.name)[:1] == tokens(name)
            for item in trial.interventions
        )
        return is_drug or any(has_phrase(t, name) for t in (*trial.conditions, *trial.mesh_terms))
    subjects = [*trial.conditions, *trial.mesh_terms, *trial.intervention_names]
    spelt_out = re.search(rf"([^()]*)\({re.escape(name)}\)", trial.title, re.IGNORECASE)
    ending = tokens(spelt_out[1])[-len(name) :] if spelt_out else []
    initials = ["".join(word[0] for word in words) for words in (ending, *map(tokens, subjects))]
    return _squashed(name) in initials or any(has_phrase(text, name) for text in subjects)


def _squashed(name: str) -> str:
    return "".join(tokens(name))
