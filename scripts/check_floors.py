"""Holds the includes of every source file to the table of parts in docs/architecture.md, and limits each folder."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Each library's name in that table, and how its headers begin.
HEADERS = {
    "indicators": ("indicators/",),
    "FFmpeg": ("libav", "libsw"),
    "OpenCV": ("opencv2/",),
    "pugixml": ("pugixml",),
    "libcurl": ("curl/",),
    "OpenSSL": ("openssl/",),
    "cpp-httplib": ("httplib.h",),
    "matio": ("matio",),
    "PCRE2": ("pcre2",),
    "ICU": ("unicode/",),
    "sentencepiece": ("sentencepiece",),
    "xxHash": ("xxhash",),
    "MPI": ("mpi.h",),
    "NCCL": ("nccl", "cuda"),
    "CLI11": ("CLI/",),
}
LIBTORCH = ("ATen/", "c10/", "caffe2/")
FOR_ALL = ("fmt/", "spdlog/", "nlohmann/", "immintrin.h")
SYSTEM = ("sys/", "dlfcn.h", "fcntl.h", "spawn.h", "unistd.h", "xlocale.h")
MOST_LINES_IN_A_FOLDER = 4000
# These build on a bare GPU node, which lacks the libraries of the next set.
WITHOUT_MEDIA = {"nn", "distributed", "features", "encoders", "samples", "models", "cues", "train", "scoring"}
NOT_ON_A_GPU_NODE = {"media", "narration", "hub", "server", "ingest", "datasets", "report"}
WITH_TENSORS = WITHOUT_MEDIA | {"analysis", "commands", "tools"}


def faults(root: Path) -> Iterator[str]:
    table = (root / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| (\d+) \| `(\w+)/?` \|.*\|(.*)\|$", table, re.MULTILINE)
    floors = {part: int(floor) for floor, part, _ in rows}
    owned = {part: tuple(h for name in HEADERS if name in owns for h in HEADERS[name]) for _, part, owns in rows}

    def may_include(part: str, header: str, is_ours: bool) -> bool:
        used = header.partition("/")[0]
        if used == "sav" or not (is_ours or "/" in header or "." in header):
            return True
        if part == "include":
            return False
        if not is_ours:
            system = SYSTEM if part == "core" else ()
            return header.startswith(FOR_ALL + system + owned[part] + (LIBTORCH if part in WITH_TENSORS else ()))
        if used == part or used not in floors:
            return True
        if used in NOT_ON_A_GPU_NODE and part in WITHOUT_MEDIA:
            return False
        return floors[used] < floors[part] and (used not in WITH_TENSORS or part in WITH_TENSORS)

    files = (file for top in ("include", "src", "tools") for file in (root / top).rglob("*"))
    for file in sorted(file for file in files if file.suffix in (".h", ".cpp")):
        name = file.relative_to(root)
        part = name.parts[1] if name.parts[0] == "src" else name.parts[0]
        if part not in floors and part != "include":
            yield f"{name}: the part {part} has no row in docs/architecture.md"
            continue
        for mark, header in re.findall(r'^\s*#\s*include ([<"])(.+)[>"]', file.read_text(), re.MULTILINE):
            if ".." in header or not may_include(part, header, mark == '"'):
                yield f"{name}: {part} may not include {header}; see docs/architecture.md"

    lines: Counter[Path] = Counter()
    for file in (root / "src").rglob("*"):
        lines[file.parent.relative_to(root)] += file.read_bytes().count(b"\n") if file.is_file() else 0
    yield from (f"{folder}: has {n} lines; split it" for folder, n in lines.items() if n > MOST_LINES_IN_A_FOLDER)


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT)) or None)
