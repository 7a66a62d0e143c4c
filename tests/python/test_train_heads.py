"""sav-train classifier and starter."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file
from sklearn.linear_model import LogisticRegression
from support import ROOT, Edit, environment_with_cache, read_rows

SHIPPED = ROOT / "configs/starter"


@pytest.mark.slow
def test_the_shipped_starter_is_what_the_data_gives(shared_data, cache, tmp_path):
    (tmp_path / "switch-a-view").symlink_to(cache)
    environment = environment_with_cache(tmp_path)
    script = ROOT / "scripts/retrain_starter.py"
    subprocess.run([sys.executable, script, shared_data, tmp_path / "starter"], env=environment, check=True)

    made, shipped = (load_file(folder / "model.safetensors") for folder in (tmp_path / "starter", SHIPPED))
    assert made.keys() == shipped.keys()
    for name in shipped:
        np.testing.assert_allclose(made[name], shipped[name], atol=0.02, err_msg=name)
    assert (SHIPPED / "model.safetensors").stat().st_size < 1e6

    measured = json.loads((tmp_path / "starter/measurements.json").read_text())
    assert measured["view"][0]["subset"] == "held-out groups"
    assert measured["view"][0]["balanced_accuracy"] >= 92
    for head, rows in json.loads((SHIPPED / "measurements.json").read_text()).items():
        assert measured[head] == [pytest.approx(row, abs=2.5) for row in rows]


def test_a_starter_from_ones_own_sentences_equals_scikit_learn_and_edits(sav, cameras, tiny_starter):
    rows = read_rows(SHIPPED / "sentences.csv")[::20]
    with Path("mine.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows(
            [["My sentences"], [], ["View", "Text"]] + [[row["view"].upper(), row["text"]] for row in rows]
        )
    sav(
        "train",
        "starter",
        "mine.csv",
        "--config=tiny",
        "--classifier",
        tiny_starter,
        "--cache",
        "store",
        "-o",
        "starter",
    )

    (entry,) = Path("store").glob("text-*/*.safetensors")
    features = load_file(entry)["states"].astype(float)
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    reference = LogisticRegression(C=1 / 0.03, class_weight="balanced", solver="newton-cholesky", tol=1e-10)
    reference.fit(features, [row["view"] == "ego" for row in rows])
    model = load_file("starter/model.safetensors")
    np.testing.assert_allclose(model["words.weight"], reference.coef_[0], atol=1e-4)
    np.testing.assert_allclose(model["words.bias"], reference.intercept_, atol=1e-4)

    sav("select", *cameras, "--model", "starter", "-o", "cut.json")
    assert Edit("cut.json").shots[-1][2] == 8


def test_a_classifier_alone_cannot_edit(sav, cameras):
    Path("labels.csv").write_text(f"file,view\n{cameras[0]},ego\n{cameras[1]},exo\n")
    assert "cannot be measured" in sav("train", "classifier", "labels.csv", "--config=tiny", "-o", "model").stderr
    assert "sav-train starter" in sav("select", *cameras, "--model", "model", "-o", "cut.edl", code=2).stderr
    assert "--force" in sav("train", "classifier", "labels.csv", "--config=tiny", "-o", "model", code=2).stderr


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("file,view\na.mp4,ego\nb.mp4,wide\n", ["line 3", "wide"]),
        ("file,view\na.mp4,ego\n", ["no exo row"]),
        ("file,view\na.mp4,ego\nb.mp4,exo\n", ["a.mp4", "no such file"]),
        ("name,kind\na.mp4,ego\n", ["file", "view"]),
    ],
)
def test_bad_labels_are_named(sav, rows, words):
    Path("labels.csv").write_text(rows)
    message = sav("train", "classifier", "labels.csv", "-o", "model", code=2).stderr
    assert all(word in message for word in words), message
    assert not Path("model").exists()
