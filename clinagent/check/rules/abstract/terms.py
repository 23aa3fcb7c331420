"""A paper's own vocabulary: its abbreviations, and the words that name its groups."""

import re
from functools import lru_cache
from itertools import permutations

from clinagent.check.rules.abstract import tables
from clinagent.records.synonyms import with_synonyms
from clinagent.records.words import stem, tokens

_NON = r"\b(?:[Nn]on[ \-]?(?=\w{3})|[Ww]ithout (?:an?y? |the )?+(?!(?:and|or|in|vs|ha[ds]|were)\b))"
_NEGATED = re.compile(_NON + r"(.+)")
WORD = re.compile(rf"(?:{_NON})?" r"[^\W\d_][^\W_]*(?:-\d\d?\b(?![.,]\d))?")
FILLER = frozenset(tables.FILLER.split())
_ENDING = re.compile(r"(?<=[a-z]{4})(?:ations?|ated?|ating|ions?|ment|ness|ing|ed|ly|al|ic|e|y)$")
_DIRECTION = re.compile(
    "|".join([tables.MORE, tables.LESS, tables.RISE, tables.FALL, tables.BETTER, tables.WORSE])
)
_DEFINED = re.compile(r"[(\[]([A-Za-z][\w\-/]{1,11})(?=[)\];,])")
_SPELLED_OUT = re.compile(r"\b([A-Z]{2,5}) \(((?:[^()]|\([^()]*\))+)\)")
_HAVING = re.compile(r"\bwith (?:(?:and|or|vs\.?|versus) without )?(?:an? )?([\w\-]+)")
_CAPITALS = re.compile(r"\b[A-Z]{2,5}\b")
_LETTER = re.compile(r"\b(?:[A-D1-4]|I{1,3}|IV)\b")
_LETTERED = re.compile(
    rf"\b(?:[Gg]roups?|[Aa]rms?|[Ss]tages?) ((?:{_LETTER.pattern}(?:,? and |, )?)+)"
)
_OUTCOMES = {
    name: re.compile(rf"\b(?:{words})\b", re.IGNORECASE)
    for family in tables.FAMILIES
    for name, words in family.items()
}
_NAME = r"((?:[\w\-/]+ ){0,2}[\w\-/]+)"
_BEFORE_GROUP = re.compile(rf"{_NAME}\)?[ \-](?:groups?|arms?|treated)\b")
_AFTER_GROUP = re.compile(
    r"\b(?:(?:assigned|randomi[sz]ed|allocated)(?: \([^)]*\))? to(?: receive)?|receiv(?:e|ed|ing)"
    r"|treated with|compared (?:with|to)|than (?:with|in|on|for)|versus|vs?\.?)"
    rf"(?: either| an?| the)? (?={_NAME}(?:[^.;]{{0,60}}? or (?:an? |to )?{_NAME})?)"
)


def _root(word: str) -> str:
    return _ENDING.sub("", stem(word))


_SAME = {
    _root(word): _root(row.split()[0])
    for row in tables.SAME.strip().splitlines()
    for word in row.split()
}


@lru_cache(maxsize=50_000)
def term(word: str) -> str:
    """The one spelling that stands for a word, or "" if the word says nothing.

    "Nondiabetic", "non-diabetic" and "without diabetes" are all the term for diabetes behind a "!".
    """
    if (negated := _NEGATED.fullmatch(word)) and (opposite := term(negated[1])):
        return f"!{opposite}"
    word = "".join(tokens(word.removeprefix("without ")))
    root = _root(word)
    if root in _SAME:
        return _SAME[root]
    return "" if word in FILLER or _DIRECTION.fullmatch(word) or word == "s" else root


def terms(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(term, WORD.findall(text))))


VAGUE = terms(tables.VAGUE) | {term("study")}
OPPOSITES = [(term(a), term(b)) for pair in tables.EXCLUSIVE for a, b in permutations(pair)]
OPPOSITES += [(f"={a}", f"={b}") for family in tables.FAMILIES for a, b in permutations(family, 2)]


