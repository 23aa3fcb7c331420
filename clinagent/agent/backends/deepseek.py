"""DeepSeek, with the earlier reasoning that its LangChain client leaves out."""

from typing import Any

from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_deepseek import ChatDeepSeek

from clinagent.agent.backends.compatible import Compatible

DEFAULT_URL = "https://api.deepseek.com/v1"


class DeepSeek(Compatible, ChatDeepSeek):
    may_think: bool = False

    def _get_request_payload(self, input_: LanguageModelInput, **kwargs: Any) -> dict[str, Any]:
        payload = super()._get_request_payload(input_, **kwargs)
        thoughts = [
            message.additional_kwargs.get("reasoning_content")
            for message in self._convert_input(input_).to_messages()
            if isinstance(message, AIMessage)
        ]
        # Thinking needs the reasoning behind every earlier reply, and other authors left none.
        thinking = self.may_think and all(thoughts)
        payload["extra_body"] = {"thinking": {"type": "enabled" if thinking else "disabled"}}
        if thinking:
            replies = [message for message in payload["messages"] if message["role"] == "assistant"]
            for reply, thought in zip(replies, thoughts, strict=True):
                reply["reasoning_content"] = thought
            # Thinking also refuses `tool_choice`, so calls are forbidden by offering no tools.
            if payload.pop("tool_choice", None) == "none":
                del payload["tools"]
        return payload
