"""Measures the review page: the cost of its proxies, how well angles keep in step, and a three-hour edit.

usage: review_speed.py SAV_SELECT SOURCE [proxies] [step] [long]

SOURCE is any video with sound. ffmpeg and chromium must be on PATH.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
    length = seconds * FPS // shots
    edit = {
        **{"format": "sav-edit", "version": 1, **picture},
        "shots": [
            {"camera": f"camera {i * 7 % cameras + 1}", "begin": i * length, "end": (i + 1) * length}
            | {"confidence": 0.5 + i * 37 % 50 / 100, "reason": "wide view preferred"}
            for i in range(shots)
        ],
        "cameras": [
            {"name": f"camera {i + 1}", "view": "exo", "clips": [clip | {"video": picture}]} for i in range(cameras)
        ],
        "sound": [clip | {"video": picture, "audio": {"sample_rate": 48000, "channels": 1}}],
        "transcript": [{"begin_s": s, "end_s": s + 3, "text": f"The sentence at {s} s."} for s in range(0, seconds, 4)],
    }
    file = video.with_suffix(".json")
    file.write_text(json.dumps(edit))
    return cpu_seconds(tool, "--edit", file, "-o", video.with_suffix(".html"), "--force", "--quiet")


@contextmanager
def opened(path: Path) -> Iterator[Page]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(path.as_uri())
        page.wait_for_selector("#angles[aria-busy=false]")
        yield page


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
        with opened(video.with_suffix(".html")) as page:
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
        inputs = f"-f lavfi -i testsrc2=s=64x36:r=1:d={LONG_S} -f lavfi -i sine=r=8000:d=60:b=4"
        ffmpeg(*inputs.split(), "-c:a", "pcm_s16le", "-preset", "ultrafast", video)
    export(tool, video, (64, 36), LONG_S, 9, LONG_SHOTS)
    with opened(video.with_suffix(".html")) as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def thread_ms() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return 1000 * float(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))

        page.keyboard.press("Shift+Z")
        for job, keys in {"next cut": ["ArrowDown"], "change the angle": ["2", "3"], "zoom": ["+", "-"]}.items():
            before = thread_ms()
            for i in range(40):
                page.keyboard.press(keys[i % len(keys)])
                page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            print(f"{LONG_SHOTS} shots in sight, {job}: {(thread_ms() - before) / 40:.1f} CPU ms of the page's thread")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    jobs = {"proxies": measure_proxies, "step": measure_step, "long": measure_long}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[3:] or jobs:
            jobs[name](Path(sys.argv[1]).resolve(), Path(sys.argv[2]), Path(folder))


if __name__ == "__main__":
    main()
