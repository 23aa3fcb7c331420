"""The fake Slack's files: the three steps of an upload, and downloads that need the token."""

import time
from dataclasses import dataclass

from tests.fakes.slack_blocks import require

SIGN_IN_PAGE = "<!DOCTYPE html><html><title>Slack</title>Sign in to your workspace</html>"
TEXT = {"Content-Type": "text/plain"}


@dataclass
class SharedFile:
    name: str
    length: int
    alt_text: str
    data: bytes | None = None
    title: str = ""
    comment: str = ""
    channel: str | None = None
    thread_ts: str | None = None
    at: float = 0.0


class FileHost:
    def __init__(self, origin, token):
        self.shared = []
        self.scopes = {"files:read", "files:write"}
        self._url, self._token = f"{origin}/files", token
        self._uploads, self._described, self._replies = {}, {}, {}

    def add(self, name, data, *, headers=TEXT, **fields):
        """A person's upload, as an event describes it: `slack.dm("", files=[THIS])`."""
        key = f"F{len(self._described):08}"
        address = f"{self._url}/download/{key}"
        file = {"id": key, "name": name, "size": len(data), "mode": "hosted", "is_external": False}
        file |= {"file_access": "visible", "url_private": address, "url_private_download": address}
        file |= {"preview": data[:200].decode(errors="replace")}
        self._described[key], self._replies[key] = file | fields, (200, headers, data)
        return self._described[key]

    def redirect(self, file, location):
        self._replies[file["id"]] = (302, {"Location": location}, "")

    def delete(self, file):
        self._replies[file["id"]] = (404, {"Content-Type": "text/html"}, "<h1>Not found</h1>")

    def info(self, key):
        require("files:read" in self.scopes, "needs files:read", "missing_scope")
        require(key in self._described, "no such file", "file_not_found")
        return {"file": self._described[key]}

    def begin_upload(self, arguments):
        require("files:write" in self.scopes, "needs files:write", "missing_scope")
        name, length = arguments.get("filename"), int(arguments.get("length", 0))
        require(name and length, "needs a name and a length", "missing_argument")
        alt_text = arguments.get("alt_txt", "")
        require(len(alt_text) <= 1000, "alt text over 1,000", "alt_txt_too_large")
        key = f"FU{len(self._uploads):07}"
        self._uploads[key] = SharedFile(name, length, alt_text)
        return {"file_id": key, "upload_url": f"{self._url}/upload/{key}"}

    def complete_upload(self, arguments):
        for entry in arguments["files"]:
            file = self._uploads.get(entry["id"])
            require(file and file.data and not file.channel, "not pending", "file_not_found")
            file.title, file.comment = entry.get("title"), arguments.get("initial_comment", "")
            file.channel, file.thread_ts = arguments["channel_id"], arguments.get("thread_ts")
            file.at = time.monotonic()
            self.shared.append(file)
        return {"files": arguments["files"]}

    def respond(self, path, token, body):
        action, _, key = path.partition("/")
        if action == "upload":
            if len(body) != self._uploads[key].length:
                return 400, TEXT, "Not the length that was announced"
            self._uploads[key].data = body
            return 200, TEXT, f"OK - {len(body)}"
        if action == "sign-in":
            return 200, {"Content-Type": "text/html; charset=utf-8"}, SIGN_IN_PAGE
        if token != self._token or "files:read" not in self.scopes:
            return 302, {"Location": f"{self._url}/sign-in?redir={key}"}, ""
        return self._replies[key]
