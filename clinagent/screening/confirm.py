"""A model's opinions as verdicts, once code has confirmed their facts and repeated their sums."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from clinagent.answer import Criterion
from clinagent.records import criteria as registered
from clinagent.records.text import clip
from clinagent.records.words import tokens
from clinagent.screening import medicines, quantities
from clinagent.screening.judge import Comparison, Opinion
from clinagent.screening.profile import Profile

NO_VERDICT = "The model gave no verdict"
NO_SUCH_FACT = "The model cited a fact that was not given"
NOT_STATED = "The model compared a figure that is not in the facts or the criterion"
NOT_COMPARABLE = "Code could not repeat the model's comparison"
MISCOMPARED = "Code's comparison of the figures disagrees with the model's"


def unread(item: registered.Criterion, profile: Profile) -> Criterion:
    """Unknown, with a flag if it names one of the patient's medicines or its class."""
    criterion = Criterion(kind=item.kind, text=item.text, heading=item.heading)
    if not (named := medicines.named_in(item.text, profile.medicines)):
        return criterion
    flag = {
        "topic": ", ".join(named),
        "evidence": medicines.facts_about(named, profile),
        "reason": f"Names {' and '.join(named)} or its class",
    }
    return criterion.model_copy(update=flag)


def verdict(item: registered.Criterion, opinion: Opinion | None, profile: Profile) -> Criterion:
    plain = unread(item, profile)
    if opinion is None:
        return plain.model_copy(update={"reason": plain.reason or NO_VERDICT})
    lines = profile.lines
    cited = [
        lines[number - 1] for number in dict.fromkeys(opinion.facts) if 0 < number <= len(lines)
    ]
    known = " ".join([item.text, *cited])
    said = {"topic": _vetted(opinion.topic, known, 40), "evidence": cited}
    if opinion.verdict != "unknown" and (doubt := _doubt(opinion, cited, item.text)):
        return plain.model_copy(update=said | {"reason": doubt})
    # Silence cannot clear an exclusion that names what the patient takes.
    if plain.evidence and not cited and item.kind == "exclusion" and opinion.verdict == "passes":
        return plain.model_copy(update={"topic": said["topic"] or plain.topic})
    judged = {
        "verdict": opinion.verdict,
        "presumed": opinion.verdict != "unknown" and (opinion.presumed or not cited),
        "reason": _vetted(opinion.why, known, 160),
    }
    return plain.model_copy(update=said | judged)


def joined(
    items: Sequence[registered.Criterion], opinions: Mapping[int, Opinion]
) -> dict[int, registered.Criterion]:
    """By number, with a list's items joined to its opening line, since they mean nothing alone."""
    whole: dict[int, registered.Criterion] = {}
    opening = 0
    for number, item in enumerate(items, 1):
        under = opinions[number].under if number in opinions else None
        if under and 0 < opening <= under < number and whole[opening].kind == item.kind:
            whole[opening] = replace(whole[opening], text=f"{whole[opening].text} • {item.text}")
        else:
            whole[number], opening = item, number
    return whole


def _doubt(opinion: Opinion, cited: list[str], criterion: str) -> str:
    if len(cited) < len(set(opinion.facts)):
        return NO_SUCH_FACT
    doubts = (_miscompared(each, "\n".join(cited), criterion) for each in opinion.compare)
    return next(filter(None, doubts), "")


def _miscompared(comparison: Comparison, facts: str, criterion: str) -> str:
    value = quantities.read(comparison.value, comparison.unit)
    threshold = quantities.read(comparison.threshold, comparison.threshold_unit)
    if value is None or threshold is None:
        # A stage or a class is language, and there is no arithmetic to repeat.
        return ""
    if not quantities.stands_in(value, facts) or not quantities.stands_in(threshold, criterion):
        return NOT_STATED
    holds = quantities.compare(value, comparison.op, threshold, about=criterion)
    if holds is None:
        return NOT_COMPARABLE
    return "" if holds == comparison.holds else MISCOMPARED


def _vetted(words: str, known: str, longest: int) -> str:
    """A model's few words, unless they hold a figure of its own or pronounce on eligibility."""
    is_sound = quantities.numbers_in(words) <= quantities.numbers_in(known)
    is_a_ruling = any("eligib" in word for word in tokens(words))
    return clip(" ".join(words.split()), longest) if is_sound and not is_a_ruling else ""
