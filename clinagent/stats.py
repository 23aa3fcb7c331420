"""Figures about answers, for whoever runs ClinAgent. None of them holds anyone's words."""

import math
from collections import Counter
from datetime import datetime
from typing import Any, get_args

from clinagent import markup
from clinagent.agent import fallback, replies
from clinagent.answer import Answer, Status
from clinagent.state.answers import Answers

PERCENTILES = {"p50": 50, "p95": 95, "p99": 99, "max": 100}
_SUMMED = (
    "fallbacks",
    "cut_short",
    "repaired_claims",
    "removed_claims",
    "model_calls",
    "input_tokens",
    "output_tokens",
)


def of_answer(answer: Answer) -> dict[str, Any]:
    fell_back = markup.escape(fallback.NOR_BY_RULES) in answer.text or any(
        notice.startswith(fallback.ANSWERED_BY_RULES) for notice in answer.notices
    )
    return {
        "status": answer.status,
        "model": answer.model,
        **answer.usage.model_dump(),
        "tool_calls": len(answer.steps),
        "fallbacks": int(fell_back),
        "cut_short": int(
            any(notice.startswith(replies.CUT_SHORT_OPENING) for notice in answer.notices)
        ),
        "repaired_claims": len(answer.repaired),
        "removed_claims": len(answer.removed),
    }


def summary(answers: Answers, since: datetime) -> dict[str, Any]:
    # By id, because an answer that was shared to a channel is stored in two conversations.
    rows = {answer.id: of_answer(answer) for answer in answers.since(since)}.values()
    statuses = Counter(row["status"] for row in rows)
    seconds = sorted(row["seconds"] for row in rows)
    return {
        "questions": len(rows),
        **{status: statuses[status] for status in get_args(Status)},
        **{name: sum(row[name] for row in rows) for name in _SUMMED},
        "seconds": {
            name: seconds[math.ceil(len(seconds) * percent / 100) - 1] if seconds else None
            for name, percent in PERCENTILES.items()
        },
    }
