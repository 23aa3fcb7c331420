"""Which records a question is about: by id, by name, or by pointing at an earlier answer."""

import re
from dataclasses import dataclass, field

from clinagent.direct.records import grammar, naming
from clinagent.direct.records.naming import MARK, Named
from clinagent.direct.records.reading import Ask, read
from clinagent.direct.wording import UnclearError, cannot_read
from clinagent.records import ids
from clinagent.records.numbers import in_digits
from clinagent.records.text import count_of
from clinagent.sources import SourceError
from clinagent.tools import Research
from clinagent.tools.lookup import MOST_READ
from clinagent.tools.notes import Notes

_LINK = re.compile(rf"{ids.LINK.pattern}|<?(?:https?://|www\.)[^\s>]*>?", re.IGNORECASE)
_ENDS_OF_A_LIST = {"first": 1, "top": 1, "former": 1, "last": 0, "latter": 0}
_THEM = r"\b(?:their|both|they|the two|each of|(?:compare|of) (?:them|these|those))\b"
_AS_A_FILTER = r"\bph(?:ase)? ?[\dI]|^\W*(?:recruiting|completed|terminated|ongoing)\b"
_WHICH_OF_TWO = r"^\W*which (?:one |trial )?(?:had|has|was|is) (?:more|fewer|less|bigger|larger)\b"
_ORDINAL = "|".join([*_ENDS_OF_A_LIST, r"\d\d?(?:st|nd|rd|th)"])
_NOUN = r"(?:one|trial|study|paper|article|hit)"
_PLACE_IN_LIST = re.compile(
    rf"\b(?P<end>first|top|last) (?P<amount>[2-5])\b"
    rf"(?: {_NOUN}s| studies|(?=\W*$| (?:on|by|of th|side|for|in)))"
    rf"|\b(?P<ordinal>{_ORDINAL})(?: {_NOUN}s?\b|(?='s|\s*(?:$|[?.,]|(?:and|vs|versus|with|or)\b)))"
    r"|(?:#|\b(?:number|no\.) ?)(?P<number>\d\d?)\b",
    re.IGNORECASE,
)
_ARTICLE = re.compile(r"(?:^|\b(?:the|and) )$", re.IGNORECASE)
_BARE_PMID = re.compile(r"\b(?:pubmed|paper|article) #?(\d{7,8})\b", re.IGNORECASE)


@dataclass(frozen=True)
class Subjects:
    ids: list[str]
    ask: Ask
    named: list[Named] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    is_guess: bool = False
    """Nothing points at the last answer's trial: the question only names no other."""


def find(question: str, research: Research) -> Subjects | None:
    notes = research.known
    text, placed = _mark_ids(question)
    malformed = ids.find_malformed_nct_ids(question)
    if malformed and not placed:
        raise UnclearError(f"{malformed[0]} is not an NCT ID, which has eight digits after NCT.")
    if not placed:
        text, placed = _mark_places(text, notes)
    is_search = bool(re.search(grammar.SEARCH, text, re.IGNORECASE))
    found = _names(text, research, is_search)
    placed |= {at: [named.trial.id] for at, named in found.found.items()}
    ask = read(found.text)
    if not placed:
        is_new = is_search and (ask.says(grammar.SEVERAL) or not ask.says(r"^\W*(?:is|was) it\b"))
        return None if is_new else _from_thread(ask, found.unknown, notes)
    wanted = [record_id for at in sorted(placed) for record_id in placed[at]]
    if ask.has("compare") and len(wanted) == 1 and ask.says(r"\b(?:it|that|this)\b(?! trial)"):
        wanted = [*notes.shown[:1], *wanted] if len(notes.shown) == 1 else wanted
    if notes.topic and ask.says(grammar.AGAIN) and not (ask.meanings or ask.phrases):
        ask = read(notes.topic)
    unknown = [*malformed, *(found.unknown if ask.has("compare") and not wanted[1:] else [])]
    return Subjects(list(dict.fromkeys(wanted)), ask, list(found.found.values()), unknown)


def _mark_ids(question: str) -> tuple[str, dict[int, list[str]]]:
    """The text with a mark for each id or link, and the ids by position."""
    text = _BARE_PMID.sub(r"PMID \1", question.replace(MARK, " ").replace("\u2019", "'"))
    text = _LINK.sub(lambda link: " ".join(ids.find_ids(link[0])) or link[0], text)
    found = ids.find_ids(text)
    text = ids.without_ids(text, f"{MARK} ")
    marks = [mark.start() for mark in re.finditer(MARK, text)]
    if len(marks) == len(found):
        return text, {at: [record_id] for at, record_id in zip(marks, found, strict=True)}
    return text, {marks[0]: found} if found else {}


