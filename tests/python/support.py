import csv
import json
import os
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
from huggingface_hub import constants, snapshot_download

ROOT = Path(__file__).resolve().parents[2]
FRAME_MODEL = "facebook/dinov2-small"
TEXT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def ffmpeg(*arguments, stdin=b""):
    """Strings are split at spaces; paths stay whole."""
    words = [word for argument in arguments for word in (argument.split() if isinstance(argument, str) else [argument])]
    return subprocess.run(
        ["ffmpeg", "-v", "error", "-y", *words], input=stdin, stdout=subprocess.PIPE, check=True
    ).stdout


def read_frames(path, width, height, filters="null"):
    data = ffmpeg(
        "-i", path, f"-vf {filters},scale={width}:{height} -fps_mode passthrough -pix_fmt rgb24 -f rawvideo -"
    )
    return np.frombuffer(data, np.uint8).reshape(-1, height, width, 3).copy()


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def model_folder(name):
    return Path(snapshot_download(name, allow_patterns=["config.json", "model.safetensors", "tokenizer*.json"]))


def environment_with_cache(folder):
    """Moves the feature cache and leaves the downloaded models where they are."""
    return os.environ | {"XDG_CACHE_HOME": str(folder), "HF_HUB_CACHE": constants.HF_HUB_CACHE}


class Edit:
    """An edit file, with its shots in seconds."""

    def __init__(self, path):
        self.json = json.loads(Path(path).read_text())
        rate = Fraction(self.json["rate"])
        self.roles = {camera["name"]: camera["view"] for camera in self.json["cameras"]}
        self.shots = [(s["camera"], float(s["begin"] / rate), float(s["end"] / rate)) for s in self.json["shots"]]

    def seconds(self, wanted, begin=0, end=1e9):
        """How much of a span shows a camera, or a kind of camera."""
        shots = [shot for shot in self.shots if wanted in (shot[0], self.roles[shot[0]])]
        return sum(max(0, min(end, stop) - max(begin, start)) for _, start, stop in shots)
