"""make_samples.py BIN FOLDER: stores a small sample of each format, and what the tools make of it.

Run it once for each new format version, into a new folder here. The older folders are never changed.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

# The files record their sources' paths, so they are made in a place that means nothing.
WORK = Path("/tmp/sav-samples")
SETTINGS = ["frames.per_second=1", "model.width=4", "train.max_steps=4", "train.validate_every=2"]
SETTINGS += ["highlights.hidden_width=2", "highlights.stage1.max_steps=4", "highlights.stage2.max_steps=2"]
SETTINGS += ["frames.encoder=facebook/dinov2-small", "text.encoder=HuggingFaceTB/SmolLM2-135M-Instruct"]
OPTIONS = ["--config=tiny", "--quiet", "--set=precision=fp32", *(f"--set={setting}" for setting in SETTINGS)]
ANSWERS = {"view": ["first", "second"], "highlights": [[[2, 4.5]]]}

# Each makes a file in expected/ from the samples.
READINGS = [
    "select --edit edit.json -o expected/cut.edl",
    "select --edit effects.json -o expected/effects.fcpxml -o expected/effects.srt ",
    "eval --corpus corpus --model detector --save-predictions expected/predictions.csv",
    "eval --highlights marks.csv --split test --model highlights -o expected",
    "annotate merge view-pages view-votes.json --min-votes 1 -o expected/views.csv",
    "annotate merge highlights-pages highlights-votes.json --min-votes 1 -o expected/marks.csv",
]


def film(name: str, sources: str) -> None:
    """A shot of 4 s from each of ffmpeg's test pictures."""
    inputs = [word for source in sources.split() for word in ("-f", "lavfi", "-t", "4", "-i", f"{source}=s=64x36:r=10")]
    options = f"-filter_complex concat={len(sources.split())} -pix_fmt yuv420p -crf 35 {name}.mp4"
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *options.split()], cwd=WORK, check=True)


def answer(task: str) -> None:
    page = WORK / f"{task}-pages/page-001.html"
    data = json.loads(re.findall(r'type="application/json">(.*?)</script>', page.read_text(), re.DOTALL)[0])
    count = len(json.loads(page.with_name("key.json").read_text())["pages"][0])
    votes = {"format": "sav-votes", "version": 1, "plan": data["plan"], "page": 1, "name": "script", "saved_ms": 1}
    (WORK / f"{task}-votes.json").write_text(json.dumps(votes | {"answers": (ANSWERS[task] * count)[:count]}) + "\n")
    page.unlink()


def store_effects(sav: Callable[..., None]) -> None:
    """An edit with what version 2 added. The lists that only long speech would fill are written in."""
    tones = "aevalsrc=sin(900*t)*sin(3*t)|sin(1400*t)*sin(5*t):s=8000:d=12"
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", tones, "-b:a", "8k", "rec.m4a"], cwd=WORK, check=True)
    footage = "--close-up head.mp4 --wide wide.mp4 --audio rec.m4a --audio-channel 2 --sync none --narration head.srt"
    changes = "--drop 9-10 --hold 2-3 --ban head@0-2 --max-shot 6 --rotate head --size 36x36"
    sav(f"select {footage} {changes} -o effects.json", "-q")
    edit = json.loads((WORK / "effects.json").read_text())
    edit["shots"][-1]["speed"] = 2
    edit["doubts"] = [{"begin": 10, "end": 35, "reason": "earlier take", "text": "Look closely"}]
    edit["chapters"] = [{"begin": 0, "title": "Dough"}, {"begin": 50, "title": "Oven"}]
    (WORK / "effects.json").write_text(json.dumps(edit))
    sav("select --edit effects.json -o rewritten.json", "-q")
    (WORK / "rewritten.json").replace(WORK / "effects.json")


def main(bin_dir: Path, folder: Path) -> None:
    def sav(command: str, *options: str) -> None:
        tool, *arguments = command.split()
        subprocess.run([bin_dir / f"sav-{tool}", *arguments, *options, "--cache=cache"], cwd=WORK, check=True)

    WORK.mkdir()
    film("head", "testsrc2 smptebars rgbtestsrc")
    film("wide", "smptehdbars testsrc yuvtestsrc")
    (WORK / "head.srt").write_text("1\n00:00:01,000 --> 00:00:03,500\nLook closely at the café's dough.\n")
    (WORK / "marks.csv").write_text("file,start_s,end_s,split\nhead.mp4,4,6,train\nwide.mp4,2,4,test\n")
    sav("select --ego head.mp4 --exo wide.mp4 --narration head.srt --pin head@3-7 --pin wide@7-12 -o edit.json", "-q")
    store_effects(sav)
    for edit in (WORK / "edit.json", WORK / "effects.json"):
        edit.write_text(edit.read_text().replace(f"{WORK}/", ""))
    sav("pseudolabel head.mp4 wide.mp4 -o corpus", *OPTIONS)
    sav("train detector corpus -o detector", *OPTIONS)
    sav("train highlights marks.csv -o highlights", *OPTIONS)
    sav("annotate pages corpus --clips 2 -o view-pages", "-q")
    sav("annotate highlights head.mp4 -o highlights-pages", "-q")
    for task in ANSWERS:
        answer(task)
    for command in READINGS:
        sav(command, "-q", "--set=precision=fp32")
    (WORK / "readings.txt").write_text("".join(f"{command}\n" for command in READINGS))
    for timeline in WORK.glob("expected/*.fcpxml"):
        timeline.write_text(timeline.read_text().replace(f"file://{WORK}/", ""))
    for path in (WORK / "highlights").rglob("last.safetensors"):
        path.unlink()
    shutil.copytree(
        WORK, folder, ignore=shutil.ignore_patterns("cache", "hashes", "index", "*.html", "*.svg", "*.jsonl", "*.lock")
    )
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
