"""Compiles every file of a Linux build for macOS on Apple silicon, as far as the compiler's front end goes.

The arguments are Zig's environment, the build folder and, to check less than everything, parts of the files' paths.
The libraries' headers are those of the Linux build, and nothing is linked.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def clang_for_macos(environment: Path) -> list[str]:
    headers = ("libcxx/include", "libcxxabi/include", "include", "libc/include/any-macos-any")
    # Zig configures libc++ on the command line.
    settings = ("ABI_VERSION=1", "ABI_NAMESPACE=__1", "PSTL_BACKEND_SERIAL", "DISABLE_AVAILABILITY")
    return [
        f"{environment}/bin/zig",
        *("clang", "--target=arm64-apple-macos13", "-nostdinc", "-ferror-limit=0"),
        *(f"-isystem{environment}/lib/zig/{folder}" for folder in headers),
        *(f"-D_LIBCPP_{setting}" for setting in (*settings, "HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE")),
        *("-Wall", "-Wextra", "-Wno-missing-field-initializers", "-Werror"),
    ]


def main() -> int:
    environment, build, *wanted = sys.argv[1:]
    clang = clang_for_macos(Path(environment))
    entries = json.loads(Path(build, "compile_commands.json").read_text())
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        commands, precompiled = [], f"{scratch}/tensors.pch"
        for entry in entries:
            compiler, *words = shlex.split(entry["command"])
            flags = [word for word in words[: words.index("-o")] if not word.startswith(("-W", "-O", "-f"))]
            command = [*clang, f"-idirafter{Path(compiler).parent.parent}/include", *flags]
            if "-include" in command:
                at = command.index("-include")
                del command[at : at + 2]
                if "c++-header" in flags:
                    header = Path(__file__).parent.parent / "src/nn/precompiled.h"
                    subprocess.run([*command, "-fpch-instantiate-templates", header, "-o", precompiled], check=True)
                    continue
                command += ["-include-pch", precompiled]
            if any(part in entry["output"] for part in wanted or [""]):
                commands.append([*command, "-fsyntax-only", entry["file"]])
        failed = sum(result.returncode != 0 for result in pool.map(subprocess.run, commands))
    print(f"macOS: compiled {len(commands)} units; errors in {failed}")
    return 1 if failed or not commands else 0


if __name__ == "__main__":
    sys.exit(main())
