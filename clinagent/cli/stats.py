"""`clinagent stats`: how many questions there were, how they went and what they cost."""

import json
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from clinagent.cli.options import open_agent

_REPORT = """\
Questions   {questions:,}: {answered:,} answered, {declined:,} declined, {failed:,} failed
Latency     {latency}
Model       {model_calls:,} calls, {input_tokens:,} tokens in, {output_tokens:,} out
Fallbacks   {fallbacks:,} left to the rules when the model failed
Cut short   {cut_short:,} at a limit
Claims      {removed_claims:,} removed, {repaired_claims:,} repaired"""


def stats(
    days: Annotated[int, typer.Option(min=1, max=36_500, help="How far back to count.")] = 7,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object instead.")] = False,
) -> None:
    """Count recent questions, with their latency, tokens, failures and removed claims."""
    from clinagent.state.answers import Answers
    from clinagent.stats import summary

    with open_agent(sample=False) as agent:
        figures = summary(Answers(agent.store), datetime.now(UTC) - timedelta(days))
    period = "the last day" if days == 1 else f"the last {days:,} days"
    if as_json:
        print(json.dumps({"days": days, **figures}, indent=2))
    elif not figures["questions"]:
        print(f"No questions in {period}.")
    else:
        latency = ", ".join(f"{name} {value:.2f} s" for name, value in figures["seconds"].items())
        print(f"In {period}:\n{_REPORT.format(**figures, latency=latency)}")
