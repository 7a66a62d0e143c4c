"""sav-train classifier and starter."""

import csv
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file
from sklearn.linear_model import LogisticRegression
from support import ROOT, Edit, read_rows

SHIPPED = ROOT / "configs/starter"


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
        ("file,view\na.mp4,ego\nb.mp4,side\n", ["line 3", "side"]),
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
