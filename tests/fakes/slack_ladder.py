"""An answer on every rung of the ladder, as the fake Slack would judge it."""

from bot.chat.layout.answer import answer_parts
from bot.slack.blocks import replies
from bot.slack.blocks.steps import Plan, thread_title
from bot.slack.progress.streams import fits
from clinagent.answer import Progress
from tests.fakes.slack_blocks import NEWER, check_message, live_parts, visible_text
from tests.fakes.slack_streams import EMPTY_PLAN, grown


def messages_of(answer, private=False):
    return replies.render(answer_parts(answer, private), private, answer)


def shown(answer, **options):
    """The text with newer blocks, classic blocks and none, once every form has passed."""
    messages = messages_of(answer, **options)
    rungs = [
        [message.forms(has)[0][1] for message in messages]
        for has in (lambda _: True, lambda feature: feature == "blocks", lambda _: False)
    ]
    for form in (form for rung in rungs for form in rung):
        check_message(form)
    assert not any(b["type"] in NEWER for form in rungs[1] for b in form.get("blocks", []))
    title = {"text": thread_title(answer.question)}
    for form in (title, _streamed(answer, messages[0]), *(form for rung in rungs for form in rung)):
        assert live_parts(form).items() <= {c.id: c.url for c in answer.citations}.items()
    return ["\n".join(map(visible_text, rung)) for rung in rungs]


def _streamed(answer, message):
    plan, block = Plan(answer.id), EMPTY_PLAN
    for index, step in enumerate(answer.steps):
        for done in (False, True):
            plan.note(Progress(index=index, step=step, done=done))
            with plan.sending() as chunks:
                block = grown(block, {"chunks": chunks})
    ending = message.after_steps if fits(plan.size, message) else []
    content = {"blocks": [grown(block, {"chunks": plan.closing(), "blocks": ending}), *ending]}
    check_message(content)
    return content
