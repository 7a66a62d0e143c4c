"""configs/starter is what its labels give, and the product reads it as the scripts do."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from sklearn.metrics import roc_auc_score
from starter import sentences
from support import ROOT, Edit, environment_with_cache, read_rows

SHIPPED = ROOT / "configs/starter"
MEASURED = json.loads((SHIPPED / "measurements.json").read_text())
ANYONE, FRONT, BACK = 0, 2, 3  # Columns of People.


def test_the_model_file_is_small_and_holds_the_cue_weights():
    assert (SHIPPED / "model.safetensors").stat().st_size < 2e6
    tensors = load_file(SHIPPED / "model.safetensors")
    for name, value in json.loads((SHIPPED / "cue_weights.json").read_text()).items():
        np.testing.assert_allclose(tensors[f"cues.{name}"], value, rtol=1e-6, err_msg=name)


@pytest.mark.slow
def test_the_quick_parts_are_what_the_data_gives(shared_data, cache, tmp_path):
    (tmp_path / "switch-a-view").symlink_to(cache)
    command = [sys.executable, ROOT / "scripts/retrain_starter.py", shared_data, tmp_path / "starter", "view", "appeal"]
    subprocess.run(command, env=environment_with_cache(tmp_path), check=True)

    made, shipped = (load_file(folder / "model.safetensors") for folder in (tmp_path / "starter", SHIPPED))
    assert made.keys() == shipped.keys()
    for name in shipped:
        np.testing.assert_allclose(made[name], shipped[name], atol=0.2 if "appeal" in name else 0.02, err_msg=name)
    measured = json.loads((tmp_path / "starter/measurements.json").read_text())
    assert measured["view"][0]["subset"] == "held-out groups"
    assert measured["view"][0]["balanced_accuracy"] >= 92
    assert measured["view"] == [pytest.approx(row, abs=2.5) for row in MEASURED["view"]]
    assert measured["appeal"] == pytest.approx(MEASURED["appeal"], abs=5)


@pytest.mark.slow
def test_key_steps_are_found_in_unseen_videos(sav, shared_data):
    rows = [row for row in sentences.read_sentences(shared_data) if row.origin == "YouCook2" and row.is_held_out]
    with Path("unseen.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "view")] + [(row.text, "ego" if row.key_step else "exo") for row in rows])
    sav("train", "starter", "unseen.csv", "--cache", "store", "--set", "heads.folds=2", "-o", "unused")
    states = load_file(next(Path("store").glob("text-*/*.safetensors")))["states"].astype(np.float32)
    features = states / np.linalg.norm(states, axis=1, keepdims=True)
    logits = sentences.held_out_logits(rows, features, load_file(SHIPPED / "model.safetensors"))
    assert sentences.key_step_row("key steps", rows, logits) == pytest.approx(MEASURED["words"][0], abs=0.21)


def people_seen(sav, video):
    store = Path("store", video.parent.name, video.stem)
    sav("select", video, "--cache", store, "-o", "cut.json", "--force")
    entry = load_file(next(store.glob("frames-*/*.safetensors")))
    return next(tensor for name, tensor in entry.items() if name.startswith("people."))


@pytest.mark.slow
@pytest.mark.parametrize("take", ["cooking", "bike_repair"])
def test_a_front_is_told_from_a_back_in_unseen_takes(sav, shared_data, take):
    seen = {path.name: people_seen(sav, path) for path in shared_data.glob(f"multicam/{take}/cam*.mp4")}
    rows = [row for row in read_rows(SHIPPED / "pictures.csv") if f"/{take}/cam" in row["file"]]
    people = np.array([seen[Path(row["file"]).name][round(2 * float(row["time_s"]))] for row in rows])
    facings = np.array([row["facing"] for row in rows])
    known = np.isin(facings, ["front", "back"])
    auc = roc_auc_score(facings[known] == "front", (people[:, FRONT] - people[:, BACK])[known])
    found = (people[:, ANYONE] > 0.5).mean()
    print(f"{take}: front or back {auc:.3f}, someone found {found:.1%}")
    assert auc >= 0.95
    assert found >= 0.9


def test_a_cache_without_people_is_filled_in(sav, cameras):
    select = ["select", cameras[0], "--cache", "store", "-o", "cut.json", "--force"]
    sav(*select)
    (entry,) = Path("store").glob("frames-*/*.safetensors")
    whole = load_file(entry)
    (stored,) = (ROOT / "tests/stored/v1/corpus").glob("frames-*/2d7d*.safetensors")
    entry.write_bytes(stored.read_bytes())
    assert "Analysing 1 file" in sav(*select).stderr
    assert load_file(entry).keys() == whole.keys() > load_file(stored).keys()
    assert "analysed before" in sav(*select).stderr


def test_an_unusable_threshold_is_named(sav, cameras):
    with safe_open(SHIPPED / "model.safetensors", "np") as file:
        header = file.metadata()
    Path("mine").mkdir()
    tensors = load_file(SHIPPED / "model.safetensors") | {"cues.dark": np.zeros(2, np.float32)}
    save_file(tensors, "mine/model.safetensors", header)
    assert "cues.dark" in sav("select", *cameras, "--model", "mine", "-o", "cut.json", code=2).stderr


def test_another_language_leaves_the_choice_to_the_pictures(sav, shared_data):
    Path("talk.srt").write_text(
        "1\n00:00:00,200 --> 00:00:06,000\nAvaa purkki varovasti ja ota siitä yksi lusikallinen.\n\n"
        "2\n00:00:06,400 --> 00:00:11,500\nTeraz pokrój szczypiorek drobno i wrzuć go do miski.\n",
        encoding="utf-8",
    )
    sav("select", *shared_data.glob("multicam/cooking/*[a4].mp4"), "--narration", "talk.srt", "-o", "cut.json")
    edit = Edit("cut.json")
    assert edit.seconds("aria", 2.5, 8.5) == 6
    assert not [shot for shot in edit.json["shots"] if "words" in shot["reason"]]
