"""A patient's record file, from wherever it is, as a profile."""

from pathlib import Path

from clinagent.screening.profile import Profile
from clinagent.screening.request import DeclinedError
from clinagent.sources import uploads


def profile_in(file: Path | uploads.Upload) -> Profile:
    """Raises `DeclinedError`, which does not name the file: its name may be the patient's."""
    from clinagent.screening import fhir

    try:
        return fhir.read(uploads.bytes_of(file))
    except fhir.FhirError as error:
        raise DeclinedError(str(error)) from None
    except uploads.UploadError as error:
        raise DeclinedError(f"The file {error}") from None
