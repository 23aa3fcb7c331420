"""The fake Slack's agent sessions, streams and edits."""

import time
from dataclasses import dataclass

from tests.fakes import slack_blocks as rules
from tests.fakes.slack_blocks import require

STREAM_SECONDS = 300
STREAM_BYTES = 10_600
EMPTY_PLAN = {"type": "plan", "title": "", "tasks": []}
TASK_STATES = ("pending", "in_progress", "complete", "error")


@dataclass
class Stream:
    post: object
    plan: dict
    ended: str | None = None
    """The error that further calls get."""


class Streams:
    def __init__(self, slack):
        self.sessions, self.started = {}, {}
        self._slack = slack
        self.methods = {
            "agents.sessions.setStatus": self._set_status,
            "chat.startStream": self._start,
            "chat.appendStream": self._append,
            "chat.stopStream": self._stop,
            "chat.update": self._update,
            "chat.delete": self._delete,
        }

    def session(self, message):
        return self.sessions.get((message.channel, message.thread), {})

    def spinners(self):
        """Everything that still looks busy: sessions, open streams and unfinished tasks."""
        shown = rules.nodes([post.content for post in self._slack.posts])
        return [
            *(key for key, session in self.sessions.items() if session["status"] == "processing"),
            *(ts for ts, stream in self.started.items() if not stream.ended),
            *(node for node in shown if node.get("status") in ("pending", "in_progress")),
        ]

    def expire(self):
        for stream in self.started.values():
            stream.ended = stream.ended or "message_not_in_streaming_state"

    def press_stop(self, message):
        """Slack halts the thread's streams and tells the bot. Returns the event."""
        halted = []
        for ts, stream in self.started.items():
            if stream.post.thread_ts == message.thread and not stream.ended:
                stream.ended = "stopped_by_user"
                halted.append(ts)
        now = self._slack._ts()
        event = {"type": "agent_session_stopped", "channel": message.channel, "event_ts": now}
        event |= {"thread_ts": message.thread, "user": message.event["user"]}
        event |= {"streaming_message_ts": halted}
        assert self._slack.send_event(event), "Stop was not acknowledged."
        return event

    def _set_status(self, call):
        require("sessions" not in self._slack.lacks, "no sessions", "feature_disabled")
        require(call["channel_id"] in self._slack.member_of, "not a member", "not_authorized")
        require(call.get("thread_ts"), "no thread", "thread_ts_required")
        is_known = call["status"] in ("processing", "active", "suspended", "closed")
        require(is_known and len(call.get("title", "")) <= 200, "bad value", "invalid_arguments")
        self._move(call["channel_id"], call["thread_ts"], call["status"], call.get("title"))
        return {}

    def _move(self, channel, thread, status, title=None):
        if "sessions" not in self._slack.lacks:
            self.sessions.setdefault((channel, thread), {"title": title})["status"] = status

    def _start(self, call):
        require("streams" not in self._slack.lacks, "no streams", "feature_disabled")
        require(call.get("thread_ts"), "no thread", "invalid_arguments")
        for name in ("recipient_user_id", "recipient_team_id"):
            require(call["channel"].startswith("D") or call.get(name), name, f"missing_{name}")
        plan = grown(EMPTY_PLAN, call)
        # Metadata is dropped: Slack documents it only for stopStream.
        place = {"channel": call["channel"], "thread_ts": call["thread_ts"]}
        sent = self._slack._post(place | {"text": "-"})
        post = self._find(sent)
        post.content = place | {"text": "", "blocks": [plan]}
        self.started[post.ts] = Stream(post, plan)
        self._move(post.channel, post.thread_ts, "processing")
        return sent

    def _append(self, call):
        stream = self._open(call)
        stream.plan = grown(stream.plan, call)
        stream.post.content["blocks"] = [stream.plan]
        return {"ts": call["ts"]}

    def _stop(self, call):
        stream = self._open(call)
        if call.get("blocks"):
            self._slack._check(call)
        plan = grown(stream.plan, call)
        for task in plan["tasks"]:
            task["status"] = "complete" if task["status"] == "complete" else "error"
        ending = {"blocks": [plan, *call.get("blocks", [])], "metadata": call.get("metadata")}
        stream.post.content |= ending
        stream.ended = "message_not_in_streaming_state"
        self._move(call["channel"], stream.post.thread_ts, call.get("session_status", "active"))
        return {"ts": call["ts"]}

    def _update(self, call):
        post = self._at_rest(call)
        require(len(call.get("text", "")) <= 4000, "an update over 4,000", "msg_too_long")
        self._slack._check(call)
        post.content = post.content | call
        return {"ts": post.ts}

    def _delete(self, call):
        self._slack.posts.remove(self._at_rest(call))
        return {"ts": call["ts"]}

    def _open(self, call):
        post, stream = self._find(call), self.started.get(call["ts"])
        require(stream, "not a stream", "message_not_in_streaming_state")
        if time.monotonic() - post.at >= STREAM_SECONDS:
            stream.ended = stream.ended or "message_not_in_streaming_state"
        require(not stream.ended, "the stream has ended", stream.ended)
        return stream

    def _at_rest(self, call):
        stream = self.started.get(call["ts"])
        require(not stream or stream.ended, "still streaming", "streaming_state_conflict")
        return self._find(call)

    def _find(self, call):
        key = (call["channel"], call["ts"])
        found = [p for p in self._slack.posts if (p.channel, p.ts) == key and not p.response_url]
        require(found, "no such message", "message_not_found")
        return found[0]


def grown(plan, call):
    """The plan block that a reader sees once the call's chunks are added."""
    chunks = call.get("chunks", [])
    is_mixed = chunks and "markdown_text" in call
    require(not is_mixed, "mixed", "cannot_provide_both_markdown_text_and_chunks")
    title, tasks = plan["title"], {task["task_id"]: dict(task) for task in plan["tasks"]}
    for chunk in chunks:
        is_known = chunk["type"] in ("plan_update", "task_update") and chunk.get("title")
        require(is_known, "the fake knows only titled plans and tasks", "invalid_chunks")
        require(all(len(value) <= 256 for value in chunk.values()), "over 256", "invalid_chunks")
        if chunk["type"] == "plan_update":
            title = chunk["title"]
            continue
        require(chunk["status"] in TASK_STATES, "unknown status", "invalid_chunks")
        task = tasks.setdefault(chunk["id"], {"task_id": chunk["id"]})
        task |= {"title": chunk["title"], "status": chunk["status"]}
        for name in {"details", "output"} & set(chunk):
            task[name] = task.get(name, "") + chunk[name]
    require(len(tasks) <= 50, "over 50 tasks", "invalid_chunks")
    steps = [t["title"] + t.get("output", "") + 2 * t.get("details", "") for t in tasks.values()]
    size = len("".join([title, *steps, *rules.texts(call.get("blocks"))]).encode())
    require(size <= STREAM_BYTES, "steps and answer share one budget", "msg_too_long")
    return {"type": "plan", "title": title, "tasks": list(tasks.values())}
