"""Reading a model's reply: mending its tool calls, and finding the answer in it."""

import re
import uuid
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, ToolCall

from clinagent.answer import Draft
from clinagent.tools import tools_offered

CUT_SHORT_OPENING = "This answer was cut short"

_SIGNATURES = "__gemini_function_call_thought_signatures__"
_BLOCKED = {"content_filter", "refusal"}
# Gemini's reasons for ending a reply early, of those that asking again may cure.
_UNFINISHED = {"RECITATION", "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "LANGUAGE", "OTHER"}
_TOOL = f"(?:{'|'.join(tools_offered(fda=True))})"
# A tool call that the service failed to parse, and passed on as text.
_RAW_CALL = re.compile(
    rf"""</?[|\uff5c\u2016\s]+(?:DSML|tool.call)  # DeepSeek's tokens, between bars of any width
    | </?(?:tool_calls?|function_calls)> | <function= | <invoke\ name= | \[TOOL_CALLS\]
    | \b{_TOOL}\s*\{{\s*" | "name":\s*"{_TOOL}"
    """,
    re.X,
)
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.S)
_DECLINED = re.compile(r"\A[*`]*\[declined\](?:[*`]+(?=\s|\Z))?:?", re.I)
_WHOLE_SENTENCES = re.compile(r".*(?:[.!?](?=\s)|\n)", re.S)


def mended(reply: AIMessage, earlier: Sequence[BaseMessage]) -> AIMessage:
    """The reply with calls that any service will take back: legal names, unique ids, no markup."""
    used = {call["id"] for m in earlier if isinstance(m, AIMessage) for call in m.tool_calls}
    signatures = dict(reply.additional_kwargs.get(_SIGNATURES, {}))
    calls, moved = [], {}
    for call in reply.tool_calls:
        given_id = call["id"]
        id_ = given_id if given_id and given_id not in used else f"call_{uuid.uuid4().hex[:24]}"
        used.add(id_)
        legal_name = re.sub(r"[^A-Za-z0-9_-]", "_", call["name"])[:64] or "unnamed"
        calls.append(ToolCall(type="tool_call", id=id_, name=legal_name, args=call["args"]))
        if given_id in signatures:
            moved[id_] = signatures.pop(given_id)
    extras = reply.additional_kwargs | ({_SIGNATURES: moved} if moved else {})
    update = {"tool_calls": calls, "additional_kwargs": extras}
    # Such text is no answer, and a model that saw it in the history would write more of it.
    if _RAW_CALL.search(_THOUGHTS.sub("", reply.text)):
        return reply.model_copy(update=update | {"content": ""})
    return reply.model_copy(update=update)


def is_blocked(reply: AIMessage) -> bool:
    """Whether a safety filter stopped it. Asking again cures a recitation, but not this."""
    facts = reply.response_metadata
    filtered = facts.get("normalized_finish_reason") in _BLOCKED
    return bool(
        (filtered and not _is_unfinished(reply))
        or (facts.get("prompt_feedback") or {}).get("block_reason")
    )


def draft_of(reply: AIMessage) -> Draft | None:
    """The answer that the reply gives, if it gives one."""
    if reply.tool_calls or _is_unfinished(reply):
        return None
    text, declined = _DECLINED.subn("", _THOUGHTS.sub("", reply.text).strip())
    notices = []
    if reply.response_metadata.get("normalized_finish_reason") == "length":
        # A figure that broke off ("0.7" of "0.79") would pass for a different figure.
        text = whole[0] if (whole := _WHOLE_SENTENCES.match(text)) else ""
        notices.append(f"{CUT_SHORT_OPENING}: it reached the model's length limit.")
    if not text.strip():
        return None
    return Draft(text=text.strip(), status="declined" if declined else "answered", notices=notices)


def _is_unfinished(reply: AIMessage) -> bool:
    return reply.response_metadata.get("finish_reason") in _UNFINISHED
