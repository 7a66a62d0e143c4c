"""Making an edit, beside ffmpeg, and how much of the edit the faster ways change."""

import csv
import itertools
import json
import shutil
import statistics
from pathlib import Path

from bench import ROOT, Bench, median_run, report
from material import LONG_GOP, UHD, UHD_HEVC, cards_with_proxies, enlarged_cameras, enlarged_take, narration, write_srt
from measure import Run, measure
from video_speed import ROUNDS, bare_decode

QUIET = "--no-transcribe"


def first_run(bench: Bench, *arguments: str | Path, out: str = "cut.json") -> Run:
    shutil.rmtree(folder := bench.scratch / "first_run", ignore_errors=True)
    folder.mkdir()
    return bench.tool("sav-select", *arguments, "--cache", folder / "cache", "-o", folder / out)


def select(bench: Bench) -> None:
    cameras, cards = enlarged_cameras(bench), cards_with_proxies(bench)
    rounds = [
        {
            "decode": bare_decode(*cameras),
            "without transcription": first_run(bench, *cameras, QUIET),
            "with it": first_run(bench, *cameras),
            "with the page, from cards with proxies": first_run(bench, *cards, QUIET, out="cut.html"),
        }
        for _ in range(ROUNDS)
    ]
    medians = {kind: median_run([runs[kind] for runs in rounds]) for kind in rounds[0]}
    decode = medians.pop("decode")
    for kind, run in medians.items():
        report(f"A first sav-select, {kind} : ffmpeg's decode", run, decode)


def formats(bench: Bench) -> None:
    for recording in (LONG_GOP, UHD, UHD_HEVC):
        cameras = enlarged_cameras(bench, recording)
        rounds = [(first_run(bench, *cameras, QUIET), bare_decode(*cameras)) for _ in range(ROUNDS)]
        ours, decodes = zip(*rounds, strict=True)
        report(f"A first sav-select, {recording.name} : ffmpeg's decode", median_run(ours), median_run(decodes))


def render(bench: Bench) -> None:
    """Half a minute, with a cut every five seconds. ffmpeg seeks to each shot, and has our encoder's settings."""
    cameras, file, out = enlarged_cameras(bench), bench.scratch / "render.json", bench.scratch / "render.mp4"
    bench.tool("sav-select", *cameras, QUIET, "--cache", bench.scratch / "cache", "-o", file)
    cut = [(cameras[index % 3], 5 * index) for index in range(6)]
    shots = [{"camera": camera.stem, "begin": 30 * start, "end": 30 * start + 150} for camera, start in cut]
    file.write_text(json.dumps(json.loads(file.read_text()) | {"shots": shots}))
    inputs = [word for camera, start in cut for word in ("-ss", str(start), "-t", "5", "-i", str(camera))]
    joined = "".join(f"[{index}:v][{index}:a]" for index in range(len(cut))) + f"concat=n={len(cut)}:v=1:a=1"
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *inputs, "-filter_complex", joined]
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(bench.tool("sav-select", "--edit", file, "-o", out))
        theirs.append(measure(*command, "-preset", "veryfast", "-crf", "18", "-g", "60", bench.scratch / "peer.mp4"))
    sizes = [path.stat().st_size / 1e6 for path in (out, bench.scratch / "peer.mp4")]
    report("An MP4 : one ffmpeg command", median_run(ours), median_run(theirs), "{:.1f} / {:.1f} MB".format(*sizes))


def cameras_by_frame(edit: Path) -> list[str]:
    return [shot["camera"] for shot in json.loads(edit.read_text())["shots"] for _ in range(shot["begin"], shot["end"])]


def rounding(bench: Bench) -> None:
    """How much of an edit the precision changes."""
    fastest = bench.precisions()[-1]
    script = write_srt(narration(bench, 20), bench.scratch / "script.srt")
    for take in (folder for folder in bench.real("multicam/*") if folder.is_dir()):
        runs, edits = [], []
        for precision in (fastest, "fp32"):
            options = ("--narration", str(script), f"--set=precision={precision}")
            runs.append(first_run(bench, *sorted(take.glob("*.mp4")), *options))
            edits.append(cameras_by_frame(bench.scratch / "first_run/cut.json"))
        same = sum(a == b for a, b in zip(*edits, strict=True))
        report(
            f"sav-select on {take.name}, {fastest} : our fp32", runs[0], runs[1], f"{same} of {len(edits[0])} frames"
        )


def skimming(bench: Bench) -> None:
    """How much of an edit skimming changes. The control is the full pass on footage that begins 0.2 s later."""
    cache, out = ("--cache", str(bench.scratch / "cache")), bench.scratch / "cut.json"

    def shown(cameras: list[Path], skim: str) -> list[str]:
        bench.tool("sav-select", *cameras, "--sync=none", f"--set=skim={skim}", *cache, "-o", out)
        return cameras_by_frame(out)

    def agreement(one: list[str], other: list[str]) -> str:
        return f"{sum(a == b for a, b in zip(one, other, strict=False)) / len(one):.0%}"

    def on_better_view(take: str, cameras: list[str]) -> float:
        """Both takes have 30 frames a second, and a head camera named aria."""
        rows = csv.DictReader(bench.real("multicam/best_view.csv")[0].read_text().splitlines())
        return statistics.mean(
            (camera == "aria") == (row["view"] == "ego")
            for row in rows
            if row["take"] == take
            for camera in cameras[30 * int(row["start_s"]) : 30 * int(row["end_s"])]
        )

    print("\n| Take | Frames | The same camera when skimmed | In the control |\n|---|---|---|---|")
    for take in (folder for folder in bench.real("multicam*/*") if folder.is_dir()):
        cameras = enlarged_take(bench, take)
        full, control = shown(cameras, "false"), shown(enlarged_take(bench, take, 0.2), "false")
        shares = [agreement(full, other) for other in (shown(cameras, "true"), control)]
        print("|", " | ".join([take.name, str(len(full)), *shares]), "|", flush=True)
    print("\n| Take | skim | On the better view, from starts 0.2 s apart |\n|---|---|---|")
    for name, skim in itertools.product(("cooking", "bike_repair"), ("false", "true")):
        starts = (enlarged_take(bench, bench.real(f"multicam/{name}")[0], late) for late in (0, 0.2, 0.4, 0.6, 0.8))
        shares = [f"{on_better_view(name, shown(cameras, skim)):.0%}" for cameras in starts]
        print(f"| {name} | {skim} | {', '.join(shares)} |", flush=True)
    for skim in ("false", "true"):
        grades = ("--edits", str(ROOT / "tests/data/camera_grades.csv"), "--takes", str(bench.scratch / "takes_0"))
        print(f"\nWith skim={skim}:\n" + bench.tool("sav-eval", *grades, f"--set=skim={skim}", *cache).output)
