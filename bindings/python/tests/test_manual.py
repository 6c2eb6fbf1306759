"""The example and the manual's code run as a user would run them."""

import re
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def run(*arguments, folder):
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, text=True)


def test_all_leave_the_room_and_are_plotted(tmp_path):
    output = run(PACKAGE / "examples/evacuation.py", folder=tmp_path)
    seconds = float(re.fullmatch(r"150 of 150 are out after (.*) s\.\n", output)[1])
    # Real people pass a door at somewhat under 2 a metre and second.
    assert 65 < seconds < 110
    assert (tmp_path / "evacuation.png").stat().st_size > 20_000


def test_the_manual_prints_what_it_says(tmp_path):
    page = (PACKAGE.parents[1] / "docs/python.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    assert run("-c", code, folder=tmp_path).splitlines() == re.findall(r"print.*  # (.*)", code)
