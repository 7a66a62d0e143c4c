"""Runs a command, and gives its time and peak memory."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str = ""
    cpu_seconds: float = 0


def measure(*command: str | Path) -> Run:
    """A child's peak begins at its parent's size, so a small process of this file stands between."""
    result = subprocess.run([sys.executable, "-S", __file__, *command], stdout=subprocess.PIPE, text=True, check=True)
    output, _, figures = result.stdout.rpartition("\n")
    seconds, megabytes, cpu_seconds = json.loads(figures)
    return Run(seconds, megabytes, output, cpu_seconds)


if __name__ == "__main__":
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
    figures = [time.perf_counter() - began, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime]
    print("\n" + json.dumps(figures), end="")
    sys.exit(status != 0)
