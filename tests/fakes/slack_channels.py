"""The fake Slack's channels: what kind each is, and what has been said in its threads."""

from tests.fakes.slack_blocks import check_message, require


class Conversations:
    def __init__(self, slack, bot):
        self.shared, self.private, self.said = set(), set(), []
        self.whispers = []
        """What chat.postEphemeral was given."""
        self.page_size = 1000
        self._slack, self._bot = slack, bot

    def call(self, method, arguments):
        channel = arguments["channel"]
        is_member = channel in self._slack.member_of
        require(is_member or channel not in self.private, "private", "channel_not_found")
        if method == "conversations.info":
            require(not channel.startswith("D"), "needs im:read", "missing_scope")
            return {"channel": {"id": channel, "is_ext_shared": channel in self.shared}}
        require(is_member, "not a member", "not_in_channel")
        if method == "chat.postEphemeral":
            check_message(arguments)
            self.whispers.append(arguments)
            return {"message_ts": "1800000000.000000"}
        return self._replies(channel, arguments)

    def _replies(self, channel, arguments):
        thread = [
            message
            for message in sorted(self._messages(arguments), key=lambda message: message["ts"])
            if message["channel"] == channel
            and arguments["ts"] in (message["ts"], message.get("thread_ts"))
        ]
        require(thread, "no such thread", "thread_not_found")
        root, *replies = thread
        oldest, latest = arguments.get("oldest", "0"), arguments.get("latest", "9")
        replies = [message for message in replies if oldest < message["ts"] < latest]
        start = int(arguments.get("cursor", 0))
        end = start + min(int(arguments.get("limit", 1000)), self.page_size)
        page = {"messages": [root, *replies[start:end]], "has_more": end < len(replies)}
        return page | ({"response_metadata": {"next_cursor": str(end)}} if page["has_more"] else {})

    def _messages(self, arguments):
        yield from self.said
        shown = ["text", "blocks"] + ["metadata"] * ("include_all_metadata" in arguments)
        for post in self._slack.posts:
            if not post.response_url:
                message = {key: post.content[key] for key in shown if post.content.get(key)}
                message |= {"channel": post.channel, "ts": post.ts, **self._bot}
                yield message | ({"thread_ts": post.thread_ts} if post.thread_ts else {})
