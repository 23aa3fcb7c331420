"""Internal: a team's own list of trials, from a file. Only its ids leave this package.

A sheet may hold patient data, so messages name sheets, rows and columns by position alone.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from clinagent import markup, privacy
from clinagent.records.text import clip
from clinagent.sources.uploads import delimited, workbook
from clinagent.sources.uploads.choice import Listed, choose
from clinagent.sources.uploads.sheet import MAX_IDS, NoIds, Sheet, UploadError

__all__ = ["MAX_BYTES", "MAX_IDS", "Listed", "NoIds", "Upload", "UploadError", "name_of", "read"]

MAX_BYTES = 50_000_000

_FHIR = re.compile(rb"""xmlns=["']http://hl7\.org/fhir["']|"resourceType"\s*:""")
_OTHER_KINDS = {
    (b"%PDF",): "a PDF",
    (b"\xd0\xcf\x11\xe0",): "an old Office file, such as .xls, or one locked with a password",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "an image",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a"): "a compressed archive",
}


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory."""

    name: str
    data: bytes = field(repr=False)


def name_of(file: str | Path | Upload) -> str:
    name = file.name if isinstance(file, Upload) else Path(file).name
    name = markup.printable(markup.encodable(name))
    name = privacy.redact_file_name(name).text
    return clip(" ".join(name.split()), 80) or "The file"


def read(file: str | Path | Upload) -> Listed:
    """The file's list, or an `UploadError` that names the file and the cause."""
    try:
        return choose(_sheets(bytes_of(file)))
    except UploadError as error:
        raise type(error)(f"{name_of(file)} {error}") from None


def is_fhir(data: bytes) -> bool:
    """Whether it is a patient's record. Told without parsing, so also of one that is damaged."""
    # Without its zero bytes, UTF-16 reads as ASCII.
    narrow = data.replace(b"\0", b"")
    return (b"resourceType" in narrow or b"hl7.org" in narrow) and bool(_FHIR.search(narrow))


def bytes_of(file: str | Path | Upload) -> bytes:
    """Raises an `UploadError` whose words follow the file's name."""
    return file.data if isinstance(file, Upload) else _bytes(Path(file))


def _bytes(path: Path) -> bytes:
    try:
        _require_size(path.stat().st_size)
        # A pipe has no size to check.
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except IsADirectoryError:
        raise UploadError("is a folder, not a file.") from None
    except OSError as error:
        raise UploadError(f"could not be opened: {error.strerror}.") from None
    except ValueError:
        raise UploadError("is not a valid path.") from None


def _sheets(data: bytes) -> list[Sheet]:
    """By what the bytes are, since a name's ending is often wrong."""
    _require_size(len(data))
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return workbook.sheets(data)
    for signatures, kind in _OTHER_KINDS.items():
        if data.startswith(signatures):
            raise UploadError.wrong_kind(kind)
    if data[8:12] in (b"WEBP", b"heic", b"avif"):
        raise UploadError.wrong_kind("an image")
    return [delimited.sheet(data)]


def _require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UploadError.too_large(f"is over the limit of {MAX_BYTES // 10**6} MB")
