"""Any OpenAI-compatible server, with tool calls that survive unreadable arguments."""

import json
from typing import Any

import openai
from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI

UNREADABLE = "arguments_that_were_not_a_json_object"
"""No tool has this argument, so a call that carries it is refused like any other wrong call."""


class Compatible(ChatOpenAI):
    def _create_chat_result(
        self,
        response: dict[str, Any] | openai.BaseModel,
        generation_info: dict[str, Any] | None = None,
    ) -> ChatResult:
        # The client would set aside a call with broken JSON, and raise on a list or a string.
        for choice in getattr(response, "choices", None) or []:
            for call in choice.message.tool_calls or []:
                call.function.arguments = json.dumps(_as_object(call.function.arguments or {}))
        return super()._create_chat_result(response, generation_info)


def _as_object(arguments: object) -> dict[str, Any]:
    try:
        parsed = json.loads(arguments, strict=False) if isinstance(arguments, str) else arguments
    except ValueError:
        parsed = None
    return parsed if isinstance(parsed, dict) else {UNREADABLE: str(arguments)[:500]}
