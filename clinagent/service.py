"""ClinAgent: wires the parts together, and sees that every question ends in one answer."""

import logging
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from clinagent import exports, faults, ignored_settings, limits, markup, privacy, sample, stats
from clinagent.agent import memory, patients
from clinagent.agent.graph import Conversations, Question, Work
from clinagent.agent.reading import ReadingModel
from clinagent.analysis import charts
from clinagent.analysis.sandbox import Sandbox
from clinagent.answer import Answer, Chart, Finding, Progress, Status, Step
from clinagent.check.checker import check
from clinagent.check.shelf import Shelf
from clinagent.check.spelling import as_markdown
from clinagent.direct import LIST_THEM
from clinagent.errors import ClinAgentError
from clinagent.limits import MAX_CONTEXT, MAX_QUESTION
from clinagent.records import ids
from clinagent.screening.files import profile_in, sort_out
from clinagent.screening.profile import Profile
from clinagent.screening.request import NO_NOTE, USUALLY_READ, DeclinedError, Form, Request
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.sources.cache_file import REBUILT
from clinagent.sources.uploads import Upload, UploadError
from clinagent.state import retention
from clinagent.state.answers import Answers
from clinagent.state.databases import open_databases
from clinagent.state.patient_data import Marks
from clinagent.tools import Research
from clinagent.tools.lists import FOR_THE_MODEL, Attached, answered_without, read_files
from clinagent.waiting import Stopped, Waiter, on_behalf_of, stop_if_cancelled

log = logging.getLogger(__name__)

STOPPED = "Stopped before there was an answer."
BROKEN = (
    "Something went wrong on my side, so I have no answer. Please ask again. "
    "If it keeps happening, the log has details for whoever runs ClinAgent."
)
EMPTY = "The question is empty. Ask about a trial, a drug or a condition."
NOT_SAVED = "This answer could not be saved, so a follow-up will not remember it."
NO_READER = "There is no model to read with. Set a model's key, or CLINAGENT_READER."

OnStep = Callable[[Progress], None]


