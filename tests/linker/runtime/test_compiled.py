import os
import subprocess
import sys

import pytest

CALLER = """
from callee import OFFSET, scaled
from linkwalk.runtime.compiled import kernel

@kernel
def total(value):
    return scaled(value) + OFFSET
"""
CALLEE = """
from linkwalk.runtime.compiled import kernel_function
OFFSET = {}

@kernel_function
def scaled(value):
    return value * {}
"""


@pytest.fixture
def result(tmp_path):
    def run(offset, factor):
        (tmp_path / "callee.py").write_text(CALLEE.format(offset, factor))
        script = "from caller import total; print(total(1), len(total.stats.cache_hits))"
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=env, text=True
        ).split()

    (tmp_path / "caller.py").write_text(CALLER)
    return run


def test_a_kernel_is_compiled_again_only_after_an_edit_to_what_it_uses(result):
    assert [result(0, 2), result(0, 2), result(0, 3), result(10, 3)] == [
        ["2", "0"], ["2", "1"], ["3", "0"], ["13", "0"],
    ]  # fmt: skip
