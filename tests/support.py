"""What several test files need."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).absolute().parent.parent
VECTORS = Path(os.environ.get("WIDEBENCH_VECTORS", ROOT.parent / "shared" / "vectors"))
WIDEBENCH = (sys.executable, "-m", "widebench")


def lacking(what):
    """Skips for want of something installable, except in CI, which must install it."""
    if os.environ.get("WIDEBENCH_REQUIRE_TOOLS"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}")


def require_tool(name):
    return shutil.which(name) or lacking(name)


def public_vectors(name=""):
    if not VECTORS.is_dir():
        pytest.skip("needs the public vector files; set WIDEBENCH_VECTORS to their folder")
    return VECTORS / name


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)


def widebench(*arguments, cwd=None, env=None, prefix=()):
    """Runs the command as a user would."""
    result = subprocess.run(
        [*prefix, *WIDEBENCH, *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | (env or {}),
    )
    return Outcome(result.returncode, result.stdout, result.stderr)


def assert_usage_error(outcome, *words):
    assert outcome.status == 2, outcome.err
    assert outcome.err.count("\n") == 1, outcome.err
    assert all(word in outcome.err for word in words), outcome.err
