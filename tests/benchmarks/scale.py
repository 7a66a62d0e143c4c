"""Time and memory at a usual size and at ten times that."""

import json
import shutil
import subprocess
from pathlib import Path

from bench import Bench, median_run
from material import edited_video, enlarged_cameras, ffmpeg, narration, repeated, write_srt
from measure import Run
from safetensors import safe_open
from safetensors.numpy import load_file, save_file


def report_growth(work: str, sizes: str, runs: list[Run]) -> None:
    print(
        f"| {work} | {sizes} |",
        " | ".join(f"{run.seconds:.3g} s ({run.cpu_seconds:.3g} of CPU), {run.megabytes:.0f} MB" for run in runs),
        "|",
        flush=True,
    )


def labelled(bench: Bench, video: Path) -> Run:
    shutil.rmtree(corpus := bench.scratch / "long_corpus", ignore_errors=True)
    return bench.tool("sav-pseudolabel", video, "--no-transcribe", "-o", corpus)


def first_edit(bench: Bench, count: int) -> Run:
    take = bench.real("multicam/cooking/*.mp4")
    cameras = [repeated(take[i % len(take)], 1, bench.scratch / f"camera{i}.mp4") for i in range(count)]
    shutil.rmtree(cache := bench.scratch / "first_run", ignore_errors=True)
    return bench.tool("sav-select", *cameras, "--cache", cache, "-o", bench.scratch / "cut.otio")


def cached_edit(bench: Bench, minutes: int, *model: str) -> Run:
    """A real take of half a minute is repeated, and so are its features. The first run encodes the narration."""
    take, cache = bench.real("multicam/cooking/*.mp4")[:3], bench.scratch / "cached"
    options = (*model, "--cache", str(cache), "-o", str(bench.scratch / "cut.otio"))
    bench.tool("sav-select", *take, *options)
    cameras = [repeated(camera, 2 * minutes, bench.scratch / f"long_{camera.name}") for camera in take]
    for short, long in zip(take, cameras, strict=True):
        subprocess.run([bench.bin / "repeat_features", cache, short, long, str(2 * minutes)], check=True)
    script = write_srt(narration(bench, 60 * minutes), bench.scratch / "long.srt")
    return median_run([bench.tool("sav-select", *cameras, "--narration", script, *options) for _ in range(4)][1:])


def long_shoots(bench: Bench) -> None:
    """Two cameras in 1080p. The copies share their sound, so they are placed one after another without it."""

    def first_run(times: int, clips: int) -> Run:
        shutil.rmtree(root := bench.scratch / "long_shoot", ignore_errors=True)
        cards = [root / camera.stem for camera in cameras]
        for card, camera in zip(cards, cameras, strict=True):
            card.mkdir(parents=True)
            ffmpeg("-i", camera, "-t 30 -an -c copy", root / "part.mp4")
            for clip in range(clips):
                repeated(root / "part.mp4", times, card / f"clip{clip}.mp4")
        return bench.tool("sav-select", *cards, "--sync=none", "--cache", root / "cache", "-o", root / "cut.json")

    print("\n| Work | Sizes | Usual | Ten times |\n|---|---|---|---|")
    cameras = enlarged_cameras(bench)[:2]
    usual = first_run(1, 1)
    report_growth("sav-select, first run, two cameras in 1080p", "30 s and 5 minutes", [usual, first_run(10, 1)])
    report_growth("The same", "1 and 10 clips each", [usual, first_run(1, 10)])


def set_network_weight(model: Path, weight: float) -> None:
    with safe_open(model, "np") as file:
        header = json.loads(file.metadata()["sav"])
    header["measurements"]["network_weight"] = weight
    save_file(load_file(model), model, {"sav": json.dumps(header)})


def taught(bench: Bench) -> None:
    """A few videos earn a network no weight, so it is given one in order to be run."""
    print("\n| Work | Sizes | Usual | Ten times |\n|---|---|---|---|")
    corpus, model = bench.scratch / "vlogs", bench.scratch / "taught"
    bench.tool("sav-pseudolabel", *bench.real("vlogs/*.mp4")[:20], "-o", corpus)
    bench.tool("sav-train", "detector", corpus, "-o", model)
    for weight in (0, 0.5):
        set_network_weight(model / "model.safetensors", weight)
        runs = [cached_edit(bench, minutes, f"--model={model}") for minutes in (24, 240)]
        report_growth(f"sav-select, cached, with a network of weight {weight}", "24 minutes and 4 hours", runs)


def training_starts(bench: Bench, videos: int) -> list[Run]:
    """Every record is a copy of the ten-minute video's. Gives a first run, which makes the index, and a second."""
    corpus = bench.scratch / "long_corpus"
    record, *present = sorted(corpus.glob("videos/*.safetensors"))
    for index in range(1 + len(present), videos):
        shutil.copy(record, corpus / f"videos/{index:032x}.safetensors")
    shutil.rmtree(corpus / "index", ignore_errors=True)
    settings = ("--set=train.max_steps=1", "--set=train.validation_share=0")
    return [bench.tool("sav-train", "detector", corpus, *settings, "-o", bench.scratch / "model") for _ in range(2)]


def scale(bench: Bench) -> None:
    print("\n| Work | Sizes | Usual | Ten times |\n|---|---|---|---|")
    ffmpeg("-i", edited_video(bench), "-t 60 -c copy", minute := bench.scratch / "minute.mp4")
    report_growth("Labelling a video", "1 and 10 minutes", [labelled(bench, v) for v in (minute, edited_video(bench))])
    small, large = (training_starts(bench, videos) for videos in (4_000, 40_000))
    report_growth("Indexing a corpus, and one step", "4,000 and 40,000 videos", [small[0], large[0]])
    report_growth("Opening its index, and one step", "4,000 and 40,000 videos", [small[1], large[1]])
    report_growth("sav-select, first run", "3 and 30 cameras", [first_edit(bench, count) for count in (3, 30)])
    report_growth("sav-select, cached", "1 and 10 hours", [cached_edit(bench, 60 * hours) for hours in (1, 10)])
