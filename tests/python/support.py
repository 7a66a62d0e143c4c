import csv
import itertools
import json
import os
import re
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants
from material import FRAME_MODEL, TEXT_MODEL, ffmpeg

ROOT = Path(__file__).resolve().parents[2]
# The preset's small models over the real encoders, which the shipped starter and the stored samples need.
TINY_WITH_REAL_ENCODERS = ["--config=tiny", f"--set=frames.encoder={FRAME_MODEL}", f"--set=text.encoder={TEXT_MODEL}"]


def cut_between_cameras(path, index, seconds):
    """An edited video of the two patterns of the `cameras` fixture, with other cuts for each `index`."""
    sources = " ".join(f"-f lavfi -i {pattern}=s=160x90:r=5:d={seconds}" for pattern in ("testsrc", "testsrc2"))
    cuts = f"-filter_complex overlay=enable='gt(sin(t*{0.5 + index / 20}+{index}),0)' -preset ultrafast"
    path.parent.mkdir(exist_ok=True)
    ffmpeg(sources, cuts, path)


def slow(*values, **options):
    """A case of a parametrised test that only `scripts/test --all` runs."""
    return pytest.param(*values, marks=pytest.mark.slow, **options)


def read_frames(path, width, height, filters="null"):
    data = ffmpeg(
        "-i", path, f"-vf {filters},scale={width}:{height} -fps_mode passthrough -pix_fmt rgb24 -f rawvideo -"
    )
    return np.frombuffer(data, np.uint8).reshape(-1, height, width, 3).copy()


def blank_frame(name, frame):
    """Overwrites a frame with zeros, as a card's unreadable sector is copied."""
    command = ["ffprobe", "-v", "error", "-select_streams", "v", "-show_entries", "packet=pos,size", "-of", "json"]
    packet = json.loads(subprocess.check_output([*command, name]))["packets"][frame]
    with open(name, "r+b") as file:
        file.seek(int(packet["pos"]))
        file.write(bytes(int(packet["size"])))


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def best_view_agreement(edit, shared_data, take):
    """The share of the labelled time in which the edit shows the better view."""
    rows = [row for row in read_rows(shared_data / "multicam/best_view.csv") if row["take"] == take]
    spans = [(row["view"], float(row["start_s"]), float(row["end_s"])) for row in rows]
    return sum(edit.seconds(*span) for span in spans) / sum(end - begin for _, begin, end in spans)


def log_of(folder):
    return [json.loads(line) for line in Path(folder, "log.jsonl").read_text().splitlines()]


def page_data(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text(), re.DOTALL)[1])


def environment_with_cache(folder):
    """Moves the feature cache and leaves the downloaded models where they are."""
    return os.environ | {"XDG_CACHE_HOME": str(folder), "HF_HUB_CACHE": constants.HF_HUB_CACHE}


def visible_clips(timeline):
    """The enabled picture clips of an OpenTimelineIO timeline, in order. They must not overlap or leave gaps."""
    clips = [clip for track in timeline.video_tracks() if track.enabled for clip in track.find_clips() if clip.enabled]
    # The FCP7 adapter leaves a clip's switch in its metadata.
    clips = [clip for clip in clips if clip.metadata.get("fcp_xml", {}).get("enabled") != "FALSE"]
    clips.sort(key=lambda clip: clip.range_in_parent().start_time)
    for clip, following in itertools.pairwise(clips):
        assert clip.range_in_parent().end_time_exclusive().almost_equal(following.range_in_parent().start_time, 1e-6)
    return clips


class Edit:
    """An edit file, with its shots in seconds."""

    def __init__(self, path, log=""):
        self.json, self.log = json.loads(Path(path).read_text()), log
        rate = Fraction(self.json["rate"])
        self.roles = {camera["name"]: camera["view"] for camera in self.json["cameras"]}
        self.shots = [(s["camera"], float(s["begin"] / rate), float(s["end"] / rate)) for s in self.json["shots"]]

    def clips(self):
        """The sound's files and the cameras', by name."""
        clips = [*self.json.get("sound", []), *(clip for camera in self.json["cameras"] for clip in camera["clips"])]
        return {Path(clip["path"]).name: clip for clip in clips}

    def starts(self, reference):
        """How many seconds after the file `reference` each file starts."""
        return {name: clip["offset_s"] - self.clips()[reference]["offset_s"] for name, clip in self.clips().items()}

    def seconds(self, wanted, begin=0, end=1e9):
        """How much of a span shows a camera, or a kind of camera."""
        shots = [shot for shot in self.shots if wanted in (shot[0], self.roles[shot[0]])]
        return sum(max(0, min(end, stop) - max(begin, start)) for _, start, stop in shots)
