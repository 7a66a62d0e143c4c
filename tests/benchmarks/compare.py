"""Runs our side and the Python stack's in turn, and prints speed ratios, peak memory and agreement as Markdown."""

import argparse
import tempfile
from pathlib import Path

import edit_speed
import runtime_speed
import scale
import speech_speed
import tensor_speed
import torch
import video_speed
from bench import ROOT, Bench, print_header

TENSOR_WORKS = {
    "frames": tensor_speed.frames,
    "text": tensor_speed.text,
    "speech": speech_speed.speech,
    "training": tensor_speed.training,
    "paper-training": tensor_speed.paper_training,
}
WORKS = TENSOR_WORKS | {
    "runtimes": runtime_speed.runtimes,
    "transcription": runtime_speed.transcription,
    "shots": video_speed.shots,
    "corpus": video_speed.corpus,
    "select": edit_speed.select,
    "formats": edit_speed.formats,
    "render": edit_speed.render,
    "rounding": edit_speed.rounding,
    "skimming": edit_speed.skimming,
    "long-shoots": scale.long_shoots,
    "scale": scale.scale,
    "taught": scale.taught,
}


def main() -> None:
    shared = ROOT.parent / "shared/data"
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"{', '.join(WORKS)} (default: all that can run)")
    parser.add_argument("--device", default="cpu", help="cpu (default) or cuda")
    parser.add_argument("--data", type=Path, default=shared if shared.is_dir() else None, help="the real footage")
    parser.add_argument("--generated", action="store_true", help="generated inputs and weights, for working offline")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="our programs")
    parser.add_argument("--scratch", type=Path, help="keeps the videos that are made, for the next run")
    options = parser.parse_args()
    if unknown := set(options.works) - WORKS.keys():
        parser.error(f"there is no work {min(unknown)}; choose from {', '.join(WORKS)}")
    if options.device != "cpu" and not torch.cuda.is_available():
        parser.error("this PyTorch finds no CUDA GPU; on a machine with one, use scripts/gpu-node cuda")

    data = None if options.generated or options.data is None else options.data.resolve()
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(options.bin, options.device, data, (options.scratch or Path(temporary)).resolve())
        bench.scratch.mkdir(parents=True, exist_ok=True)
        print(f"On {bench.device}, with {'real' if data else 'generated'} inputs and weights\n")
        print_header()
        for name in options.works or (WORKS if data else TENSOR_WORKS):
            torch.manual_seed(0)
            WORKS[name](bench)


if __name__ == "__main__":
    main()
