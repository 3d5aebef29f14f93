"""The checksums of a model folder's files. Damaged weights would load, and parse nonsense."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from fairseq_drs.base.errors import DrsError

_TEXT = (".json", ".txt")
_BLOCK_BYTES = 1 << 20


def digest_of(path: Path) -> str:
    """A file's SHA-256. A text file's line endings do not count, since git may change them."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            digest.update(block.replace(b"\r", b"") if path.suffix in _TEXT else block)
    return digest.hexdigest()


def of_files(folder: Path, paths: Iterable[Path]) -> dict[str, str]:
    """The files' checksums, by their paths within the folder."""
    return {path.relative_to(folder).as_posix(): digest_of(path) for path in sorted(paths)}


def verify(folder: Path, checksums: Mapping[str, str]) -> None:
    """Raise a `DrsError` that names the first file which is not as it was written."""
    advice = "Copy or install the model again, or export it anew."
    for name, expected in checksums.items():
        path = folder / name
        if ".." in PurePosixPath(name).parts or folder not in path.parents or not path.is_file():
            raise DrsError(f"{path}: is missing from the model. {advice}")
        try:
            found = digest_of(path)
        except OSError as error:
            raise DrsError(f"{path}: cannot read it: {error.strerror}.") from error
        if found != expected:
            raise DrsError(f"{path}: damaged (its checksum is not the model's). {advice}")
