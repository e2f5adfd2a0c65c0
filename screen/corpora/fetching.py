"""Downloads a corpus with git, which checks each file against the commit that the models were made from."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from screen.corpora.sources import Source
from screen.errors import InputError


def fetched(source: Source, host: str) -> Iterator[tuple[str, bytes]]:
    """The name and the content of each of its files in the folder of corpora."""
    address = f"{host.rstrip('/')}/{source.repository}"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        wanted = [f"/{pattern}" for file in source.files for pattern in file.patterns.split()]
        # Some of the repositories hold gigabytes of sound, so only the wanted files of one commit are taken.
        for command in (
            ["init"],
            ["config", "core.autocrlf", "false"],
            ["remote", "add", "--", "origin", address],
            ["sparse-checkout", "set", "--no-cone", *wanted],
            ["fetch", "--depth=1", "--filter=blob:none", "origin", source.commit],
            ["checkout", "FETCH_HEAD"],
        ):
            done = subprocess.run(["git", *command], cwd=root, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            if done.returncode:
                cause = next((line for line in done.stderr.splitlines() if line.startswith("fatal")), done.stderr)
                raise InputError(f"{source.name} could not be fetched from {address}: {cause.strip()}")
        for file in source.files:
            found = [sorted(root.glob(pattern)) for pattern in file.patterns.split()]
            if not all(found):
                raise InputError(f"{address} does not hold {file.patterns}")
            yield file.name, file.pack(root, [path for paths in found for path in paths])
