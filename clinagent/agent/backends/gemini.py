"""Gemini, with the corrections that its LangChain client's requests need."""

from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from langchain_google_genai import ChatGoogleGenerativeAI

SHORTEST_TIMEOUT = 10.0
"""Seconds. The client tells the service its time-out, and a shorter one is refused."""


class Gemini(ChatGoogleGenerativeAI):
    def _prepare_request(self, messages: list[BaseMessage], **kwargs: Any) -> dict[str, Any]:
        request = super()._prepare_request(messages, **kwargs)
        # The client always sends this, and Google's guide says that 3.8 refuses it.
        request["config"].candidate_count = None
        # Gemini tends to reply with nothing unless each result repeats its call's id.
        ids = [call["id"] for m in messages if isinstance(m, AIMessage) for call in m.tool_calls]
        parts = [part for content in request["contents"] for part in content.parts]
        calls = [part.function_call for part in parts if part.function_call]
        results = [part.function_response for part in parts if part.function_response]
        for id_, call, result in zip(ids, calls, results, strict=True):
            call.id = result.id = id_
        return request
