"""Measures the review page: the cost of its proxies, how well angles keep in step, a three-hour edit, and cutting
an hour again.

usage: review_speed.py SAV_SELECT SOURCE [proxies] [step] [long]
       review_speed.py SAV_SELECT EDIT_FILE recut

SOURCE is any video with sound. EDIT_FILE is of a short shoot, such as the demo's, which is repeated to fill an hour.
ffmpeg and chromium must be on PATH.
"""

import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

FPS = 30
SHORT_S = 20
LONG_S = 3 * 3600
LONG_SHOTS = 2000

# Each angle's distance from the sound in frames, ten times a second for twelve seconds.
SAMPLE_STEP = """async () => {
    const { angles, sound } = editor.player;
    const errors = [];
    for (let i = 0; i < 120; ++i) {
        await new Promise((done) => setTimeout(done, 100));
        const heard = sound.element.currentTime;
        errors.push(...angles.map(({ element }) => Math.abs(element.currentTime - heard) * editor.project.fps));
    }
    return errors;
}"""


# From each key's event until the frame that shows its effect has been drawn.
TIME_KEYS = """() => {
    window.waits = [];
    const drawn = (start) => requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - start)));
    window.addEventListener("keydown", (event) => /Control|Shift/.test(event.key) || drawn(event.timeStamp));
}"""


