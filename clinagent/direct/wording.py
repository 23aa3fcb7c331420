"""What a direct answer says about the question and about itself."""

from collections.abc import Collection, Sequence

from clinagent import markup
from clinagent.answer import Draft
from clinagent.answer.reply import Status
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.tools.result import ToolResult

EXAMPLES = """\
- recruiting phase 3 heart failure trials in Germany
- how many psoriasis trials started since 2022, by sponsor
- meta-analyses on migraine since 2020
- side effects in a trial, by its NCT ID or its name"""
HELP = f"""\
I answer questions about clinical trials from ClinicalTrials.gov, and about papers from PubMed. Try:

{EXAMPLES}

Then follow up with “only the completed ones”, “by country”, “chart it” or “more”."""
WELCOME = "You're welcome."
NO_ADVICE = (
    "I can't give advice on anyone's own treatment: please ask the prescriber or a pharmacist "
    "before changing anything, and call emergency services if it is urgent. I can find trials and "
    "papers on a condition or a drug."
)
OFF_TOPIC = f"I only answer questions about clinical trials and papers, such as:\n\n{EXAMPLES}"
ONLY_ENGLISH = "I couldn't read that: without a model, I take only plain questions in English."
NEEDS_A_MODEL = (
    "Weighing evidence takes a model, and this answer was made without one. Here is what there is "
    "to weigh."
)
NOT_A_SEARCH = (
    "That asks what is known, which takes a model, and this answer was made without one. I can "
    "find the trials or the papers on it."
)
EXPORT = (
    "To save them all, use the export buttons under this answer in Slack or Teams, `/export` in a "
    "chat, or `--csv`, `--xlsx` or `--ris-all` with `clinagent ask`."
)


class UnclearError(Exception):
    """The question cannot be put to a source as it stands. The message is for the asker."""


def matching(total: int, noun: str) -> str:
    return f"**{count_of(total, noun)}** match{'es' * (total == 1)}."


def showing(total: int, start: int, shown: int) -> str:
    more = "; say “more” for the next ones" * (start + shown < total)
    return f"Showing {start + 1} to {start + shown} of {total:,}{more}." * (shown < total)


def cited(trial: Trial) -> str:
    """Its id, after its acronym unless that is too short to look like a name."""
    acronym = trial.acronym if len(trial.acronym) > 2 else ""
    return f"{markup.escape(acronym)} [{trial.id}]".strip()


def read_as(searched: str, glosses: dict[str, str], *, follows: bool = False) -> str:
    taken = "; ".join(f"“{said}” as {meant}" for said, meant in glosses.items())
    lead = "Following on, I searched" if follows else "I searched"
    return markup.escape(f"{lead} {searched}.{f' I took {taken}.' * bool(taken)}")


def declined(problem: str, read_as: str = "") -> Draft:
    """`problem` is plain text, and `read_as` is Markdown."""
    return Draft(text=markup.paragraphs(markup.escape(problem), read_as), status="declined")


def found(wants: Collection[str], attachments: list[str], *paragraphs: str) -> Draft:
    """What a search found. That is no answer to a question that asks for a judgement."""
    is_judgement = "judgement" in wants
    text = markup.paragraphs(
        NEEDS_A_MODEL * is_judgement, *paragraphs, EXPORT * ("export" in wants)
    )
    status: Status = "declined" if is_judgement else "answered"
    return Draft(text=text, attachments=attachments, status=status)


def unclear(problem: str, understood: str = "") -> Draft:
    so_far = understood and f"I understood this much ({understood})."
    text = markup.escape(f"{problem} {so_far}")
    return Draft(text=f"{text}\n\nQuestions like these work:\n\n{EXAMPLES}", status="declined")


def cannot_read(unread: Sequence[str]) -> str:
    what = quoted(list(dict.fromkeys(unread))) or "the whole question"
    return (
        f"I can't work out {what}, and won't answer a different question instead. A model would "
        "read it, but this answer was made without one."
    )


def quoted(texts: Sequence[str]) -> str:
    return ", ".join(f"“{clip(text, 60)}”" for text in texts[:8])


def failed(result: ToolResult) -> Draft:
    """A service's failure leaves a line of coverage. Any other is a limit of the tool's."""
    is_outage = bool(result.coverage) or "unexpectedly" in result.summary
    return Draft(text=markup.escape(result.summary), status="failed" if is_outage else "declined")
