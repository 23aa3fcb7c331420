"""One screening from start to end, as steps of a question's trace. No step names a fact."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from clinagent import markup, waiting
from clinagent.answer import Draft, Screening, Status, Usage
from clinagent.check.reader import Reader
from clinagent.records.text import count_of, first_few
from clinagent.records.vocabulary import OPEN
from clinagent.screening import finding, gates, intake, judging, tables, worksheet
from clinagent.screening.finding import Candidates
from clinagent.screening.judging import Judged
from clinagent.screening.request import MOST_READ, Case, DeclinedError, Request, Thread
from clinagent.settings import Settings
from clinagent.sources import SourceError
from clinagent.sources.query import TrialQuery
from clinagent.tools import Research
from clinagent.tools.result import ToolResult
from clinagent.tools.tool import Context

T = TypeVar("T")

NO_CONDITION = (
    "I have no condition to search for. Name the trials to screen against, or give the "
    "condition: in the form, or with --condition."
)
NO_MODEL = (
    "No model read the criteria. Code applied age, sex and place, and flagged those that name a "
    "listed medicine or its class."
)
NOT_SHARED = "A record file's facts go to a model only if CLINAGENT_SHARE_RECORDS is set."
WRONG_LIMIT = f"The number of trials to read should be from 1 to {MOST_READ}."


@dataclass(frozen=True)
class Screened:
    draft: Draft
    case: Case | None = None
    screenings: list[Screening] = field(default_factory=list)
    was_read: bool = False
    """A model judged at least one of the trials."""
    usage: Usage = field(default_factory=Usage)


class _FailedError(Exception):
    """A step failed, and its message says why."""


class Screener:
    """Serves one question."""

    def __init__(self, research: Research, model: Reader | None, settings: Settings) -> None:
        self._research, self._model, self._settings = research, model, settings
        self._registry = research.sources.registry

    def run(self, request: Request, note: str, thread: Thread) -> Screened:
        try:
            return self._run(request, note, thread)
        except DeclinedError as error:
            return _without_worksheet("declined", str(error))
        except (_FailedError, SourceError) as error:
            return _without_worksheet("failed", str(error))

    def _run(self, request: Request, note: str, thread: Thread) -> Screened:
        if not 1 <= request.limit <= MOST_READ:
            raise DeclinedError(WRONG_LIMIT)
        listed = self._research.attached and self._research.attached.result_set
        if listed and not request.trials:
            request = request.model_copy(update={"result_set": listed.name})
        case = self._step(
            "read_patient",
            "Read the patient's description",
            lambda context: self._case(request, note, thread),
        )
        self._research.patient_data = "file" if case.profile.from_file else "note"
        if not (case.trials or case.profile.conditions or request.result_set):
            raise DeclinedError(" ".join([*case.profile.notices, NO_CONDITION]))
        query = finding.query_of(case)
        found = self._step(
            "find_trials",
            "Find trials",
            lambda context: self._find(case, query, request.result_set, context),
        )
        if not found.trials:
            nothing = "No open trial matches. Try a broader condition, or another city."
            said = [*case.profile.notices, *(found.notices or [nothing])]
            return _without_worksheet("declined", " ".join(said), case)
        if case.trials or request.result_set:
            case = case.model_copy(update={"trials": [trial.id for trial in found.trials]})
        judged = self._step(
            "read_criteria",
            "Go through each trial's criteria",
            lambda context: self._judge(case, query, found, context),
        )
        return self._worksheet(case, query, found, judged)

    def _step(self, name: str, purpose: str, work: Callable[[Context], tuple[T, ToolResult]]) -> T:
        made: list[T | DeclinedError] = []

        def run(context: Context) -> ToolResult:
            try:
                value, result = work(context)
            except DeclinedError as error:
                made.append(error)
                return ToolResult("", "Declined.")
            made.append(value)
            return result

        result = self._research.perform(name, purpose, run)
        waiting.stop_if_cancelled()
        if not made:
            raise _FailedError(result.summary)
        if isinstance(made[0], DeclinedError):
            raise made[0]
        return made[0]

    def _case(self, request: Request, note: str, thread: Thread) -> tuple[Case, ToolResult]:
        shares = self._settings.share_records
        case = intake.case_of(request, note, thread, self._model, shares_records=shares)
        return case, ToolResult("", f"{count_of(len(case.profile.lines), 'fact')}.")

    def _find(
        self, case: Case, query: TrialQuery, result_set: str, context: Context
    ) -> tuple[Candidates, ToolResult]:
        if result_set and (earlier := context.named(result_set)):
            found = finding.among(earlier.query, case.profile, self._registry)
        elif case.trials:
            found = finding.named(case.trials, self._registry)
        elif case.profile.conditions:
            may_guess = bool(self._model_for(case))
            found = finding.search(
                case.profile, query, self._registry, context.report, may_guess=may_guess
            )
        else:
            raise DeclinedError(NO_CONDITION)
        summary = f"{count_of(len(found.trials), 'trial')} found."
        return found, ToolResult("", summary, coverage=[found.coverage])

    def _judge(
        self, case: Case, query: TrialQuery, found: Candidates, context: Context
    ) -> tuple[list[Judged], ToolResult]:
        profile = case.profile
        # Those that age or sex rules out cost no call, so they use up none of the limit.
        barred = [trial for trial in found.trials if gates.person(profile, trial)]
        rest = [trial for trial in found.trials if not gates.person(profile, trial)]
        chosen = finding.with_sites([*rest[: case.limit], *barred[:MOST_READ]], self._registry)
        if model := self._model_for(case):
            with waiting.within(self._settings.question_seconds):
                judged = judging.by_model(model, profile, chosen, query, context.report)
        else:
            judged = [judging.by_code(profile, trial, query) for trial in chosen]
        judged = judging.in_order(judged)
        read = sum(each.was_read for each in judged)
        # By ids alone, so that what a later turn is told of this search holds no fact.
        every = TrialQuery.model_construct(nct_ids=[trial.id for trial in found.trials])
        return judged, ToolResult(
            "",
            f"{read} of {count_of(len(judged), 'trial')} read by a model.",
            retrieved=[each.trial.id for each in judged],
            coverage=[found.coverage.model_copy(update={"seen": len(judged)})],
            result_set=context.result_set(every, len(found.trials)),
        )

    def _model_for(self, case: Case) -> Reader | None:
        return None if case.profile.from_file and not self._settings.share_records else self._model

    def _worksheet(
        self, case: Case, query: TrialQuery, found: Candidates, judged: list[Judged]
    ) -> Screened:
        screenings = [
            each.screening.model_copy(update={"site": tables.site(each.trial, query)})
            for each in judged
        ]
        verdicts = {each.trial: each.verdict for each in screenings}
        others = [trial for trial in found.trials if trial.id not in verdicts]
        first, *rest = tables.shown(judged, query)
        whole = tables.in_full(case.profile, judged, others, query)
        shown = [first.model_copy(update={"in_full": whole}), *rest]
        self._research.tables += shown
        self._research.shown = list(verdicts)
        notices = [*case.profile.notices, *found.notices, *_problems(judged), *_closed(judged)]
        if not self._model_for(case):
            notices.append(f"{NO_MODEL} {NOT_SHARED}" if self._model else NO_MODEL)
        draft = Draft(text=worksheet.text(case, query, found, judged, shown), notices=notices)
        kept = case.model_copy(update={"verdicts": verdicts})
        return Screened(draft, kept, screenings, any(each.was_read for each in judged))


def _problems(judged: list[Judged]) -> list[str]:
    unread: dict[str, list[str]] = {}
    for each in judged:
        if each.problem and not each.barred_by:
            unread.setdefault(each.problem, []).append(each.trial.id)
    return [
        f"{nct_ids[0] + ' was' if len(nct_ids) == 1 else f'{len(nct_ids)} trials were'} "
        f"not read. {problem}"
        for problem, nct_ids in unread.items()
    ]


def _closed(judged: list[Judged]) -> list[str]:
    """Only a place rules such a trial out, since a named trial is screened whatever its status."""
    closed = [
        f"{each.trial.id} ({each.trial.status_text.lower()})"
        for each in judged
        if each.trial.status and each.trial.status not in OPEN and not each.barred_by
    ]
    return [f"Not recruiting: {first_few(closed)}."] if closed else []


def _without_worksheet(status: Status, message: str, case: Case | None = None) -> Screened:
    return Screened(Draft(text=markup.escape(message), status=status), case)
