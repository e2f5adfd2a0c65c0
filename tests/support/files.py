"""Runs a command on one file in this process, which is many times quicker than a process for each."""

import tempfile
from pathlib import Path

from click.testing import CliRunner

from screen.cli import main


def run_on(content, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "file").write_text(content, "utf-8", newline="")
        return CliRunner().invoke(main, [*arguments, f"{folder}/file"], catch_exceptions=False)


def cleaned(content, *options):
    done = run_on(content, "clean", *options)
    assert done.exit_code == 0, done.stderr
    return done.stdout_bytes.decode()
