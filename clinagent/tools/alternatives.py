"""Whether a word that PubMed dropped changed the search, or was only one of several choices."""

import re
from collections.abc import Sequence

_TOKEN = re.compile(r'[()]|(?:"[^"]*"|[^\s()\[]+)(?:\[[^\]]*\])?')


def are_harmless(dropped: Sequence[str], query: str) -> bool:
    """An unknown word after OR adds no papers, so the search finds the same without it."""
    tokens = _TOKEN.findall(query)
    unknown = set(map(_bare, dropped))
    places = [at for at, token in enumerate(tokens) if _bare(token) in unknown]
    is_found = unknown == {_bare(tokens[at]) for at in places}
    return is_found and all(_is_a_choice(tokens, at, unknown) for at in places)


def _is_a_choice(tokens: list[str], at: int, unknown: set[str]) -> bool:
    """PubMed reads from left to right, so in "a b OR c" the word "b" is no choice."""
    before, after = ["(", *tokens][at], [*tokens, ")"][at + 1]
    if before == "OR":
        return after in (")", "OR", "AND", "NOT")
    while before == "(" and tokens[at + 1 : at + 2] == ["OR"] and (at := at + 2) < len(tokens):
        if _bare(tokens[at]) not in unknown:
            return True
    return False


def _bare(term: str) -> str:
    return term.partition("[")[0].strip('" ').lower()
