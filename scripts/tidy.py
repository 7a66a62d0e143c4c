"""Runs clang-tidy on every compiled file, skipping those that passed before and have not changed since.

What passed is recorded in .ci/tidy-passed.txt. Commit that file, so that a new machine need not check everything again.
"""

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
PASSED = ROOT / ".ci/tidy-passed.txt"


@cache
def project_includes(file: Path) -> list[Path]:
    folders = [file.parent, ROOT / "include", ROOT / "src", ROOT / "tests", ROOT / "tools"]
    names = re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
    return [folder / name for name in names for folder in folders if (folder / name).exists()]


@cache
def settings() -> bytes:
    version = subprocess.run(["clang-tidy", "--version"], capture_output=True, check=True).stdout
    return b"".join(re.findall(rb"version \d+", version)) + (ROOT / ".clang-tidy").read_bytes()


def record_of(source: Path) -> str:
    """A line that changes with the file, the project's headers that it reaches, and the checks."""
    files = [source]
    for file in files:
        files += [header for header in project_includes(file) if header not in files]
    digest = hashlib.sha256(b"\0".join([settings(), *(file.read_bytes() for file in files)])).hexdigest()
    return f"{source.relative_to(ROOT)} {digest[:16]}\n"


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


def single_files(entry: dict[str, str]) -> list[dict[str, str]]:
    """The files of a unity batch, each with the batch's flags. Checking them alone also finds missing includes."""
    file = Path(entry["file"])
    if file.parent.name != "Unity":
        return [entry]
    return [entry | {"file": name} for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)]


def check(entry: dict[str, str]) -> bool:
    command = ["clang-tidy", "--quiet", entry["file"], "--", *clang_arguments(entry["command"])]
    result = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    commands = [e for batch in json.loads((build / "compile_commands.json").read_text()) for e in single_files(batch)]
    entries = {record_of(Path(e["file"])): e for e in commands if not Path(e["file"]).is_relative_to(build)}
    passed = entries.keys() & set(PASSED.read_text().splitlines(keepends=True) if PASSED.exists() else [])
    changed = [record for record in entries if record not in passed]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for record, clean in zip(changed, pool.map(lambda record: check(entries[record]), changed), strict=True):
            if clean:
                passed.add(record)
                PASSED.write_text("".join(sorted(passed)))
    print(f"clang-tidy: checked {len(changed)} of {len(entries)} files; findings in {len(entries) - len(passed)}")
    return 0 if len(passed) == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main())
