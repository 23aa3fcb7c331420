"""People's names in a message about a patient.

A word starts a name by its spelling or by what stands beside it. The name then takes in its
neighbours, and its words go wherever else they occur.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from clinagent.privacy import lexicon, patients, words
from clinagent.privacy.lexicon import Sense
from clinagent.privacy.rule import NAME, PERSON, PLACEHOLDER, Span, any_of
from clinagent.privacy.spelling import Look, is_eponym, spelling
from clinagent.records.units import MONTH

MOST_WORDS = 5

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff])"
_TOKEN = rf"{PLACEHOLDER}|(?P<it>{_LETTER}(?:{_LETTER}|'(?![sS]\b)(?=\w)|-(?=[^\W\d_]))*)"
_MARKS = r"""[ *_`"'(:=,-]{0,5}"""
_CAPITALISED = r"(?:[A-ZÀ-Þ][\w'.&-]{0,30}(?: and| of| &)? )"

_TITLED = (
    rf"{patients.TITLE} ?|\b(?:Dr|DR|dr|Prof|Doctor|Nurse)\b\.? ?"
    rf"|(?:{patients.NAME_LABEL}|\b(?i:named))(?: is| are)?{_MARKS}"
)
_INTRODUCED = (
    rf"(?:{patients.WHO}\.?|{patients.KIN}|\b{any_of(words.BEFORE_NAME)}\b|\b(?:M[RS]|ms)\b\.?)"
    rf"(?: is)?{_MARKS}|\b(?i:bed|room) \d{{1,4}}{_MARKS}"
)
_DESCRIBED = (
    rf"[ ,;(|*_\n/-]{{1,4}}(?:(?!\[name){PERSON}|(?:is )?(?:an? )?{patients.AGE})"
    r"|(?:, | \()\d\d?(?:[,)]| with| w/)"
    rf"|(?:'s)? \(?{any_of(words.AFTER_NAME)}\b"
)
_TERM = rf"(?:'s?)? {any_of(words.AFTER_EPONYM)}\b| \d(?:\.\d)?(?![\w/.-])(?! ?[ymMF])"
_NO_PATIENT = (
    rf"\b{any_of(words.BEFORE_AUTHOR)}:? (?:(?:Dr|Prof)\.? )?{_CAPITALISED}{{0,2}}[\w'-]{{1,30}}"
    rf"|\b[\w'-]{{1,30}} et al\b|\b{_CAPITALISED}{{1,3}}(?=[A-Z]){any_of(words.INSTITUTIONS)}\b"
    rf"|\b{_CAPITALISED}{{1,3}}(?i:syndrome|criteria|scale|index|classification|association)\b"
    rf"|(?i:\b(?:since|in|last|until|early|late) {MONTH}\b)"
    rf"|\b(?:St\.?|Saint|University of|Mount|Mt\.?) [A-Z]\w{{1,30}}|\b{any_of(words.PHRASES)}\b"
)
_BEFORE_PLACE = r"(?i:\b(?:near|in|around|outside|from|to|at|of|or)|\[address removed\],?) "
_LONGEST_PLACE = 3
_COMMA = r", ?|\^"
_BEFORE_A_TOPIC = ("", "for", "about")
_SEXES = {"male", "female", "man", "woman", "adult"}


class Mark(Enum):
    TITLED = auto()
    INTRODUCED = auto()
    DESCRIBED = auto()
    TERM = auto()
    """As in "Wilson disease" or "the LAURA trial"."""
    PUBLIC = auto()
    """An author, a sponsor, a hospital, a town or a month."""


@dataclass
class Word:
    text: str
    start: int
    end: int
    gap: str
    """What stands between the word before and this."""
    look: Look
    sense: Sense
    marks: set[Mark]

    @property
    def is_capitalised(self) -> bool:
        return self.text[0].isupper() and not self.text.isupper()

    @property
    def is_marked(self) -> bool:
        return bool(self.marks & {Mark.TITLED, Mark.INTRODUCED, Mark.DESCRIBED})

    @property
    def is_given(self) -> bool:
        return (Sense.GIVEN | Sense.COMMON) in self.sense and not is_eponym(self.text)

    @property
    def may_be_a_name(self) -> bool:
        return self.look > Look.WORD or Sense.NAME in self.sense

    @property
    def is_initial(self) -> bool:
        return len(self.text) == 1 and self.text.isascii() and self.text.isalpha()


def spans(text: str, known: list[Span]) -> Iterator[Span]:
    """`known` are names that were found by other means."""
    read = _read(text)
    is_latin = 2 * sum(word.text.isascii() for word in read) >= len(read)
    is_foreign = not is_latin or len({word.text for word in read} & words.FOREIGN) > 1
    found: set[int] = set()
    for index in range(len(read)):
        if index not in found and _starts_a_name(read, index, is_foreign):
            found.update(_whole_name(read, index))
    said = [*(read[index].text for index in found), *(text[start:end] for start, end, _ in known)]
    parts = {part for name in said for part in lexicon.key(name).split() if part[1:]}
    found |= {index for index, word in enumerate(read) if _is_said_again(word, parts)}
    start = None
    for index in sorted(found):
        start = read[index].start if start is None else start
        if index + 1 not in found or not re.fullmatch(r"[.,^]? {0,2}", read[index + 1].gap):
            yield Span(start, read[index].end, NAME)
            start = None
    initials = r"(?P<it>(?:[A-Z]\.){1,2}[A-Z]\b\.?)"
    for pattern in (
        rf"(?:{_TITLED}|{_INTRODUCED}){initials}",
        rf"\b{initials}(?:{_DESCRIBED})",
        rf"(?i:initials)(?: are)?{_MARKS}(?P<it>[A-Z]{{2,3}})\b",
    ):
        yield from (Span(*match.span("it"), NAME) for match in re.finditer(pattern, text))


def doubtful(text: str) -> Iterator[str]:
    """The words that could be names, though too little says so to remove them."""
    for word in _read(text):
        # "Eligible for ADAURA?"
        is_acronym = word.text.isupper() and not text.isupper() and Sense.COMMON not in word.sense
        if word.look >= Look.UNKNOWN and not (is_acronym or word.marks & {Mark.TERM, Mark.PUBLIC}):
            yield word.text


def _read(text: str) -> list[Word]:
    titled, introduced = (
        {match.end() for match in re.finditer(pattern, text)} for pattern in (_TITLED, _INTRODUCED)
    )
    public = {at for match in re.finditer(_NO_PATIENT, text) for at in range(*match.span())}
    described, term, spelt = re.compile(_DESCRIBED), re.compile(_TERM), cache(spelling)
    read: list[Word] = []
    for match in re.finditer(_TOKEN, text):
        if match["it"]:
            start, end = match.span()
            holds = {
                Mark.TITLED: start in titled,
                Mark.INTRODUCED: start in introduced,
                Mark.DESCRIBED: described.match(text, end),
                Mark.TERM: term.match(text, end),
                Mark.PUBLIC: start in public,
            }
            gap = text[read[-1].end : start] if read else "\n"
            marks = {mark for mark in holds if holds[mark]}
            if read and _leads_to_a_surname(read[-1], gap):
                marks |= read[-1].marks & {Mark.TITLED, Mark.INTRODUCED}
            read.append(Word(match[0], start, end, gap, *spelt(match[0]), marks))
    _mark_places(read, {match.end() for match in re.finditer(_BEFORE_PLACE, text)})
    return read


def _leads_to_a_surname(word: Word, gap: str) -> bool:
    """As in "pt J. Smith" and "Ms van der Berg"."""
    if word.is_initial:
        return gap in (".", ". ") or (gap == " " and Mark.TITLED in word.marks)
    return gap == " " and word.text.lower() in words.PARTICLES


def _mark_places(read: list[Word], starts: set[int]) -> None:
    for index, word in enumerate(read):
        for length in range(_LONGEST_PLACE, 0, -1) if word.look or word.is_capitalised else ():
            place, after = read[index : index + length], read[index + length : index + length + 1]
            if any(each.gap not in (" ", ". ") for each in place[1:]):
                continue
            sense = lexicon.senses(lexicon.key(" ".join(each.text for each in place)))
            is_cued = word.start in starts and bool(sense & (Sense.PLACE | Sense.TOWN))
            if is_cued and read[index - 1].text.lower() in ("from", "to", "of", "or"):
                is_cued = Sense.PLACE in sense or (Sense.GIVEN | Sense.COMMON) not in sense
            has_surname = any(each.gap == " " and each.look >= Look.UNKNOWN for each in after)
            if (is_cued or (place[1:] and Sense.PLACE in sense)) and not has_surname:
                for each in place:
                    each.marks.add(Mark.PUBLIC)
                starts.update(each.start for each in after if each.look == Look.EITHER)
                break


def _starts_a_name(read: list[Word], index: int, is_foreign: bool) -> bool:
    word, after = read[index], read[index + 1] if index + 1 < len(read) else None
    before = read[index - 1].text.lower() if index else ""
    if Mark.PUBLIC in word.marks:
        return False
    if word.text in words.SHORT_NAMES:
        return Mark.TITLED in word.marks or (before in words.KIN and word.gap == " ")
    if Mark.TITLED in word.marks:
        return word.look >= (Look.WORD if word.is_capitalised else Look.EITHER)
    if not word.look or Mark.TERM in word.marks:
        return False
    if after and _is_a_pair(word, after, is_foreign):
        return True
    if word.look == Look.EITHER:
        return _is_used_as_a_name(word, before, after)
    if word.look == Look.WORD:
        return False
    if word.is_marked or word.is_given:
        return not is_foreign or not word.text.islower()
    # Among findings, a word alone is more often an eponym or a brand. It is not searched for.
    is_a_finding = before in words.BEFORE_ILLNESS or (word.gap != " " and "\n" not in word.gap)
    if word.look == Look.NAME:
        is_likely = not is_a_finding and (word.is_capitalised or Sense.COMMON in word.sense)
    else:
        is_likely = word.is_capitalised and before in _BEFORE_A_TOPIC
    return not is_foreign and (is_likely or not re.search("[A-Za-z]", word.text))


def _is_used_as_a_name(word: Word, before: str, after: Word | None) -> bool:
    """Of a word that is also English, an eponym or a town."""
    if is_eponym(word.text) or Sense.PLACE in word.sense:
        is_illness = before in words.BEFORE_ILLNESS or (after and after.gap == "'")
        return word.is_capitalised and word.is_marked and not is_illness
    if not word.is_capitalised:
        is_topic = before in _BEFORE_A_TOPIC or Mark.INTRODUCED in word.marks
        return is_topic and Mark.DESCRIBED in word.marks and len(word.text) > 3
    if word.is_marked:
        return True
    # As in "White female" and "Crystal arthritis".
    is_adjective = after and after.gap == " " and after.text.lower() not in words.FUNCTION - _SEXES
    is_likely = Sense.GIVEN in word.sense or before in _BEFORE_A_TOPIC
    return word.gap == " " and is_likely and not is_adjective


def _is_a_pair(first: Word, second: Word, is_foreign: bool) -> bool:
    """Whether two words are a name, though neither need be by itself."""
    if not second.look or Mark.PUBLIC in second.marks or not _is_cased_alike(first, second):
        return False
    if is_eponym(second.text) and Mark.TERM in second.marks:
        return False
    is_marked = Mark.INTRODUCED in first.marks or Mark.DESCRIBED in second.marks
    if re.fullmatch(_COMMA, second.gap):
        is_banner = not first.text.islower() and (is_marked or "\n" in first.gap)
        is_given = Sense.GIVEN in second.sense and not is_eponym(second.text)
        return is_banner and is_given and first.may_be_a_name
    if second.gap != " " or not (first.may_be_a_name and second.may_be_a_name):
        return bool(second.gap == " " and first.is_capitalised and first.is_given and is_marked)
    lowest, highest = sorted([first.look, second.look])
    if first.is_capitalised:
        is_likely = is_marked or first.is_given or (highest >= Look.UNKNOWN and not is_foreign)
        return is_likely and highest > Look.WORD
    if lowest >= Look.UNKNOWN or (first.is_given and second.look >= Look.UNKNOWN):
        return not is_foreign
    return first.is_given and is_marked and (first.text.isupper() or second.look > Look.WORD)


def _is_cased_alike(one: Word, other: Word) -> bool:
    return (one.text.isupper(), one.text.islower()) == (other.text.isupper(), other.text.islower())


def _whole_name(read: list[Word], index: int) -> range:
    first = last = index
    for step in (1, -1):
        at = index + step
        while 0 <= at < len(read) and abs(at - index) < MOST_WORDS:
            word, name = read[at], read[first : last + 1]
            gap, inner = read[at if step > 0 else at + 1].gap, read[at - step]
            is_after_initial = read[at - 1 if step > 0 else at].is_initial
            if not re.fullmatch(r"\.? ?" if is_after_initial else f"{_COMMA}| {{1,2}}", gap):
                break
            if _continues(word, name, is_after=step > 0, has_comma="," in gap):
                first, last = min(first, at), max(last, at)
            elif word.text.lower() in words.PARTICLES and "," not in gap:
                first = at if step < 0 and inner.look and word.text not in words.FUNCTION else first
            elif word.is_initial and "," not in gap and _is_an_initial(read, at, inner):
                first, last = min(first, at), max(last, at)
            else:
                break
            at += step
    return range(first, last + 1)


def _is_an_initial(read: list[Word], index: int, beside: Word) -> bool:
    letter, following = read[index], "".join(word.gap for word in read[index + 1 : index + 2])
    if letter.gap.endswith(("'", "/")) or following.startswith("/"):
        return False
    if letter.text.islower():
        return following.startswith(".") or (beside.text.islower() and letter.text not in "aiw")
    return letter.text not in "AI" or following.startswith(".") or beside.text.isupper()


def _continues(word: Word, name: list[Word], *, is_after: bool, has_comma: bool) -> bool:
    spelt = [each for each in name if not each.is_initial]
    is_half, is_alike = len(spelt) < 2, any(_is_cased_alike(word, each) for each in spelt)
    if word.text in words.SHORT_NAMES and not has_comma:
        return is_after or Mark.DESCRIBED in name[0].marks
    if not word.look or Mark.PUBLIC in word.marks:
        return False
    if is_eponym(word.text) and (not is_half or Mark.TERM in word.marks):
        return False
    if has_comma:
        if word.look == Look.WORD or Sense.PLACE in word.sense or Mark.TERM in word.marks:
            return False
        if not is_after:
            is_surname = word.look >= Look.UNKNOWN or word.text.isupper()
            is_first = Mark.INTRODUCED in word.marks or "\n" in word.gap
            return is_first or (is_half and is_alike and is_surname)
        is_given = Sense.GIVEN in word.sense or (word.look >= Look.UNKNOWN and word.is_marked)
        return is_half and is_given and (is_alike or word.is_capitalised)
    if word.look >= Look.UNKNOWN:
        return is_alike or is_half or word.is_capitalised
    if word.look == Look.EITHER:
        is_in_capitals = word.text.isupper() and len(word.text) > 3
        is_like = is_alike and (is_half or word.is_marked)
        return word.is_capitalised or is_like or (is_half and is_in_capitals)
    if not (is_alike and is_half):
        return False
    if word.is_capitalised:
        return word.may_be_a_name or word.is_marked or (is_after and Mark.TERM not in word.marks)
    return word.may_be_a_name and (word.is_marked or word.text.isupper())


def _is_said_again(word: Word, parts: set[str]) -> bool:
    """ "Mr Parkinson" may have Parkinson's disease, and "Mrs White" a white cell count."""
    if not word.look or Mark.PUBLIC in word.marks:
        return False
    is_a_word = Sense.WORD in word.sense and word.text.islower()
    is_a_term = Mark.TERM in word.marks and word.look < Look.UNKNOWN
    if (is_a_word or is_a_term) and Mark.DESCRIBED not in word.marks:
        return False
    return not parts.isdisjoint(lexicon.key(word.text).split())