def cpu_seconds(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ffmpeg(*arguments: str | Path) -> float:
    return cpu_seconds("ffmpeg", "-nostdin", "-v", "error", "-y", *arguments)


def export(tool: Path, video: Path, size: tuple[int, int], seconds: int, cameras: int, shots: int) -> float:
    """Every camera is the same file, so one proxy serves all of them; the page still plays it once for each."""
    clip = {"path": str(video), "offset_s": 0, "duration_s": seconds}
    picture = {"width": size[0], "height": size[1], "rate": str(FPS)}
    filmed = picture | {"rate": str(1 if seconds == LONG_S else FPS)}
    length = seconds * FPS // shots
    # Eleven words in every four seconds. The last half second of each shot is left out.
    words = "Then we fold sheet number {} over, and press it flat."
    lines = [
        {"begin_s": s, "end_s": s + 3.3, "text": words.format(s)}
        | {"word_times": [[round(s + 0.3 * i, 2), round(s + 0.3 * i + 0.25, 2)] for i in range(11)]}
        for s in range(0, seconds, 4)
    ]
    gap = FPS // 2 if shots == LONG_SHOTS else 0
    edit = {
        **{"format": "sav-edit", "version": 1, **picture},
        "shots": [
            {"camera": f"camera {i * 7 % cameras + 1}", "begin": i * length, "end": (i + 1) * length - gap}
            | {"confidence": 0.5 + i * 37 % 50 / 100, "reason": "wide view preferred"}
            for i in range(shots)
        ],
        "cameras": [
            {"name": f"camera {i + 1}", "view": "exo", "clips": [clip | {"video": filmed}]} for i in range(cameras)
        ],
        "sound": [clip | {"video": filmed, "audio": {"sample_rate": 48000, "channels": 1}}],
        "transcript": lines,
        "removed": [{"begin": i * length - gap, "end": i * length, "reason": "filler"} for i in range(1, shots) if gap],
    }
    file = video.with_suffix(".json")
    file.write_text(json.dumps(edit))
    return cpu_seconds(tool, "--edit", file, "-o", video.with_suffix(".html"), "--force", "--quiet")


@contextmanager
def opened(url: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        page.wait_for_selector("#angles[aria-busy=false]")
        yield page


@contextmanager
def served(tool: Path, edit: Path) -> Iterator[Page]:
    headless = {key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")}
    command: list[str | Path] = [tool, "--edit", edit, "--serve", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=headless) as process:
        try:
            with opened(re.findall(r"http://\S+", next(iter(process.stdout or [])))[0]) as page:
                yield page
        finally:
            process.terminate()


def make_camera(source: Path, folder: Path) -> Path:
    video = folder / "short.mp4"
    if not video.exists():
        coding = f"-t {SHORT_S} -vf fps={FPS},scale=1920:1080,setsar=1 -preset superfast -b:v 16M -ac 1 -ar 48000"
        ffmpeg("-stream_loop", "-1", "-i", source, *coding.split(), video)
    return video


def measure_proxies(tool: Path, source: Path, folder: Path) -> None:
    video = make_camera(source, folder)
    decode = ffmpeg("-i", video, "-f", "null", "-")
    first, again = (export(tool, video, (1920, 1080), SHORT_S, 1, 1) for _ in range(2))
    megabytes = sum(file.stat().st_size for file in folder.glob("sav-proxies/angle-*")) / 1e6
    print(
        f"{SHORT_S} s of 1080p{FPS}: ffmpeg decodes in {decode:.1f} CPU s; the page takes {first:.1f}, then {again:.1f}"
    )
    print(f"the proxy takes {megabytes * 60 / SHORT_S:.1f} MB a minute")


def measure_step(tool: Path, source: Path, folder: Path) -> None:
    video = make_camera(source, folder)
    for cameras in (3, 9):
        export(tool, video, (1920, 1080), SHORT_S, cameras, 10)
        with opened(video.with_suffix(".html").as_uri()) as page:
            page.keyboard.press("Space")
            page.wait_for_timeout(2000)
            errors = sorted(page.evaluate(SAMPLE_STEP))
        print(
            f"{cameras} angles, frames from the sound: median {statistics.median(errors):.2f},",
            f"95% {errors[len(errors) * 95 // 100]:.2f}, worst {errors[-1]:.2f}; load {os.getloadavg()[0]:.1f}",
        )


def measure_long(tool: Path, _source: Path, folder: Path) -> None:
    video = folder / "long.mov"
    if not video.exists():
        inputs = f"-f lavfi -i testsrc2=s=64x36:r=1:d={LONG_S} -f lavfi -i sine=r=48000:d=60:b=4"
        ffmpeg(*inputs.split(), "-c:a", "pcm_s16le", "-preset", "ultrafast", video)
    export(tool, video, (64, 36), LONG_S, 9, LONG_SHOTS)
    jobs = {
        "next cut": ["ArrowDown"],
        "change the angle": ["2", "3"],
        "zoom": ["+", "-"],
        "select, delete and restore a line": ["Control+ArrowDown", "Delete", "r"],
        "undo and redo": ["Control+z", "Control+y"],
        "swap a take": ["Control+ArrowDown", "Delete", "t"],
        "correct a word": ["Control+ArrowRight", "e", "x", "Enter"],
        "search": ["/", "e", "Backspace", "f", "o", "Enter", "Escape"],
    }
    pages = {"file": opened(video.with_suffix(".html").as_uri()), "served": served(tool, video.with_suffix(".json"))}
    for kind, opening in pages.items():
        with opening as page:
            page.keyboard.press("Shift+Z")
            page.evaluate(TIME_KEYS)
            for job, keys in jobs.items():
                for key in keys * (21 // len(keys)):
                    page.keyboard.press(key)
                    # The angles and the save of one key are done before the next.
                    page.wait_for_timeout(100)
                    page.wait_for_selector("#angles[aria-busy=false]")
                    page.wait_for_selector("#save-state:text('Saving')", state="detached")
                    page.wait_for_timeout(100)
                waits = sorted(page.evaluate("waits.splice(0)"))
                print(
                    f"{kind}, {job}: median {statistics.median(waits):.0f} ms,",
                    f"95% {waits[len(waits) * 95 // 100]:.0f}, worst {waits[-1]:.0f}",
                )


def repeated(edit: dict[str, Any], seconds: int) -> dict[str, Any]:
    """The shoot and its edit, again and again. The cache then has the pictures' features from the first time."""
    rate = Fraction(edit["rate"])
    length = int(max(clip["offset_s"] + clip["duration_s"] for clip in edit["sound"]) * rate) + 1

    def moved(item: dict[str, Any], frames: int) -> dict[str, Any]:
        by_s = float(frames / rate)
        changes = {key: item[key] + frames for key in ("begin", "end") if key in item}
        changes |= {key: item[key] + by_s for key in ("begin_s", "end_s", "offset_s") if key in item}
        if "word_times" in item:
            changes["word_times"] = [[begin + by_s, end + by_s] for begin, end in item["word_times"]]
        return item | changes

    def again(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [moved(item, start) for start in range(0, int(seconds * rate), length) for item in items]

    lists = {key: again(edit[key]) for key in ("shots", "removed", "sound", "transcript")}
    return edit | lists | {"cameras": [camera | {"clips": again(camera["clips"])} for camera in edit["cameras"]]}


def measure_recut(tool: Path, source: Path, folder: Path) -> None:
    edit = repeated(json.loads(source.read_text()), 3600)
    (folder / "hour.json").write_text(json.dumps(edit))
    with served(tool, folder / "hour.json") as page:
        settings = {"pace": "0", "bias": "1", "duration": "10:00"}
        for name, value in [("pace", "0"), *settings.items(), ("pace", "2")]:
            page.keyboard.press("Shift+C")
            page.fill(f"[name={name}]", value)
            start = time.perf_counter()
            page.press(f"[name={name}]", "Enter")
            page.wait_for_selector("#recut", state="hidden", timeout=0)
            print(f"{name} {value}: {time.perf_counter() - start:.2f} s. {page.inner_text('#notice')}", flush=True)


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    jobs = {"proxies": measure_proxies, "step": measure_step, "long": measure_long, "recut": measure_recut}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[3:] or ["proxies", "step", "long"]:
            jobs[name](Path(sys.argv[1]).resolve(), Path(sys.argv[2]), Path(folder))


if __name__ == "__main__":
    main()
