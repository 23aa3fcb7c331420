"""Teams as a `Platform`: which module does each thing that the jobs ask for."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from wsgiref.types import WSGIApplication

from bot.chat.delivery import Attempt, Refused
from bot.chat.platform import File, Message, Subject
from bot.chat.question import Place, Question
from bot.chat.queue import Workflow
from bot.teams import endpoint, places, posting
from bot.teams.cards import packing
from bot.teams.tenant import Tenant
from clinagent import Upload
from clinagent.styled.text import Part


class Teams(Tenant):
    name = places.NAME
    command = "@ClinAgent "
    workflows: Sequence[Workflow] = ()

    post = posting.reply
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

    def read_files(self, question: Question) -> tuple[list[Upload], list[str]]:
        return [], []

    def why_no_records(self, place: Place) -> str | None:
        return "FHIR files are not taken in Teams."

    def upload(self, file: File) -> Any:
        raise Refused("no files")

    def share_file(self, question: Question, uploaded: Any, attempt: Attempt) -> None:
        raise Refused("no files")

    def render(self, parts: Sequence[Part], private: bool, under: Subject) -> list[Message]:
        return packing.cards(parts)