class Vocabulary:
    def __init__(self, text: str) -> None:
        self._long_forms = _abbreviations(text)
        if re.search(r"\bcases\b[^.]{0,40}\bcontrols\b", text):
            self._long_forms["case"] = frozenset({"#cases"})
        self.known = terms(text)
        self._undefined = set(_CAPITALS.findall(text)) - self._long_forms.keys()
        self.divides = frozenset[str]()
        """What the paper speaks of people as having, or not having."""
        having = self.terms(" ".join(_HAVING.findall(text)))
        for word in WORD.findall(text):
            if negated := _NEGATED.fullmatch(word):
                lacking = self.terms(negated[1]) - VAGUE
                self.divides |= lacking if word[0] in "Nn" else lacking & having
        self.groups = (self._group_names(text) | terms(tables.GROUPS)) - VAGUE

    def locate(self, text: str) -> list[tuple[int, str]]:
        """Each term and where it stands, with abbreviations and synonyms in the paper's words."""
        words = list(WORD.finditer(text))
        found = [
            (match.start(), f"={name}")
            for name, pattern in _OUTCOMES.items()
            for match in pattern.finditer(text)
        ]
        for match in _LETTERED.finditer(text):
            letters = _LETTER.finditer(text, *match.span(1))
            found += [(letter.start(), f"#group {letter[0]}") for letter in letters]
        for index, word in enumerate(words):
            meant = self._expand(word[0]) | self._abbreviated(words[index : index + 5])
            if not meant <= self.known:
                phrase = text[words[max(0, index - 2)].start() : words[: index + 3][-1].end()]
                others = self.terms(with_synonyms(phrase)[len(phrase) :])
                if meant <= others:
                    meant = others & self.known or meant
            found += [(word.start(), one) for one in meant]
        return found

    def terms(self, text: str) -> frozenset[str]:
        return frozenset().union(*map(self._expand, WORD.findall(text)))

    def _abbreviated(self, words: list[re.Match[str]]) -> set[str]:
        """ "Vagus nerve stimulation", where the paper says "VNS" and never spells it out."""
        initials = "".join(w[0][0].upper() if w[0] not in FILLER else " " for w in words)
        return {term(short) for short in self._undefined if initials.startswith(short)} - {""}

    def _expand(self, word: str) -> frozenset[str]:
        if (negated := _NEGATED.fullmatch(word)) and (opposites := self._expand(negated[1])):
            # "Without progression" is what a paper calls "progression-free".
            is_split = word[0] in "Nn" or not opposites.isdisjoint(self.divides)
            return frozenset(f"!{one}" for one in opposites) if is_split else opposites
        name, _, number = word.rpartition("-")
        if number.isdecimal():
            return self._expand(name) | {term(word)}
        return self._long_forms.get(word.removesuffix("s")) or frozenset({term(word)} - {""})

    def _group_names(self, text: str) -> frozenset[str]:
        names = [name.split()[::-1] for name in _BEFORE_GROUP.findall(text)]
        names += [name.split() for pair in _AFTER_GROUP.findall(text) for name in pair]
        found: set[str] = set()
        for name in names:
            for word in name:
                if word.lower() in FILLER or not WORD.search(word):
                    break
                found |= self.terms(word)
        return frozenset(found)


def _abbreviations(text: str) -> dict[str, frozenset[str]]:
    """What "calcium oxalate (CaOx)" defines: the shortest phrase that holds the letters in turn."""
    long_forms: dict[str, frozenset[str]] = {}
    for match in _DEFINED.finditer(text):
        short = match[1].removesuffix("s")
        letters = re.findall(r"[a-z]", short.lower())
        if short.islower() or len(letters) < 2 or short.lower() in FILLER:
            continue
        before = text[max(0, match.start() - 120) : match.start()].lower()
        starts = [word.start() for word in WORD.finditer(before)][-len(letters) - 3 :]
        for start in reversed(starts):
            rest = iter(before[start:])
            if before[start] == letters[0] and all(letter in rest for letter in letters):
                parts = WORD.findall(short)
                long_forms |= {part: terms(before[start:]) for part in parts if len(part) > 1}
                break
    # A regimen is often defined the other way round: "DC (docetaxel plus cisplatin)".
    for short, long in _SPELLED_OUT.findall(text):
        names = [word for word in re.findall(r"[a-z]{5,}", long) if word[0].upper() in short]
        if "".join(name[0] for name in names).upper() == short:
            long_forms.setdefault(short, terms(" ".join(names)))
    return long_forms
