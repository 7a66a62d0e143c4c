"""Runs clang-tidy on every compiled file that has not passed before in its present state.

Most of clang-tidy's time goes to the libraries' headers, so files with the same flags are joined into one text and
checked together, over a precompiled header. They are joined and not included, since some checks read only the main
file. A file that the build compiles in a unity batch is also parsed alone, which finds a missing include.

Each pass leaves an empty file in $XDG_CACHE_HOME/switch-a-view-tidy, named by a hash of everything that it depended on.
"""

import bisect
import hashlib
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "switch-a-view-tidy"
BATCH_SIZE = 24
SLOW_HEADERS = ("filesystem", "fmt/format.h", "nlohmann/json.hpp", "spdlog/spdlog.h", "ATen/ATen.h")


@cache
def matches(pattern: str, file: Path) -> list[str]:
    return re.findall(pattern, file.read_text(), re.MULTILINE | re.DOTALL)


def quoted_includes(file: Path) -> list[str]:
    return matches(r'^#include "(.+?)"', file)


@cache
def clang_tidy_version() -> str:
    return str(re.findall(r"version (\S+)", subprocess.check_output(["clang-tidy", "--version"], text=True))[0])


@cache
def packages_by_header(environment: Path) -> dict[str, set[str]]:
    """The names and versions of the conda packages that install each header."""
    packages: dict[str, set[str]] = {}
    for record in environment.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        for file in package["files"]:
            if header := re.fullmatch(r"(?:.*/)?include/(?:c\+\+/|opencv\d/)?(.+)", file):
                packages.setdefault(header[1], set()).add(f"{package['name']} {package['version']}")
    return packages


@cache
def toolchain_flags(environment: Path) -> tuple[str, ...]:
    """Give clang the standard library and the search path that the environment's GCC has built in."""
    gcc = next(environment.glob("lib/gcc/*/*/include/c++")).parent.parent
    sysroot = next(environment.glob("*/sysroot"))
    return f"--gcc-install-dir={gcc}", f"--sysroot={sysroot}", f"-isystem{environment}/include"


@dataclass(frozen=True)
class Source:
    file: Path
    environment: Path
    flags: tuple[str, ...]
    build_header: Path | None  # The header that the build precompiles and puts before the file.
    in_unity_batch: bool

    @cached_property
    def project_files(self) -> list[Path]:
        """The file and the project's headers that it reaches."""
        folders = [Path(flag[2:]) for flag in self.flags if flag.startswith("-I")]
        files = [self.file, *filter(None, [self.build_header])]
        for file in files:
            for name, folder in itertools.product(quoted_includes(file), [file.parent, *folders]):
                if (header := folder / name) not in files and header.exists():
                    files.append(header)
        return files

    @cached_property
    def library_headers(self) -> set[str]:
        return {name for file in self.project_files for name in matches(r"^#include <(.+?)>", file)}

    @cached_property
    def record(self) -> Path:
        """Exists if the file has passed with these headers, flags, libraries and checks, in any checkout."""
        owners = packages_by_header(self.environment)
        packages = sorted({package for header in self.library_headers for package in owners.get(header, ())})
        texts = [file.read_text() for file in (Path(__file__), ROOT / ".clang-tidy", *self.project_files)]
        state = "\0".join([clang_tidy_version(), str(self.file), *self.flags, *packages, *texts])
        return PASSED / hashlib.sha256(state.replace(str(ROOT), "").encode()).hexdigest()

    @cached_property
    def private_names(self) -> set[str]:
        """What its anonymous namespaces declare, found by the layout that clang-format gives them."""
        text = "".join(matches(r"^namespace \{$(.*?)^\}  // namespace$", self.file))
        declaration = r"^(?!template|static_assert|using namespace|using [\w:]+;)(?=[A-Za-z\[])"
        declaration += r".*?(\w+)(?: final)?(?: [=:{]|[({\[;])"
        return {name for name in re.findall(declaration, text, re.MULTILINE) if not name.isupper()}

    @cached_property
    def must_be_alone(self) -> bool:
        """A program has one main, and a using-declaration that looks unused would be used by the next file."""
        names = matches(r"^using [\w:]*::(\w+);", self.file) + matches(r"^namespace (\w+) =", self.file)
        return bool(matches(r"^int main\(", self.file)) or any(len(matches(rf"\b{n}\b", self.file)) < 2 for n in names)


def read_sources(build: Path) -> Iterator[Source]:
    for entry in json.loads((build / "compile_commands.json").read_text()):
        compiler, *words = shlex.split(entry["command"])
        words = words[: words.index("-o")]
        build_header = None
        if "-include" in words:
            at = words.index("-include")
            build_header = ROOT / "src" / quoted_includes(Path(words[at + 1]))[0]
            del words[at : at + 2]
        # Warnings and optimisation change no finding, and without them more files have the same flags.
        flags = tuple(word for word in words if not word.startswith(("-W", "-O")))
        compiled = Path(entry["file"])
        is_unity = compiled.parent.name == "Unity"
        for file in [ROOT / name for name in quoted_includes(compiled)] if is_unity else [compiled]:
            if not file.is_relative_to(build):
                yield Source(file, Path(compiler).parent.parent, flags, build_header, is_unity)


