"""The manual's examples. A block's fence names the extra that it needs, after the language."""

import re
import subprocess
import sys

from tests.support.cluster import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, fence):
    return re.findall(rf"^```{fence}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def assert_runs(program, folder):
    (folder / "example.py").write_text(program, "utf-8")
    done = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True, timeout=110, cwd=folder)
    assert done.returncode == 0, done.stderr