class ClinAgent:
    """Answers questions about clinical trials. One instance serves any number of threads.

    The public methods are `ask`, `screen`, `check`, `export`, `draw`, `forget` and `close`.
    Internal, for the bot and the command line: its parts `settings`, `sources`, `databases`,
    `store`, `conversations` and `expiry`, and `respond`, `recall` and `warm_up`.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.load()
        for warning in ignored_settings.warnings():
            log.warning(warning)
        with ExitStack() as parts:
            self.databases = parts.enter_context(closing(open_databases(self.settings)))
            open_sources = sample.sources if self.settings.sample else Sources
            self.sources = parts.enter_context(closing(open_sources(self.settings)))
            self._sandbox = parts.enter_context(closing(Sandbox()))
            self._shelf = Shelf(self.sources)
            self.conversations = Conversations(self.databases, self.settings, self._shelf)
            self.store = self.databases.store
            self._answers = Answers(self.databases.store)
            self.expiry = retention.PatientExpiry(self.databases, self.conversations)
            self.expiry.hourly()
            self._parts = parts.pop_all()

    def ask(
        self,
        question: str,
        conversation: str | None = None,
        *,
        files: Sequence[str | Path | Upload] = (),
        question_id: str | None = None,
        asker: str | None = None,
        on_step: OnStep | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> Answer:
        """Answer a question. A failure is an answer too, with the status "failed"."""
        files = [files] if isinstance(files, str | Path | Upload) else files
        asked = Question(question_id or _new_id(), conversation or _new_id(), question, asker)
        return self.respond(asked, files, on_step, cancelled)

    def screen(
        self,
        patient: str | Path | Upload | Profile,
        trials: Sequence[str] = (),
        near: str | None = None,
        limit: int = USUALLY_READ,
        asker: str | None = None,
        *,
        conversation: str | None = None,
        question_id: str | None = None,
        on_step: OnStep | None = None,
        cancelled: Callable[[], bool] | None = None,
        form: Form | None = None,
    ) -> Answer:
        """A worksheet of trials for the patient in a note or a FHIR file. Nothing is raised.

        Internal: `form`, and a `Profile` that was read from a file already.
        """
        note = patient.strip() if isinstance(patient, str) else ""
        asked = Question(question_id or _new_id(), conversation or _new_id(), note, asker)
        try:
            record = profile_in(patient) if isinstance(patient, Path | Upload) else patient
        except DeclinedError as error:
            return _logged(_plain_answer(asked, "declined", str(error)))
        form = form or Form()
        request = Request(
            record=None if isinstance(record, str) else record,
            form=form.model_copy(update={"place": near or form.place}),
            trials=[trials] if isinstance(trials, str) else list(trials or ()),
            limit=limit,
        )
        return self.respond(replace(asked, screening=request), (), on_step, cancelled)

    def respond(
        self,
        asked: Question,
        files: Sequence[str | Path | Upload] = (),
        on_step: OnStep | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> Answer:
        """Internal: `ask`, for a question that may carry a thread's context or a command's rule."""
        typed = markup.encodable(asked.text.strip())
        text = privacy.redact(typed[:MAX_QUESTION], about_a_patient=bool(asked.screening)).text
        if asked.screening and not markup.printable(text).strip():
            text = NO_NOTE
        elif files and not markup.printable(text).strip():
            text = LIST_THEM
        # Redacted first, because a cut could part an identifier from its label.
        heard = privacy.redact(markup.encodable(asked.context)[-4 * MAX_CONTEXT :]).text
        asked = replace(asked, text=text, context=heard[-MAX_CONTEXT:].strip())
        if refusal := limits.refusal(typed) or ("" if markup.printable(text).strip() else EMPTY):
            return _logged(_plain_answer(asked, "declined", refusal))
        self.expiry.hourly()
        waiter = Waiter(asked.asker, cancelled)
        try:
            with self.databases.lock(asked.conversation), on_behalf_of(waiter):
                if finished := self.recall(asked.id, asked.conversation):
                    return finished
                record, files = sort_out(files, typed and text)
                if record:
                    asked = replace(asked, text=text if typed else NO_NOTE, screening=record)
                attached = read_files(files, with_question=text != LIST_THEM) if files else None
                report = _harmless(on_step, asked)
                answer = self._saved(self._answer(asked, attached, report))
        except (UploadError, DeclinedError) as error:
            answer = _plain_answer(asked, "declined", str(error))
        except Exception as error:
            answer = _failure(asked, error, steps=[])
        return _logged(answer)

    def check(
        self, text: str, *, reader: bool = False, require_records: bool = False
    ) -> list[Finding]:
        """A finding for each sentence, against the trials and papers that the text names.

        Internal: `require_records`, which raises an error if one of them cannot be fetched.
        """
        limits.require_checkable(text)
        text = self.sources.papers.with_ids_for_dois(text)
        choice = self.settings.reader_choice if reader else None
        if reader and not choice:
            raise ClinAgentError(NO_READER)
        if require_records and (unread := self._shelf.fetch(ids.find_ids(text)).failures):
            record_id, problem = next(iter(unread.items()))
            raise ClinAgentError(f"{record_id} could not be fetched. {problem}")
        markdown = as_markdown(markup.encodable(text))
        report = check(markdown, self._shelf, ReadingModel(choice).reader() if choice else None)
        if report.problem and not report.was_read:
            raise ClinAgentError(report.problem)
        return [sentence.finding for sentence in report.sentences]

    def recall(self, answer_id: str, conversation: str) -> Answer | None:
        """Internal: a stored answer with its trace, if it belongs to this conversation."""
        return self._answers.get(answer_id, conversation)

    def export(
        self, answer: Answer, format: exports.Format, *, all_matches: bool = False
    ) -> exports.Export:
        """The answer's trials as CSV, its tables as XLSX, a DOCX brief, or its records as RIS."""
        if answer.fictional and not self.settings.sample:
            raise ClinAgentError("That answer is fictional. Export it with the sample in use.")
        return exports.export(answer, format, self.sources, self.draw, all_matches)

    def forget(self, asker: str) -> dict[str, int]:
        """Erase all that is stored of a person, and count it by kind, such as "answers"."""
        erased = retention.forget(self.databases, self.conversations, asker)
        # Last, since a question of theirs that was under way may have searched meanwhile.
        self.sources.cache.forget_searches()
        return dict(erased)

    def draw(self, chart: Chart) -> bytes:
        """One of an answer's charts, as a PNG."""
        return charts.png(chart)

    def warm_up(self) -> None:
        """Internal: load now what the first question to the model would wait for."""
        self.conversations.warm_up()

    def close(self) -> None:
        """Close the databases and end the sandbox. Leaving a `with` block does this."""
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _answer(self, question: Question, attached: Attached | None, on_step: OnStep) -> Answer:
        started = time.monotonic()
        turns = self._finished_turns(question.conversation)
        if attached and not attached.ids:
            question = replace(question, context=f"{question.context}\n\n{FOR_THE_MODEL}".strip())
        shares, marks = self.settings.share_records, Marks(self.store)
        seen = patients.for_a_model(turns, shares_records=shares)
        patients.mark_if_described(
            marks, question.conversation, question.id, question.asker, question.text
        )
        held = patients.follow(
            marks, question.conversation, question.id, turns, shares_records=shares
        )
        at_first = self.sources.cache.file.rebuilds
        # If the cache is rebuilt meanwhile, records look absent, so the question is run again.
        for _ in range(2):
            rebuilds = self.sources.cache.file.rebuilds
            research = Research(self.sources, self._sandbox, memory.notes(seen), on_step)
            research.patient_data = held
            try:
                stop_if_cancelled()
                if attached and attached.ids:
                    research.attach(attached)
                answer = self.conversations.answer(Work(question, research, seen), turns)
            except Exception as error:
                answer = _failure(question, error, research.trace)
                answer = answer.model_copy(
                    update={"patient_data": research.patient_data or answer.patient_data}
                )
            if rebuilds == self.sources.cache.file.rebuilds:
                break
        if attached and not attached.ids:
            answer = answered_without(attached, answer)
        if self.settings.sample:
            answer = sample.labelled(answer)
        usage = answer.usage.model_copy(update={"seconds": round(time.monotonic() - started, 3)})
        given = [question.text, question.context, *(attached.names if attached else [])]
        notices = [*privacy.notice(*given), *answer.notices]
        notices += [REBUILT] if rebuilds != at_first else []
        return answer.model_copy(update={"usage": usage, "notices": notices})

    def _finished_turns(self, conversation: str) -> list[memory.Turn]:
        """Storing its answer is what finishes a turn. A crash can leave the last one without."""
        turns = self.conversations.turns(conversation)
        if turns:
            last = self.recall(turns[-1]["id"], conversation)
            if last is None or last.status == "failed":
                return turns[:-1]
        return turns

    def _saved(self, answer: Answer) -> Answer:
        try:
            self._answers.put(answer)
        except Exception as error:
            faults.record(log, f"Saving the answer to question {answer.id}", error)
            notice = f"{NOT_SAVED} {faults.explain(error) or ''}".rstrip()
            return answer.model_copy(update={"notices": [*answer.notices, notice]})
        return answer


