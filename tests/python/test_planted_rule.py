"""The small size of the study in tests/study, through the real commands and encoders."""

import subprocess
import sys

import pytest
from support import ROOT


@pytest.mark.slow
def test_the_commands_learn_a_planted_editing_rule(bin_dir, shared_data, tmp_path):
    command = [sys.executable, ROOT / "tests/study/run_study.py", bin_dir, shared_data, tmp_path, "--size", "small"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "| pass |" in result.stdout
