"""The two wire formats of the fake model, each with the rules that its services enforce."""

import base64
import json
import re
import uuid
from dataclasses import dataclass
from typing import NamedTuple

TOKENS_IN, TOKENS_OUT = 100, 20


class Refused(Exception):
    """A request that the real service would not accept."""


@dataclass
class Reply:
    text: str = ""
    calls: tuple = ()
    ids: list | None = None
    finish: str = "stop"

    def identified_calls(self):
        ids = self.ids or [f"call_{uuid.uuid4().hex[:12]}" for _ in self.calls]
        return [(id_, *call) for id_, call in zip(ids, self.calls, strict=True)]


class Message(NamedTuple):
    role: str
    """user, assistant or tool."""
    text: str


@dataclass
class Request:
    """What the model was sent, in the same terms for either format."""

    body: dict
    headers: dict
    system: str
    messages: list[Message]
    tools: list[str]
    """The names of the tools that it may call now."""

    @property
    def question(self):
        return [message.text for message in self.messages if message.role == "user"][-1]

    @property
    def results(self):
        """The tool results since the last user message."""
        start = max(i for i, message in enumerate(self.messages) if message.role == "user")
        return [message.text for message in self.messages[start:] if message.role == "tool"]

    @property
    def text(self):
        """All but the system prompt."""
        return "\n".join(message.text for message in self.messages)


def require(condition, complaint):
    if not condition:
        raise Refused(complaint)


def check_name(name):
    require(re.fullmatch(r"[\w-]{1,64}", name or "", re.ASCII), f"invalid function name {name!r}")


class OpenAI:
    def read(self, path, headers, body):
        require(path == "/v1/chat/completions", f"no such path: {path}")
        require(headers.get("Authorization", "").startswith("Bearer "), "no key")
        require(not body.get("stream"), "this fake does not stream")
        tools = [tool["function"] for tool in body.get("tools", [])]
        require(tools or not {"tools", "tool_choice"} & set(body), "tools must not be empty")
        for tool in tools:
            check_name(tool["name"])
            require(tool["parameters"].get("type") == "object", "parameters must be an object")
        thinking = self._thinking(body)
        require(not (thinking and "tool_choice" in body), "thinking mode takes no tool_choice")
        waiting, seen, messages = [], set(), []
        for message in body["messages"]:
            role, text = message["role"], self._text(message, body)
            if role == "tool":
                require(message["tool_call_id"] in waiting, "a tool message answers no call")
                waiting.remove(message["tool_call_id"])
            else:
                require(not waiting, f"tool calls have no response: {waiting}")
            if role == "assistant":
                require(text or message.get("tool_calls"), "content or tool_calls must be set")
                require(
                    not (thinking and tools) or message.get("reasoning_content"),
                    "The reasoning_content in the thinking mode must be passed back to the API.",
                )
            for call in message.get("tool_calls", []):
                require(call["id"] and call["id"] not in seen, "missing or duplicate tool call id")
                check_name(call["function"]["name"])
                require(self._is_object(call["function"]["arguments"]), "arguments are not JSON")
                seen.add(call["id"])
                waiting.append(call["id"])
            messages.append(Message(role, text))
        require(not waiting, f"tool calls have no response: {waiting}")
        require(messages[-1].role in ("user", "tool"), "the last message must be the user's")
        system = messages.pop(0).text if messages[0].role == "system" else ""
        require(all(role != "system" for role, _ in messages), "system message must come first")
        names = [] if body.get("tool_choice") == "none" else [tool["name"] for tool in tools]
        return Request(body, dict(headers), system, messages, names)

    def write(self, reply, request):
        message = {"role": "assistant", "content": reply.text or None}
        if self._thinking(request.body):
            message["reasoning_content"] = f"Private thought {uuid.uuid4().hex[:6]}."
        if reply.calls:
            message["tool_calls"] = [
                {
                    "id": id_,
                    "type": "function",
                    "function": {
                        "name": name,
                        "arguments": args if isinstance(args, str) else json.dumps(args),
                    },
                }
                for id_, name, args in reply.identified_calls()
            ]
        filtered = dict.fromkeys(["safety", "recitation", "blocked"], "content_filter")
        reasons = {"stop": "tool_calls" if reply.calls else "stop", "malformed": "stop", **filtered}
        finish = reasons.get(reply.finish, reply.finish)
        return {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "object": "chat.completion",
            "created": 0,
            "model": request.body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {
                "prompt_tokens": TOKENS_IN,
                "completion_tokens": TOKENS_OUT,
                "total_tokens": TOKENS_IN + TOKENS_OUT,
            },
        }

    def error(self, status, message, details):
        return {"error": {"message": message, "type": "error", "param": None, "code": None}}

    def _thinking(self, body):
        switch = body.get("thinking", {}).get("type", "enabled")
        return body["model"].startswith("deepseek") and switch == "enabled"

    def _text(self, message, body):
        content = message.get("content") or ""
        if isinstance(content, str):
            return content
        require(not body["model"].startswith("deepseek"), "content must be a string")
        require(all(set(part) == {"type", "text"} for part in content), "unknown content part")
        return "".join(part["text"] for part in content)

    def _is_object(self, arguments):
        try:
            return isinstance(json.loads(arguments), dict)
        except ValueError:
            return False


