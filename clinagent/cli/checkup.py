"""The doctor's checks. Each makes a real, small use of the part that it checks."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import SecretStr

from bot import platforms
from clinagent import ignored_settings
from clinagent.agent.reasoner import Reasoner
from clinagent.analysis.sandbox import Sandbox
from clinagent.errors import ClinAgentError, SettingsError
from clinagent.evaluation import claims
from clinagent.records.kinds import KINDS, Source
from clinagent.screening import disclosure
from clinagent.settings import KEY_NAMES, Settings
from clinagent.sources import Sources
from clinagent.sources.http import TurnedOffError
from clinagent.state import damage
from clinagent.state.databases import open_databases

_NETWORK = "Check the network, and {} if it is set."
SENTENCES_TRIED = 6


class Result(NamedTuple):
    state: Literal["ok", "off", "warn", "FAIL"]
    """A part that is "off" is one that ClinAgent can work without."""
    found: str
    fix: str = ""


def run() -> Iterator[tuple[str, Result]]:
    for warning in ignored_settings.warnings():
        yield "Settings", Result("warn", warning)
    try:
        settings = Settings.load()
    except SettingsError as error:
        yield "Settings", Result("FAIL", str(error), "Correct that in .env or the environment.")
        return
    origin = "the environment and .env" if Path(".env").is_file() else "the environment; no .env"
    yield "Settings", Result("ok", f"read from {origin}")
    # The sources get a folder of their own, so that a bad data folder does not fail them too.
    with tempfile.TemporaryDirectory() as scratch:
        uncached = settings.model_copy(update={"data_dir": Path(scratch)})
        for result in _unsound_files(settings) or [attempt(_data_folder, settings)]:
            yield "Data folder", result
        if settings.postgres_url:
            yield "Database", attempt(_database, settings)
        for listed in platforms.ALL:
            yield listed.name, attempt(partial(_platform, listed), settings)
        yield "Model", attempt(_model, settings)
        if settings.reader_choice:
            yield "Reader", attempt(_reader, settings)
        for source in dict.fromkeys(kind.source for kind in KINDS):
            yield source, attempt(partial(_source, source), uncached)
        yield "Sandbox", attempt(_sandbox, settings)


def attempt(check: Callable[[Settings], Result], settings: Settings) -> Result:
    """The check's result, with no key in it, whatever goes wrong."""
    try:
        result = check(settings)
    except ClinAgentError as error:
        result = Result("FAIL", str(error))
    except Exception as error:
        # One broken part must not hide the others, and a library's message can quote a key.
        result = Result("FAIL", f"the check raised {type(error).__name__}")
    found = result.found
    for _, value in settings:
        if isinstance(value, SecretStr) and (secret := value.get_secret_value()):
            found = found.replace(secret, "[hidden]")
    return result._replace(found=found)


def _unsound_files(settings: Settings) -> list[Result]:
    failures = []
    for name in damage.HOLDS:
        try:
            damage.require_sound(settings.data_dir / name)
        except ClinAgentError as error:
            failures.append(Result("FAIL", str(error)))
    return failures


def _data_folder(settings: Settings) -> Result:
    try:
        open_databases(settings.model_copy(update={"database_url": None, "sample": False})).close()
        tempfile.TemporaryFile(dir=settings.data_dir).close()
    except OSError as error:
        return Result("FAIL", str(error), "Set CLINAGENT_DATA_DIR to a folder you can write to.")
    return Result("ok", str(settings.data_dir))


def _database(settings: Settings) -> Result:
    open_databases(settings).close()
    return Result("ok", f"PostgreSQL, as worker “{settings.worker_id}”")


def _platform(listed: platforms.Listed, settings: Settings) -> Result:
    if not listed.is_wanted(settings):
        return Result("off", "no tokens", listed.how_to_enable)
    return Result("ok", listed.setup().check(settings))


def _model(settings: Settings) -> Result:
    if not (choice := settings.model_choice):
        fix = "Leave CLINAGENT_MODEL unset, and set GOOGLE_API_KEY or DEEPSEEK_API_KEY."
        return Result("off", "none, so rules read questions and descriptions of patients", fix)
    try:
        Reasoner(choice).ping()
    except ClinAgentError as error:
        fix = f"Check {KEY_NAMES[choice.backend]}, CLINAGENT_MODEL and CLINAGENT_MODEL_URL."
        return Result("FAIL", f"{choice}: {error}", fix)
    patients = f"{disclosure.of_a_description(settings)} {disclosure.of_a_file(settings)}"
    return Result("ok", f"{choice} answers. For screening a patient: {patients}")


def _reader(settings: Settings) -> Result:
    choice = settings.reader_choice
    try:
        tried = list(claims.judge(claims.bundled()[:SENTENCES_TRIED], settings))
    except ClinAgentError as error:
        fix = "Check its key, CLINAGENT_READER and CLINAGENT_READER_URL. Rules check meanwhile."
        return Result("FAIL", f"{choice}: {error}", fix)
    right = sum(each.is_right for each in tried)
    found = f"{choice} judged {right} of {len(tried)} true and false sentences rightly"
    if right == len(tried):
        return Result("ok", found)
    found += "" if tried[0].was_judged else f". {tried[0].reason}"
    fix = "Score it with `clinagent eval claims`, or name a stronger model in CLINAGENT_READER."
    return Result("warn", found, fix)


def _source(name: Source, settings: Settings) -> Result:
    if settings.offline:
        return Result("off", "local records only", "Unset CLINAGENT_OFFLINE to use the service.")
    with closing(Sources(settings)) as sources:
        parts = [source for kind, source in sources.of.items() if kind.source == name]
        try:
            return Result("ok", "; ".join(source.ping() for source in parts))
        except TurnedOffError as error:
            return Result("off", "not in use", f"Set {error.setting} to use it.")
        except ClinAgentError as error:
            return Result("FAIL", str(error), _NETWORK.format(parts[0].setting_names))


def _sandbox(settings: Settings) -> Result:
    with closing(Sandbox()) as sandbox:
        if reason := sandbox.unavailable():
            fix = "Model-written code is not run here. docs/privacy.md says what it needs."
            return Result("off", reason, fix)
        if error := sandbox.run("1 + 1", {}).error:
            return Result("FAIL", error, "Reinstall ClinAgent: delete .venv and run `make setup`.")
    return Result("ok", "runs code in confinement")