def _mark_places(text: str, notes: Notes) -> tuple[str, dict[int, list[str]]]:
    """The same for "the second one" and "the first two"."""
    listed, placed = notes.listed or notes.shown, {}
    written, text = text, in_digits(text, 1)
    for match in _PLACE_IN_LIST.finditer(text) if listed else ():
        if match["amount"]:
            amount = int(match["amount"])
            chosen = listed[-amount:] if match["end"].lower() == "last" else listed[:amount]
        elif match["number"] or " " in match[0] or _ARTICLE.search(text[: match.start()]):
            said = (match["number"] or match["ordinal"]).lower()
            place = _ENDS_OF_A_LIST[said] if said.isalpha() else int(said.rstrip("stndrh"))
            if place > len(listed):
                raise UnclearError(f"The last list had only {count_of(len(listed), 'record')}.")
            chosen = [listed[place - 1]]
        else:
            continue
        placed[match.start()] = chosen
        text = naming.text_without(text, slice(*match.span()))
    return text if placed else written, placed


def _names(text: str, research: Research, is_search: bool) -> naming.Names:
    ask = read(text)
    may_name = ask.has("compare") or ask.says(r"\band\b")
    is_of_several = ask.says(grammar.SEVERAL) and MARK not in text
    if is_of_several and not may_name:
        return naming.Names(text)
    is_pointing = bool(research.known.shown) and ask.says(grammar.IT) and not ask.has("compare")
    # "Papers on frailty" is a search, even if a trial is called FRAILTY.
    is_loose = ask.has("papers") and ask.says(r"\b(?:on|about)\b") and len(ask.words) > 2
    is_plain = not ask.meanings and len(ask.phrases) > 1 and not ask.says(r"\b(?:in|and)\b")
    only_shaped = is_search or is_pointing or is_loose or is_plain
    try:
        found = naming.find(text, research.sources.registry, only_shaped)
    except SourceError:
        # The records in hand may still be in the cache, and PubMed may still be up.
        if MARK in text or is_pointing or is_search or ask.has("papers"):
            return naming.Names(text)
        raise
    is_one_of_many = is_of_several and len(found.found) < 2
    return naming.Names(text) if is_one_of_many else found


def no_such_trial(name: str) -> UnclearError:
    return UnclearError(
        f"I found no trial named {name}. If you have its NCT ID, ask with that; "
        f"or try “papers on {name}”."
    )


def _from_thread(ask: Ask, unknown: list[str], notes: Notes) -> Subjects | None:
    shown, is_pointing = notes.shown, ask.says(grammar.IT)
    unknown = [name for name in unknown if _is_asked_about(name, ask)]
    if len(shown) == 1:
        if ask.says(_WHICH_OF_TWO):
            raise UnclearError("Which trials? Name both, with “vs” between them.")
        if notes.topic and ask.meanings == ("by arm",) and ask.says(grammar.AGAIN):
            ask = ask if ask.phrases else read(notes.topic)
        # "Is that significant?", after side effects, is not about the outcomes.
        if ask.has("effect") and not ask.topics and read(notes.topic).has("harms", "serious"):
            raise UnclearError(cannot_read([]))
        is_asking = ask.meanings or (ask.phrases and ask.says(grammar.ASKS_ON))
        is_wider = ask.has("papers") and ask.phrases
        if is_pointing or (is_asking and not is_wider):
            return Subjects(
                shown, ask, unknown=[] if is_pointing else unknown, is_guess=not is_pointing
            )
    if unknown:
        raise no_such_trial(max(unknown, key=len))
    if 1 < len(shown) <= MOST_READ and (ask.topics or ask.has("compare")):
        was_read = notes.last_call and "nct_ids" in notes.last_call.arguments
        is_of_all = ask.says(_THEM) and not ask.says(r"\b(?:which|how many|any) of\b")
        if is_of_all or (was_read and not is_pointing):
            return Subjects(shown, ask, is_guess=not is_of_all)
    if is_pointing and ask.topics and not ask.phrases:
        how = "Say which, such as “the second one”." if shown else "Give its NCT ID or its name."
        raise UnclearError(f"Which trial do you mean? {how}")
    return None


def _is_asked_about(name: str, ask: Ask) -> bool:
    """As a trial would be, and not as a drug or a disease to search for."""
    if ask.says(rf"{re.escape(name)} (?:trial|study)\b"):
        return True
    return bool(ask.topics) and not ask.has("papers") and not ask.says(_AS_A_FILTER)
