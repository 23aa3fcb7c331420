"""A patient's record file, from wherever it is. No message names it: the name may be theirs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from clinagent.screening import description
from clinagent.screening.profile import Profile
from clinagent.screening.request import DeclinedError, Form, Request
from clinagent.sources import uploads
from clinagent.sources.uploads import Upload, UploadError
from clinagent.tools.lists import MAX_FILES, read_files

File = str | Path | Upload

SEVERAL = (
    "That is more than one record file. Send one patient's record as one file; "
    "NDJSON files can be joined end to end."
)
BESIDE_A_FILE = "Of a message that comes with a record file, I read only NCT IDs and a place."


def profile_in(file: Path | Upload) -> Profile:
    """Raises `DeclinedError`."""
    from clinagent.screening import fhir

    try:
        return fhir.read(uploads.bytes_of(_loaded(file)))
    except fhir.FhirError as error:
        raise DeclinedError(str(error)) from None
    except UploadError as error:
        raise DeclinedError(f"The file {error}") from None


def sort_out(files: Sequence[File], message: str) -> tuple[Request | None, Sequence[File]]:
    """A screening if a record is among the files, against any list beside it. Or else the files.

    Raises `DeclinedError`, or `UploadError` for such a list.
    """
    if len(files) > MAX_FILES:
        return None, files
    loaded = [_loaded(file) for file in files]
    records = [each for each in loaded if isinstance(each, Upload) and uploads.is_fhir(each.data)]
    if not records:
        return None, loaded
    if records[1:]:
        raise DeclinedError(SEVERAL)
    profile = profile_in(records[0])
    others = [each for each in loaded if each is not records[0]]
    listed = read_files(others, with_question=True)
    notices = [*profile.notices, *listed.notices, *[BESIDE_A_FILE] * bool(message)]
    request = Request(
        record=profile.model_copy(update={"notices": notices}),
        trials=listed.ids,
        suggested=Form(place=description.by_rules(message).place),
    )
    return request, []


def _loaded(file: File) -> File:
    """In memory, since a pipe can be read only once. Whoever reads it next reports any fault."""
    if isinstance(file, Upload):
        return file
    with suppress(OSError, ValueError), Path(file).open("rb") as opened:
        return Upload(Path(file).name, opened.read(uploads.MAX_BYTES + 1))
    return file
