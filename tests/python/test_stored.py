"""What was stored in each format version must still open whole. The samples are never changed."""

import json
import re
import shutil
from pathlib import Path

import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from support import ROOT, TINY_WITH_REAL_ENCODERS, log_of, read_rows

STORED = ROOT / "tests/stored"
VERSIONS = ["v1", "v2"]


@pytest.fixture(params=VERSIONS)
def sample(request, sav):
    shutil.copytree(STORED / request.param, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("expected"))
    return STORED / request.param


def rows_of(table):
    """Numbers as numbers, and paths as names. The training-free scorer stores nothing, and may improve."""

    def value(text):
        try:
            return float(text)
        except ValueError:
            return Path(text).name

    rows = [row for row in read_rows(table) if row.get("scorer") != "training-free"]
    return [{column: value(text) for column, text in row.items()} for row in rows]


def test_the_samples_give_what_they_gave_when_they_were_stored(sav, sample):
    for command in (sample / "readings.txt").read_text().splitlines():
        sav(*command.split(), "--set=precision=fp32")
    for table in (sample / "expected").glob("*.csv"):
        # Only the highlight scores come from pictures that are decoded and encoded again.
        tolerance = 0.05 if table.name == "scores.csv" else 1e-4
        for row, wanted in zip(rows_of(Path("expected", table.name)), rows_of(table), strict=True):
            assert {column: row[column] for column in wanted} == pytest.approx(wanted, abs=tolerance), table

    def events(folder):
        return [line for line in (folder / "expected/cut.edl").read_text().splitlines() if line[:1].isdigit()]

    assert events(Path()) == events(sample) != []
    sav("select", "--edit", "edit.json", "-o", "again.json")
    again, stored = (json.loads(Path(name).read_text()) for name in ("again.json", "edit.json"))
    assert [again[key] for key in ("shots", "transcript")] == [stored[key] for key in ("shots", "transcript")]


@pytest.mark.parametrize("sample", ["v2"], indirect=True)
def test_an_edit_keeps_its_effects_sound_and_lists(sav, sample):
    sav("select", "--edit", "effects.json", "-o", "again.json", "-o", "effects.fcpxml", "-o", "effects.srt")
    again = json.loads(Path("again.json").read_text().replace(f"{Path.cwd()}/", ""))
    stored = json.loads(Path("effects.json").read_text())
    assert {"recorders", "sound", "settings", "removed", "held", "doubts", "chapters"} < stored.keys()
    assert again | {"version": 2} == stored
    assert Path("effects.srt").read_text() == (sample / "expected/effects.srt").read_text()

    def clips(timeline):
        return re.findall(r"<(?:mc-clip|adjust-transform|timept) .*", timeline.read_text())

    assert clips(Path("effects.fcpxml")) == clips(sample / "expected/effects.fcpxml") != []


def test_a_stored_corpus_is_reused_and_a_stored_run_goes_on(sav, sample):
    options = [*TINY_WITH_REAL_ENCODERS, "--set=frames.per_second=1", "--set=precision=fp32"]
    before = {path: path.read_bytes() for path in Path("corpus").rglob("*.safetensors")}
    assert "Analysing" not in sav("pseudolabel", "head.mp4", "wide.mp4", "-o", "corpus", *options).stderr
    assert {path for path in Path("corpus").rglob("*.safetensors")} == before.keys()
    options += ["--set=model.width=4", "--set=train.max_steps=6", "--set=train.validate_every=2"]
    assert "Going on from step 4" in sav("train", "detector", "corpus", "-o", "detector", *options).stderr
    assert log_of("detector")[-1]["step"] == 6


@pytest.mark.parametrize("sample", ["v1"], indirect=True)
def test_a_finished_run_is_measured_when_its_command_is_repeated(sav, sample):
    assert "not held out" in sav("eval", "--corpus", "corpus", "--model", "detector").stdout
    options = [*TINY_WITH_REAL_ENCODERS, "--set=frames.per_second=1", "--set=precision=fp32", "--set=model.width=4"]
    before = load_file("detector/model.safetensors")
    sav(
        "train",
        "detector",
        "corpus",
        "-o",
        "detector",
        *options,
        "--set=train.max_steps=4",
        "--set=train.validate_every=2",
    )
    after = load_file("detector/model.safetensors")
    assert all((after[name] == tensor).all() for name, tensor in before.items())
    assert after.keys() - before.keys() == {"next.weight", "next.bias"}
    with safe_open("detector/model.safetensors", "np") as file:
        assert len(json.loads(file.metadata()["sav"])["validated_on"]) == 1


def test_a_later_version_is_refused_and_a_model_may_be_changed_from_python(sav, sample):
    model, command = "detector/model.safetensors", ["eval", "--corpus", "corpus", "--model", "detector"]
    with safe_open(model, "np") as file:
        header = json.loads(file.metadata()["sav"])
    tensors = {name: tensor.copy() for name, tensor in load_file(model).items()}
    save_file(tensors, model, {"sav": json.dumps(header)})
    sav(*command)
    save_file(tensors, model, {"sav": json.dumps(header | {"version": 99})})
    assert "upgrade Switch-a-View" in sav(*command, code=2).stderr
    Path("edit.json").write_text(json.dumps(json.loads(Path("edit.json").read_text()) | {"version": 99}))
    assert "upgrade Switch-a-View" in sav("select", "--edit", "edit.json", "-o", "cut.edl", code=2).stderr
