"""What a question asks of a record, once the record's id or name is taken out of it."""

import re
from dataclasses import dataclass, replace

from clinagent.direct.records import grammar
from clinagent.direct.sentence import late_openers, respelt
from clinagent.records.words import stem, tokens

# Shorter words are too often one letter away from another word.
SHORTEST_TYPO = 5


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, tokens(phrase)))


def listed(row: str) -> list[str]:
    return [name.strip() for name in row.split(",") if name.strip()]


_MEANINGS = {
    **{_key(word): "filler" for word in grammar.FILLER},
    **{
        _key(phrase): meaning
        for meaning, phrases in {**grammar.TOPICS, **grammar.CUES, "term": grammar.TERMS}.items()
        for phrase in listed(phrases)
    },
}
_LONGEST = max(map(len, _MEANINGS))
_TELLING = frozenset(
    word
    for word in tokens(" ".join([*grammar.TOPICS.values(), *grammar.CUES.values()]))
    if len(word) >= SHORTEST_TYPO
)


@dataclass(frozen=True)
class Ask:
    text: str
    meanings: tuple[str, ...]
    """Topics and cues, in the order asked."""
    phrases: tuple[str, ...]
    """Runs of words that the grammar does not have: an event, an outcome, a place, or chatter."""

    @property
    def topics(self) -> list[str]:
        return [meaning for meaning in self.meanings if meaning in grammar.TOPICS]

    @property
    def implied(self) -> list[str]:
        """The topic that a cue asks for when nothing else is asked."""
        return [topic for cue, topic in grammar.ALONE.items() if self.has(cue)][:1]

    @property
    def words(self) -> list[str]:
        return tokens(" ".join(self.phrases))

    @property
    def is_open(self) -> bool:
        """It asks nothing in particular, so that a summary answers it."""
        is_plain = set(self.meanings) <= {"overview", "compare", "more"}
        return is_plain and not self.says(grammar.YES_OR_NO)

    def has(self, *any_of: str) -> bool:
        return any(meaning in self.meanings for meaning in any_of)

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.IGNORECASE))

    def with_only(self, meaning: str) -> "Ask":
        return replace(self, meanings=(meaning,))

    def about(self, *phrases: str) -> "Ask":
        return replace(self, phrases=phrases)


def read(text: str) -> Ask:
    meanings: list[str] = []
    phrases: list[str] = []
    plain = text
    for pattern, wording in grammar.REWORDED.items():
        plain = re.sub(pattern, wording, plain, flags=re.IGNORECASE)
    for clause in re.split(r"[,;:?!()]|\.(?!\d)", plain):
        run: list[str] = []
        for meaning, written in [*_scan(tokens(clause)), ("filler", "")]:
            if meaning == "term":
                run.append(written)
                continue
            phrases += [" ".join(run)] if run else []
            meanings.append(meaning)
            run = []
    meanings += ["people"] if re.search(grammar.COUNTS_PEOPLE, plain, re.IGNORECASE) else []
    meanings += ["reasoning"] if late_openers(plain, grammar.FILLER) else []
    return Ask(text, _settled(meanings), tuple(dict.fromkeys(phrases)))


def is_grammar(text: str) -> bool:
    return all(meaning != "term" for meaning, _ in _scan(tokens(text)))


def _scan(words: list[str]) -> list[tuple[str, str]]:
    """Each stretch of the words with its meaning, which is "term" if the grammar has none."""
    keys = [stem(_respelt(word)) for word in words]
    found, at = [], 0
    while at < len(words):
        sizes = range(min(_LONGEST, len(words) - at), 0, -1)
        size = next((n for n in sizes if tuple(keys[at : at + n]) in _MEANINGS), 1)
        meaning = _MEANINGS.get(tuple(keys[at : at + size]), "term")
        found.append((meaning, " ".join(words[at : at + size])))
        at += size
    return found


def _respelt(word: str) -> str:
    is_known = (stem(word),) in _MEANINGS or word in tokens(grammar.TERMS)
    singular = word[:-1] if word.endswith("s") and word[1:] else word
    meant = (respelt(form, _TELLING) for form in (word, singular) if not is_known)
    return next((each for each in meant if each in _TELLING), word)


def _settled(meanings: list[str]) -> tuple[str, ...]:
    for needed, dropped, added in grammar.RULES:
        if all(name in meanings for name in listed(needed)):
            meanings.insert(meanings.index(listed(needed)[-1]), added)
            meanings = [name for name in meanings if name not in listed(dropped)]
    return tuple(dict.fromkeys(name for name in meanings if name not in ("", "filler")))
