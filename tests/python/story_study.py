"""Measures --tighten and --keep, as docs/quality.md reports them.

    PYTHONPATH=tests/benchmarks python tests/python/story_study.py BIN DATA FOLDER PART...

A PART is tuning, unseen, vlogs, transcribed-vlogs or key-steps.
FOLDER keeps the takes and the cache, so a second run is quick.
"""

import argparse
import itertools
import json
import subprocess
from fractions import Fraction
from pathlib import Path
from typing import Any

import raw_takes
from material import ffmpeg
from support import read_rows

BAD = ("chatter", "filler", "false_start", "retake")


class Study:
    def __init__(self, bin_dir: Path, data: Path, folder: Path) -> None:
        self.bin_dir, self.data, self.folder = bin_dir.resolve(), data.resolve(), folder.resolve()
        (self.folder / "edits").mkdir(parents=True, exist_ok=True)

    def run(self, tool: str, *arguments: str | Path) -> None:
        command = [self.bin_dir / f"sav-{tool}", *arguments, "--cache", self.folder / "cache", "--force", "--quiet"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def select(self, video: Path, *options: str | Path) -> Path:
        """The path of the edit file."""
        path = self.folder / "edits" / f"{video.stem}.json"
        path.with_suffix(".narration.srt").unlink(missing_ok=True)
        self.run("select", video, *options, "-o", path)
        return path

    def takes(self, part: str, every: int = 1) -> dict[str, dict[str, tuple[int, int]]]:
        """For synthetic and for real speech: by kind of row, how many went right and how many there are."""
        scripts = sorted((raw_takes.SCRIPTS / part).glob("*.csv"))[::every]
        groups = {"synthetic": [raw_takes.spoken_take(script, self.folder / part) for script in scripts]}
        groups["real"] = [path for path in raw_takes.real_takes(self.data, self.folder) if path.parent.name == part]
        results = {}
        for speech, videos in groups.items():
            rows = []
            for video in videos:
                edit = self.select(video, "--tighten")
                # A take whose misses have been read is no longer unseen.
                rows += raw_takes.score(video.with_suffix(".truth.csv"), edit, show_wrong=part == "tuning")[0]
            results[speech] = raw_takes.summarise(rows)
            print(part, speech, results[speech], flush=True)
        return results

    def vlogs(self, every: int = 1, *, transcribe: bool = False) -> float:
        """The share of the finished clips' words that --tighten removes. Lists what it does remove."""
        words, lost, seconds = 0, 0, 0.0
        for video in sorted((self.data / "vlogs").glob("*.mp4"))[::every]:
            narration: list[str | Path] = [] if transcribe else ["--narration", video.with_suffix(".json")]
            edit = json.loads(self.select(video, "--tighten", *narration).read_text())
            middles = [sum(times) / 2 for line in edit.get("transcript", []) for times in line["word_times"]]
            kept = kept_spans(edit)
            words += len(middles)
            lost += sum(not any(begin <= time <= end for begin, end in kept) for time in middles)
            for removal in edit.get("removed", []):
                begin, end = (float(removal[key] / Fraction(edit["rate"])) for key in ("begin", "end"))
                seconds += end - begin
                print(f"{video.stem} {begin:5.1f}-{end:5.1f} {removal['reason']}: {removal.get('text', '')}")
        print(f"vlogs: {lost} of {words} words and {seconds:.1f} s removed", flush=True)
        return lost / words

    def cheap_starter(self) -> Path:
        """Only the words matter for the key steps, so the pictures get four patches and not 144."""
        model = self.folder / "starter"
        if not model.exists():
            for name in ("testsrc", "testsrc2"):
                ffmpeg(f"-f lavfi -i {name}=s=64x36:r=5:d=2 -y", self.folder / f"{name}.mp4")
            (self.folder / "views.csv").write_text("file,view\ntestsrc.mp4,ego\ntestsrc2.mp4,exo\n")
            (self.folder / "words.csv").write_text("text,view\nLook closely.,ego\nWelcome back.,exo\n")
            cheap, classifier = ["--set=frames.patches=4", "--set=frames.per_second=1"], self.folder / "classifier"
            self.run("train", "classifier", self.folder / "views.csv", "-o", classifier, *cheap)
            self.run("train", "starter", self.folder / "words.csv", "--classifier", classifier, "-o", model)
        return model

    def key_steps(self, every: int = 5) -> float:
        """The share of the key steps that --keep 50% holds whole. The heads saw no video whose number divides by 5."""
        steps, held, kept_s, whole_s = 0, 0, 0.0, 0.0
        for number, group in itertools.groupby(read_rows(self.data / "narration/key_steps.csv"), lambda r: r["video"]):
            if int(number) % every != 0:
                continue
            rows = [row for row in group if row["text"].strip()]
            starts = [float(row["start_s"]) for row in rows]
            # The data has no ends, so a sentence lasts 0.4 s a word unless the next begins sooner.
            ends = [start + 0.4 * len(row["text"].split()) for start, row in zip(starts, rows, strict=True)]
            ends = [min(end, after) for end, after in zip(ends, [*starts[1:], ends[-1]], strict=True)]
            spoken = zip(starts, ends, rows, strict=True)
            lines = [{"start": start, "end": end, "text": row["text"]} for start, end, row in spoken if end > start]
            video, narration = self.folder / f"cooking{number}.mp4", self.folder / f"cooking{number}.json"
            narration.write_text(json.dumps({"segments": lines}))
            if not video.exists():
                ffmpeg(f"-f lavfi -i testsrc2=s=64x36:r=10:d={ends[-1] + 1:.0f} -preset ultrafast", video)
            path = self.select(video, "--model", self.cheap_starter(), "--narration", narration, "--keep=50%")
            kept = kept_spans(json.loads(path.read_text()))
            kept_s, whole_s = kept_s + sum(end - begin for begin, end in kept), whole_s + round(ends[-1] + 1)
            for start, end, row in zip(starts, ends, rows, strict=True):
                steps += row["key_step"] == "1"
                held += row["key_step"] == "1" and any(a <= start + 0.11 and end - 0.11 <= b for a, b in kept)
        print(f"key steps: {held} of {steps} in {kept_s / whole_s:.1%} of the time", flush=True)
        return held / steps


def kept_spans(edit: dict[str, Any]) -> list[tuple[float, float]]:
    """In seconds, joined where one shot runs on into the next."""
    spans: list[tuple[float, float]] = []
    for shot in edit["shots"]:
        begin, end = (float(shot[key] / Fraction(edit["rate"])) for key in ("begin", "end"))
        spans.append((spans.pop()[0] if spans and spans[-1][1] == begin else begin, end))
    return spans


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("bin_dir", "data", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("parts", nargs="+", choices=["tuning", "unseen", "vlogs", "transcribed-vlogs", "key-steps"])
    arguments = parser.parse_args()
    study = Study(arguments.bin_dir, arguments.data, arguments.folder)
    for part in arguments.parts:
        if part.endswith("vlogs"):
            study.vlogs(1 if part == "vlogs" else 5, transcribe=part != "vlogs")
        elif part == "key-steps":
            study.key_steps()
        else:
            study.takes(part)


if __name__ == "__main__":
    main()