def _logged(answer: Answer) -> Answer:
    log.info(
        "Question finished.", extra={"question": answer.id, "figures": stats.of_answer(answer)}
    )
    return answer


def _failure(question: Question, error: Exception, steps: list[Step]) -> Answer:
    if isinstance(error, Stopped):
        message = STOPPED
    elif isinstance(error, ClinAgentError) and not faults.is_disk_full(error):
        log.warning("Question %s failed: %s", question.id, type(error).__name__)
        message = str(error)
    else:
        faults.record(log, f"Answering question {question.id}", error)
        message = faults.explain(error) or BROKEN
    return _plain_answer(question, "failed", message, steps=steps)


def _plain_answer(question: Question, status: Status, message: str, **fields: Any) -> Answer:
    return Answer(
        id=question.id,
        conversation=question.conversation,
        question=question.text[:MAX_QUESTION],
        asker=question.asker,
        status=status,
        text=markup.escape(message),
        patient_data=question.screening.patient_data if question.screening else None,
        **fields,
    )


def _harmless(on_step: OnStep | None, question: Question) -> OnStep:
    def report(progress: Progress) -> None:
        try:
            if on_step:
                on_step(progress)
        except Exception as error:
            faults.record(log, f"Reporting progress on question {question.id}", error)

    return report


def _new_id() -> str:
    return uuid.uuid4().hex
