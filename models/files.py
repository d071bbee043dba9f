"""Writing a file so that a failure leaves no part of it, and any older one as it was."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from antinode.physics.errors import AntinodeError, InputError


def output_format(path: Path, offered: Collection[str]) -> str:
    """The path's suffix in lower case, which has to be one of those offered."""
    if path.suffix.lower() not in offered:
        raise InputError(f"Cannot write {path}: end its name with {' or '.join(offered)}.")
    return path.suffix.lower()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path with the same suffix, which becomes `path` if the block succeeds."""
    draft = path.with_name(f".{path.stem[:100]}.{os.getpid()}{path.suffix.lower()}")
    try:
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder. Give the name of a file.")
        try:
            draft.touch()
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise AntinodeError(f"Cannot write {path}: {cause}. Choose another place.") from error
