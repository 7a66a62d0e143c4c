"""Runs clang-tidy on every compiled file, skipping those that passed before and have not changed since."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "switch-a-view-tidy"
SETTINGS = [ROOT / ".clang-tidy", ROOT / "environment.yml", ROOT / "environment-test.yml"]


@cache
def project_includes(file: Path) -> list[Path]:
    folders = [file.parent, ROOT / "include", ROOT / "src", ROOT / "tests", ROOT / "tools"]
    names = re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
    return [folder / name for name in names for folder in folders if (folder / name).exists()]


def fingerprint(source: Path) -> str:
    files = [source]
    for file in files:
        files += [header for header in project_includes(file) if header not in files]
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files + SETTINGS)).hexdigest()


def clang_arguments(command: str) -> list[str]:
    """GCC's flags for clang: with GCC's standard library, and the precompiled header as plain text."""
    compiler, *words = shlex.split(command)
    prefix = Path(compiler).parent.parent
    flags = [word for word in words[: words.index("-o")] if word not in ("-Werror", "-Winvalid-pch")]
    flags = [str(ROOT / "src/nn/precompiled.h") if word.endswith("cmake_pch.hxx") else word for word in flags]
    libstdcxx = next(prefix.glob("lib/gcc/*/*/include/c++"), None)
    sysroot = next(prefix.glob("*/sysroot"), None)
    if libstdcxx and sysroot:
        flags += [f"--gcc-install-dir={libstdcxx.parent.parent}", f"--sysroot={sysroot}", f"-isystem{prefix}/include"]
    return flags


def check(entry: dict[str, str]) -> bool:
    source = Path(entry["file"])
    stamp = PASSED / fingerprint(source)
    if stamp.exists():
        return True
    command = ["clang-tidy", "--quiet", str(source), "--", *clang_arguments(entry["command"])]
    result = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    entries = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in entries if not Path(entry["file"]).is_relative_to(build)]
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(check, entries)).count(False)
    print(f"clang-tidy: findings in {failures} of {len(entries)} files")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