def form_batches(sources: Sequence[Source]) -> list[list[Source]]:
    def go_together(first: Source, second: Source) -> bool:
        alike = (first.flags, first.build_header) == (second.flags, second.build_header)
        return alike and not (first.must_be_alone or second.must_be_alone or first.private_names & second.private_names)

    batches: list[list[Source]] = []
    for source in sources:
        for batch in batches:
            if len(batch) < BATCH_SIZE and all(go_together(source, other) for other in batch):
                batch.append(source)
                break
        else:
            batches.append([source])
    return sorted(batches, key=len, reverse=True)


class Checker:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.numbers = itertools.count()
        self.compiler = f"clang++-{clang_tidy_version().partition('.')[0]}"
        self.precompiled: dict[tuple[str, ...], Path] = {}

    def precompile_command(self, sources: Sequence[Source]) -> tuple[str, ...]:
        """It holds only headers that the files include anyway, so it hides no missing include."""
        headers = [name for name in SLOW_HEADERS if any(name in source.library_headers for source in sources)]
        flags = [flag for flag in sources[0].flags if not flag.startswith((f"-I{ROOT}", "-DSAV_"))]
        includes = [word for name in headers for word in ("-include", name)]
        return self.compiler, *flags, *toolchain_flags(sources[0].environment), *includes

    def precompile(self, command: tuple[str, ...]) -> None:
        output = self.scratch / f"{next(self.numbers)}.pch"
        empty = output.with_suffix(".hpp")
        empty.touch()
        subprocess.run([*command, "-fpch-instantiate-templates", "-w", empty, "-o", output], check=True)
        self.precompiled[command] = output

    def flags(self, sources: Sequence[Source]) -> list[str]:
        flags = [*sources[0].flags, *toolchain_flags(sources[0].environment)]
        if header := self.precompiled.get(self.precompile_command(sources)):
            flags += ["-include-pch", str(header)]
        if sources[0].build_header:
            flags += ["-include", str(sources[0].build_header)]
        return flags + [f"-iquote{folder}" for folder in sorted({source.file.parent for source in sources})]

    def parses_alone(self, source: Source) -> bool:
        command = [self.compiler, "-fsyntax-only", "-w", str(source.file), *self.flags([source])]
        return subprocess.run(command, check=False).returncode == 0

    def tidy(self, batch: Sequence[Source]) -> list[Source]:
        """Prints the findings, and returns the files that have none."""
        texts = [source.file.read_text() for source in batch]
        lines_before = [0, *itertools.accumulate(text.count("\n") for text in texts)]
        joined = self.scratch / f"{next(self.numbers)}.cpp"
        joined.write_text("".join(texts))
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(joined), "--", *self.flags(batch)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode == 0:
            return list(batch)

        def in_own_file(place: re.Match[str]) -> str:
            index = bisect.bisect_left(lines_before, int(place[1])) - 1
            return f"{batch[index].file}:{int(place[1]) - lines_before[index]}"

        report = re.sub(rf"{re.escape(str(joined))}:(\d+)", in_own_file, result.stdout)
        report = re.sub(r"(?m)^[ \d]{5,} \| ", "    ", report)  # The margin has the joined text's line numbers.
        blamed = set(map(Path, re.findall(r"^(\S.*?):\d+:\d+: error: ", report, re.MULTILINE)))
        clean = [source for source in batch if blamed.isdisjoint(source.project_files)]
        if "[clang-diagnostic-error]" in report or len(clean) == len(batch):
            # The files may not compile together though each does alone.
            if half := len(batch) // 2:
                return self.tidy(batch[:half]) + self.tidy(batch[half:])
            clean, report = [], report + result.stderr
        print(report, flush=True)
        return clean

    def check(self, batch: Sequence[Source]) -> None:
        for source in self.tidy(batch):
            if len(batch) == 1 or not source.in_unity_batch or self.parses_alone(source):
                source.record.touch()


def main() -> int:
    """The arguments are the build folder and, to check less than everything, files or folders."""
    build, *wanted = (Path(argument).resolve() for argument in sys.argv[1:])
    sources = [source for source in read_sources(build) if any(map(source.file.is_relative_to, wanted or [ROOT]))]
    changed = sorted((source for source in sources if not source.record.exists()), key=lambda source: source.file)
    batches = form_batches(changed)
    PASSED.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        checker = Checker(Path(scratch))
        uses = [*batches, *([s] for batch in batches for s in batch if s.in_unity_batch and len(batch) > 1)]
        commands = [checker.precompile_command(use) for use in uses]
        # A precompiled header pays for itself from its third use on.
        list(pool.map(checker.precompile, {command for command in commands if commands.count(command) > 2}))
        list(pool.map(checker.check, batches))
    failed = sum(not source.record.exists() for source in changed)
    print(f"clang-tidy: checked {len(changed)} of {len(sources)} files; findings in {failed}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
