"""The core's words fit every front end, and the command line adds its own flags."""

import ast
import re
from pathlib import Path
from typing import get_args

import pytest
from typer.testing import CliRunner

import homebase
from homebase import NotAllowed
from homebase.cli import app
from homebase.cli.hints import hint
from homebase.common.errors import Remedy
from tests.conftest import HOUSEHOLD

PACKAGE = Path(homebase.__file__).parent
# Command lines of their own, and what writes one out: a service file, and the command that repeats a reading.
COMMAND_LINES = ("cli/", "training/", "daemon/service_files.py", "evaluation/runner.py", "tui/pages/evals.py")
FLAG = re.compile(r"(?<![\w-])--(?!colour)[a-z]")  # that one is CSS


def strings_in(path):
    """Without docstrings, which no user is shown."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def test_no_string_outside_the_command_line_holds_a_flag():
    files = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    flagged = {name for name, path in files.items() if any(map(FLAG.search, strings_in(path)))}
    assert "cli/hints.py" in flagged
    assert [name for name in flagged if not name.startswith(COMMAND_LINES)] == []


@pytest.mark.parametrize("remedy", get_args(Remedy))
def test_the_command_line_has_a_flag_for_each_remedy(remedy):
    assert FLAG.search(hint(remedy, Path("home")))


def test_only_the_command_line_says_how_to_sign_in(real_home):
    with pytest.raises(NotAllowed, match=r"^Only an adult can resume Homebase\.$"):
        real_home.session().pausing.resume()
    result = CliRunner().invoke(app, ["resume", "--home", str(real_home.folder.root)])
    assert (result.exit_code, result.stderr) == (1, "Only an adult can resume Homebase. Add --as NAME.\n")


def test_a_damaged_home_is_named_in_the_way_to_restore_it(tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/household.yaml").write_text(HOUSEHOLD)
    (tmp_path / "broken/homebase.db").write_bytes(b"no database" * 100)
    for command in ("agenda", "doctor"):
        said = CliRunner().invoke(app, [command, "--home", str(tmp_path / "broken")]).output
        assert "homebase restore" in said and f"--home {tmp_path / 'broken'} --as NAME" in said
