"""Times a first run of sav-select on three 1080p30 cameras beside ffmpeg's bare decode of the same files.

usage: select_speed.py SAV_SELECT SOURCE SOURCE SOURCE

Each source is looped to a minute, scaled to 1080p and coded as H.264 at 16 Mb/s. ffmpeg must be on PATH.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3


def make_camera(source: Path, path: Path) -> Path:
    """Constant-quantiser coding would leave enlarged footage far under the bit rate, so the rate is an average."""
    subprocess.run(
        [
            *("ffmpeg", "-nostdin", "-v", "error", "-stream_loop", "-1", "-i", source, "-t", "60", "-an"),
            *("-vf", "fps=30,scale=1920:1080,setsar=1", "-c:v", "libx264", "-preset", "veryfast", "-b:v", "16M", path),
        ],
        check=True,
    )
    print(f"{path.name}: {path.stat().st_size * 8 / 60e6:.1f} Mb/s", flush=True)
    return path


def measure(*command: str | Path) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    tool, *sources = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        cameras = [make_camera(source, Path(scratch, f"camera{i}.mp4")) for i, source in enumerate(sources)]
        for round_number in range(ROUNDS):
            decode = sum(measure("ffmpeg", "-nostdin", "-v", "error", "-i", c, "-f", "null", "-")[0] for c in cameras)
            options = ("--quiet", "--force", "--cache", f"{scratch}/{round_number}", "-o", f"{scratch}/cut.otio")
            first, memory = measure(tool, *cameras, *options)
            again, _ = measure(tool, *cameras, *options, "--min-shot", "4")
            print(
                f"ffmpeg {decode:.1f} s; sav-select {first:.1f} s ({first / decode:.2f}x) in {memory:.0f} MB; "
                f"again with other rules {again:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
