"""Teams as a `Platform`: which module does each thing that the jobs ask for."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from wsgiref.types import WSGIApplication

from bot.chat.platform import File, Message, Subject
from bot.chat.question import Place, Question
from bot.chat.queue import Workflow
from bot.teams import endpoint, exports, files, jobs, places, posting, wording
from bot.teams.cards import pictures, replies
from bot.teams.tenant import Tenant
from clinagent.styled.text import Part


class Teams(Tenant):
    name = places.NAME
    command = wording.MENTION
    workflows: Sequence[Workflow] = (jobs.say, jobs.show_criteria, exports.offer, exports.send)

    read_files = files.read
    post = share_file = posting.reply
    can_announce = posting.can_announce
    announce = posting.announce
    progress = posting.progress
    finish = posting.finish
    settle = posting.settle

    def listening(self) -> AbstractContextManager[dict[str, WSGIApplication]]:
        return nullcontext({endpoint.PATH: endpoint.Endpoint(self)})

    def health(self) -> dict[str, str]:
        return {"teams": "sign-in refused" if self.token.is_refused else "ok"}

    def read_thread(self, question: Question) -> str:
        """Teams lets a bot read a thread only through Graph, with an administrator's consent."""
        return ""

    def why_no_records(self, place: Place) -> str | None:
        return wording.NO_RECORDS

    def render(self, parts: Sequence[Part], private: bool, under: Subject) -> list[Message]:
        return replies.render(parts, under)

    def upload(self, file: File) -> Message:
        """Only charts come this way, and they go inside a card. `exports.py` has the rest."""
        return pictures.card(file)
