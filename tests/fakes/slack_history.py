"""The fake Slack's direct messages, and the history of a channel outside its threads."""

from tests.fakes.slack_blocks import require


def dm_with(user):
    return f"D{user[1:]}"


def call(slack, method, arguments):
    if method == "conversations.open":
        require(arguments["users"].startswith("U"), "not a person", "user_not_found")
        slack.member_of.add(dm_with(arguments["users"]))
        return {"channel": {"id": dm_with(arguments["users"])}}
    require(arguments["channel"] in slack.member_of, "not a member", "not_in_channel")
    shown = ["text", "blocks"] + ["metadata"] * ("include_all_metadata" in arguments)
    messages = [
        {"ts": post.ts} | {key: post.content[key] for key in shown if post.content.get(key)}
        for post in reversed(slack.posts)
        if post.channel == arguments["channel"] and not (post.thread_ts or post.response_url)
    ]
    start = int(arguments.get("cursor", 0))
    end = start + min(int(arguments.get("limit", 100)), slack.channels.page_size)
    page = {"messages": messages[start:end], "has_more": end < len(messages)}
    return page | ({"response_metadata": {"next_cursor": str(end)}} if page["has_more"] else {})
