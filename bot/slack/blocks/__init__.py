"""Replies as Block Kit. All escaping and all of Slack's size limits live in this package.

Text goes out as `rich_text`, which Slack shows literally, and never as markup for it to parse.
"""
