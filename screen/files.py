"""The one way in which a file is written: whole or not at all, and never over another unless that was asked for."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from screen.errors import InputError


def check_output(path: Path, *, replace: bool = False) -> None:
    """Raises unless `writing` would take this path. Long work asks before it starts."""
    if not path.resolve().parent.is_dir():
        raise InputError(f"{path}: its folder does not exist")
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is not a regular file")
    # An empty file, as `mktemp` makes it, has nothing to lose.
    if path.exists() and path.stat().st_size and not replace:
        raise FileExistsError(f"{path}: exists already")


@contextmanager
def writing(path: Path, *, replace: bool = False, private: bool = False) -> Iterator[BinaryIO]:
    """The file appears when the block ends without an error. Only its owner can read a `private` one."""
    check_output(path, replace=replace)
    target = path.resolve()
    unfinished = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
    usual_mode = target.stat().st_mode & 0o777 if target.exists() else 0o666
    try:
        unfinished.touch(0o600 if private else usual_mode, exist_ok=False)
        with unfinished.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        check_output(path, replace=replace)
        unfinished.replace(target)
    except OSError as error:
        # A full disk names no file, and the user does not know the hidden one.
        if error.errno and error.filename in (None, str(unfinished)):
            error.filename = str(path)
        raise
    finally:
        if unfinished.exists():
            unfinished.unlink()


def write_file(path: Path, content: bytes, *, replace: bool = False, private: bool = False) -> None:
    with writing(path, replace=replace, private=private) as file:
        file.write(content)
