"""Any OpenAI-compatible server, with its broken replies and unreadable arguments caught."""

import json
from collections.abc import Iterator
from typing import Any

import httpx2
import openai
from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI
from pydantic import Field

from clinagent import waiting
from clinagent.agent.failures import BrokenOff

UNREADABLE = "arguments_that_were_not_a_json_object"
"""No tool has this argument, so a call that carries it is refused like any other wrong call."""

# DeepSeek's two, then vLLM's and OpenRouter's. Each comes in a 200, with the text so far.
_BROKEN_OFF = {"insufficient_system_resource", "aborted", "abort", "error"}


class _Stoppable(httpx2.SyncByteStream):
    """A reply's body, hung up on once nobody waits for it: DeepSeek trickles for ten minutes."""

    def __init__(self, stream: httpx2.SyncByteStream) -> None:
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        for piece in self._stream:
            waiting.stop_if_cancelled()
            yield piece

    def close(self) -> None:
        self._stream.close()


def _http_client() -> httpx2.Client:
    def make_stoppable(response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _Stoppable(response.stream)

    return openai.DefaultHttpx2Client(event_hooks={"response": [make_stoppable]})


class Compatible(ChatOpenAI):
    http_client: Any = Field(default_factory=_http_client, exclude=True)
    # The client refuses this together with an HTTP client, which itself heeds HTTPS_PROXY.
    openai_proxy: str | None = None

    def _create_chat_result(
        self,
        response: dict[str, Any] | openai.BaseModel,
        generation_info: dict[str, Any] | None = None,
    ) -> ChatResult:
        for choice in getattr(response, "choices", None) or []:
            if choice.finish_reason in _BROKEN_OFF:
                raise BrokenOff
            # The client would set aside a call with broken JSON, and raise on a list or a string.
            for call in choice.message.tool_calls or []:
                call.function.arguments = json.dumps(_as_object(call.function.arguments or {}))
        return super()._create_chat_result(response, generation_info)


def _as_object(arguments: object) -> dict[str, Any]:
    try:
        parsed = json.loads(arguments, strict=False) if isinstance(arguments, str) else arguments
    except ValueError:
        parsed = None
    return parsed if isinstance(parsed, dict) else {UNREADABLE: str(arguments)[:500]}
