"""Makes the shipped starter again, or some of its parts. docs/starter.md says what they learn from.

Parts that are not named are kept, and the cue weights that are not fitted always come from
configs/starter/cue_weights.json. To ship the result, give configs/starter as OUTPUT.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from starter import appeal, sentences
from starter.labels import LABELS, read_rows

ROOT = Path(__file__).resolve().parent.parent
# Their wide cameras have the most backs, so they stay unseen for the tests.
TEST_TAKES = ["cooking", "bike_repair"]
CLOSE_UP_NAMES = ("aria", "ego_", "wrist")


@dataclass
class Model:
    header: dict[str, Any]
    tensors: dict[str, NDArray[Any]]

    @staticmethod
    def read(folder: Path) -> "Model":
        with safe_open(folder / "model.safetensors", "numpy") as file:
            return Model(json.loads(file.metadata()["sav"]), load_file(folder / "model.safetensors"))

    def set_cue_weights(self, weights: dict[str, Any]) -> None:
        self.tensors |= {f"cues.{name}": np.array(value, np.float32, ndmin=1) for name, value in weights.items()}

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        tensors = {name: np.ascontiguousarray(tensor) for name, tensor in self.tensors.items()}
        save_file(tensors, folder / "model.safetensors", {"sav": json.dumps(self.header, separators=(",", ":"))})
        (folder / "measurements.json").write_text(json.dumps(self.header["measurements"], indent=2) + "\n")


def run(tool: str, *arguments: str | Path) -> None:
    subprocess.run([ROOT / "scripts/run", tool, *arguments, "--force"], check=True)


def retrain_view(model: Model, data: Path, work: Path) -> None:
    run("sav-train", "classifier", data / "views/labels.csv", "-o", work / "view", "--set", "precision=fp32")
    made = Model.read(work / "view")
    model.tensors |= made.tensors
    model.header["encoders"] |= made.header["encoders"]
    model.header["measurements"] |= made.header["measurements"]


def retrain_sentences(model: Model, data: Path, work: Path) -> None:
    """The features are the product's own, from the cache of a run whose head is thrown away."""
    rows = sentences.read_sentences(data)
    with (work / "sentences.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "view")] + [(row.text, row.view or "exo") for row in rows])
    run(
        "sav-train",
        "starter",
        work / "sentences.csv",
        "-o",
        work / "words",
        "--cache",
        work / "text",
        "--set",
        "heads.folds=2",
    )
    entry = max(work.glob("text/text-*/*.safetensors"), key=lambda path: path.stat().st_mtime)
    states = load_file(entry)["states"].astype(np.float32)
    features = states / np.linalg.norm(states, axis=1, keepdims=True)
    heads = sentences.fit_heads(rows, features)
    model.tensors |= heads
    model.header["encoders"]["text"] = Model.read(work / "words").header["encoders"]["text"]
    model.header["measurements"]["words"] = sentences.measure(rows, features, heads)


def retrain_people(model: Model, data: Path, work: Path) -> None:
    # Only this part needs the teachers' packages.
    from starter import people_study

    tensors, model.header["measurements"]["people"] = people_study.teach(data, work, TEST_TAKES)
    model.tensors |= tensors


def retrain_appeal(model: Model, data: Path, work: Path) -> None:
    model.write(work / "so-far")
    rows = []
    grades = sorted(read_rows(ROOT / "tests/data/camera_grades.csv"), key=camera_file)
    for file, own in groupby(grades, camera_file):
        cache = work / "frames" / file
        run("sav-select", data / file, "--model", work / "so-far", "--cache", cache, "-q", "-o", work / "cut.json")
        features = load_file(next(cache.glob("frames-*/*.safetensors")))
        cues = appeal.cues_of(features, model.tensors, is_close_up=any(word in file for word in CLOSE_UP_NAMES))
        rows += [appeal.graded(row, cues) for row in own]
    weights, model.header["measurements"]["appeal"] = appeal.fit(rows, TEST_TAKES)
    model.set_cue_weights(weights)


def retrain_next(model: Model, data: Path, work: Path) -> None:
    """The head is fitted before the network's first step."""
    model.write(work / "so-far")
    classifier = ["--classifier", str(work / "so-far")]
    run("sav-pseudolabel", data / "vlogs", *classifier, "-o", work / "vlogs")
    settings = ["--set=teach.test_share=0", "--set=train.max_steps=1"]
    run("sav-train", "detector", work / "vlogs", *classifier, *settings, "-o", work / "next")
    made = Model.read(work / "next")
    model.tensors |= {name: tensor for name, tensor in made.tensors.items() if name.startswith("next.")}
    model.header["trained_on"] = sorted(made.header["trained_on"] + made.header["validated_on"])


def camera_file(row: dict[str, str]) -> str:
    return f"{row['take']}/{row['camera']}.mp4"


def main() -> None:
    parts = {
        "view": retrain_view,
        "sentences": retrain_sentences,
        "people": retrain_people,
        "appeal": retrain_appeal,
        "next": retrain_next,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("parts", nargs="*", choices=parts)
    parser.add_argument("--work", type=Path, help="keeps the features and the teachers' findings for another run")
    arguments = parser.parse_args()

    model = Model.read(LABELS)
    model.set_cue_weights(json.loads((LABELS / "cue_weights.json").read_text()))
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        for part in arguments.parts:
            parts[part](model, arguments.data, work)
    model.write(arguments.output)


if __name__ == "__main__":
    main()
