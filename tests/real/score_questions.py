"""Scores answers against labelled questions, using the services that the environment names.

python tests/real/score_questions.py FILE [--show] [--offline]
"""

import argparse
import json
import os
import re
from collections import Counter, namedtuple
from pathlib import Path

from clinagent import ClinAgent

LONGEST_ANSWER = 6000

Marked = namedtuple("Marked", "question answer verdict faults")


def plain(text):
    """Without case, Markdown escapes and thousands separators."""
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text.replace("\\", "")).casefold()


def holds(text, wanted):
    """A number matches only whole, and whatever its sign."""
    wanted = re.sub(r"^[-+\u2212](?=\d)", "", plain(wanted))
    before = r"(?<!\d)(?<!\d\.)" if wanted[0].isdigit() else ""
    after = r"(?!\.?\d)" if wanted[-1].isdigit() else ""
    return bool(re.search(before + re.escape(wanted) + after, text))


def mark(question, answer):
    expect, text = question["expect"], plain(answer.markdown)
    cited = {citation.id for citation in answer.citations}
    status = "declined" if expect["declines"] else "answered"
    faults = [
        *(f"does not cite {name}" for name in expect["cites"] if name not in cited),
        *(f"lacks {g[0]!r}" for g in expect["contains"] if not any(holds(text, s) for s in g)),
        *(f"holds {spelling!r}" for spelling in expect["absent"] if holds(text, spelling)),
        *[f"is {answer.status}"] * (answer.status != status),
        *["is too long"] * (len(answer.markdown) > LONGEST_ANSWER),
    ]
    verdict = "right" if not faults else "wrong" if answer.status == "answered" else "declined"
    return Marked(question, answer, verdict, faults)


def marked(agent, path):
    """The last answer of each conversation that rules alone should serve."""
    results = []
    for question in map(json.loads, Path(path).read_text().splitlines()):
        if not question["needs_model"]:
            conversation = None
            for turn in question["turns"]:
                answer = agent.ask(turn, conversation=conversation)
                conversation = answer.conversation
            results.append(mark(question, answer))
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--show", action="store_true", help="print the right answers too")
    parser.add_argument("--offline", action="store_true", help="use imported records alone")
    options = parser.parse_args()
    if options.offline:
        os.environ["CLINAGENT_OFFLINE"] = "1"
    with ClinAgent() as agent:
        results = marked(agent, options.file)
    for question, answer, verdict, faults in results:
        if faults or options.show:
            print(f"=== {question['id']} {verdict}: {question['turns']} {'; '.join(faults)}")
            print(answer.markdown.partition("**Sources**")[0].strip(), end="\n\n")
    counts = Counter(result.verdict for result in results)
    for verdict in ("right", "declined", "wrong"):
        print(f"{verdict}: {counts[verdict]} of {len(results)}")


if __name__ == "__main__":
    main()
