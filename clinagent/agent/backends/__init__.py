"""Internal: the chat model for a back end. Each SDK is slow to import, so only one is loaded."""

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from clinagent.settings import ModelChoice


def connect(choice: ModelChoice) -> BaseChatModel:
    """A client that makes one attempt a call: `failures` decides what is worth another."""
    # A local server needs no key, but the client insists on one.
    key = choice.key or SecretStr("unused")
    if choice.backend == "gemini":
        from clinagent.agent.backends.gemini import SHORTEST_TIMEOUT, Gemini

        return Gemini(
            model=choice.id,
            api_key=key,
            base_url=choice.url,
            timeout=max(choice.timeout, SHORTEST_TIMEOUT),
            max_retries=1,  # This client counts attempts, not retries.
            temperature=None,
            vertexai=False,
            use_interactions_api=False,
        )
    if choice.backend == "deepseek":
        from clinagent.agent.backends.deepseek import DEFAULT_URL, DeepSeek

        return DeepSeek(
            model=choice.id,
            api_key=key,
            base_url=choice.url or DEFAULT_URL,
            timeout=choice.timeout,
            max_retries=0,
            use_responses_api=False,
            may_think=choice.thinking,
        )
    from clinagent.agent.backends.compatible import Compatible

    return Compatible(
        model=choice.id,
        api_key=key,
        base_url=choice.url,
        timeout=choice.timeout,
        max_retries=0,
        use_responses_api=False,
    )
