"""What every benchmark is given, and how it reports."""

import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import Run, measure

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


@dataclass
class Bench:
    bin: Path
    device: str
    data: Path | None  # Real footage and narration. Without it, inputs and weights are generated.
    scratch: Path

    def real(self, pattern: str) -> list[Path]:
        if self.data is None:
            sys.exit("this benchmark needs real footage; pass --data FOLDER")
        return sorted(self.data.glob(pattern))

    def tool(self, name: str, *arguments: str | Path) -> Run:
        return measure(self.bin / name, *arguments, "--device", self.device, "--quiet", "--force")

    def precisions(self) -> list[str]:
        """The last is the default."""
        flags = Path("/proc/cpuinfo").read_text().split()
        if self.device != "cpu" or "avx512_bf16" in flags:
            return ["fp32", "bf16"]
        return ["fp32", "int16"] if "avx2" in flags and "avx512f" not in flags else ["fp32"]


def peer(script: str, *arguments: str | Path) -> Run:
    return measure(sys.executable, HERE / script, *arguments)


def self_timed(run: Run) -> Run:
    """For a program that prints the seconds of its rounds, which leave out its start."""
    return Run(statistics.median(map(float, run.output.split())), run.megabytes)


def median_run(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def print_header() -> None:
    print("| Work | Ours | Peer | Speed ratio | Peak MB, ours / peer | Agreement |\n|---|---|---|---|---|---|")


def report(work: str, ours: Run, theirs: Run, agreement: str = "", per: tuple[float, str] | None = None) -> None:
    """`per` is how many of what a run does, for a rate in place of a time."""
    figures = [f"{per[0] / run.seconds:.1f} {per[1]}/s" if per else f"{run.seconds:.3g} s" for run in (ours, theirs)]
    memory = f"{ours.megabytes:.0f} / {theirs.megabytes:.0f}"
    print(
        "|", " | ".join([work, *figures, f"{theirs.seconds / ours.seconds:.2f}×", memory, agreement]), "|", flush=True
    )


def pairs_of(precisions: list[str]) -> list[tuple[str, str]]:
    """Ours and the peer's, which has no int16."""
    return [
        (ours, theirs) for ours in precisions for theirs in precisions if theirs in ("fp32", ours) and theirs != "int16"
    ]