class Gemini:
    def __init__(self):
        self._signatures = set()

    def read(self, path, headers, body):
        require(re.fullmatch(r"/v1beta/models/[\w.-]+:generateContent", path), f"no path {path}")
        require(headers.get("x-goog-api-key"), "no key")
        require("temperature" not in body.get("generationConfig", {}), "temperature is deprecated")
        require("candidateCount" not in body.get("generationConfig", {}), "no candidateCount")
        require(int(headers.get("X-Server-Timeout", 10)) >= 10, "Minimum allowed deadline is 10s.")
        tools = [each for tool in body.get("tools", []) for each in tool["functionDeclarations"]]
        for tool in tools:
            check_name(tool["name"])
            self._check_schema(tool["parameters"], tool["name"])
        contents = body["contents"]
        require(contents[0]["role"] == contents[-1]["role"] == "user", "must start and end as user")
        waiting, seen, messages, unsigned = [], set(), [], False
        for content in contents:
            parts = content["parts"]
            require(parts, "parts must not be empty")
            made = [part for part in parts if "functionCall" in part]
            results = [part["functionResponse"] for part in parts if "functionResponse" in part]
            answered = [(result.get("id"), result["name"]) for result in results]
            require(answered == waiting, "each call needs one response with its id and name")
            waiting = [(p["functionCall"].get("id"), p["functionCall"]["name"]) for p in made]
            for id_, name in waiting:
                require(id_ and id_ not in seen, "missing or duplicate function call id")
                check_name(name)
                seen.add(id_)
            text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
            if content["role"] == "model":
                unsigned |= bool(made) and made[0].get("thoughtSignature") not in self._signatures
                messages.append(Message("assistant", text))
            elif results:
                bodies = (result["response"] for result in results)
                messages += [Message("tool", str(each.get("output", each))) for each in bodies]
            else:
                unsigned = False
                messages.append(Message("user", text))
        require(not unsigned, "Function call is missing a thought_signature.")
        system = "".join(p["text"] for p in body.get("systemInstruction", {}).get("parts", []))
        mode = body.get("toolConfig", {}).get("functionCallingConfig", {}).get("mode")
        names = [] if mode == "NONE" else [tool["name"] for tool in tools]
        return Request(body, dict(headers), system, messages, names)

    def write(self, reply, request):
        usage = {
            "promptTokenCount": TOKENS_IN,
            "candidatesTokenCount": TOKENS_OUT - 5,
            "thoughtsTokenCount": 5,
            "totalTokenCount": TOKENS_IN + TOKENS_OUT,
        }
        if reply.finish == "blocked":
            return {"promptFeedback": {"blockReason": "SAFETY"}, "usageMetadata": usage}
        parts = [{"text": reply.text}] if reply.text else []
        made = [
            {"functionCall": {"id": id_, "name": name, "args": args}}
            for id_, name, args in reply.identified_calls()
        ]
        if signed := made or parts:
            signature = base64.b64encode(uuid.uuid4().hex[:12].encode()).decode()
            self._signatures.add(signature)
            signed[0]["thoughtSignature"] = signature
        reasons = {"malformed": "MALFORMED_FUNCTION_CALL", "length": "MAX_TOKENS"}
        candidate = {"index": 0, "finishReason": reasons.get(reply.finish, reply.finish.upper())}
        if parts or made:
            candidate["content"] = {"role": "model", "parts": parts + made}
        return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": "gemini"}

    def error(self, status, message, details):
        names = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
        name = (names | {503: "UNAVAILABLE", 504: "DEADLINE_EXCEEDED"}).get(status, "UNKNOWN")
        return {"error": {"code": status, "message": message, "status": name, "details": details}}

    def _check_schema(self, schema, where):
        known = {"type", "description", "title", "properties", "required", "items", "enum"}
        unknown = set(schema) - known - {"nullable", "format", "default", "property_ordering"}
        require(not unknown, f"{where}: unknown fields {unknown}")
        require(schema.get("type", "TYPE_UNSPECIFIED") != "TYPE_UNSPECIFIED", f"{where}: no type")
        if "enum" in schema:
            require(schema["type"] == "STRING" and all(schema["enum"]), f"{where}: bad enum")
        if schema["type"] == "ARRAY":
            require(schema.get("items"), f"{where}.items: missing field")
            self._check_schema(schema["items"], f"{where}.items")
        if schema["type"] == "OBJECT":
            require(schema.get("properties"), f"{where}.properties: should be non-empty")
            require(set(schema.get("required", [])) <= set(schema["properties"]), "bad required")
            for name, child in schema["properties"].items():
                self._check_schema(child, f"{where}.{name}")
