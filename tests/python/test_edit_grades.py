"""sav-eval --edits."""

import json
import shutil
from pathlib import Path

import pytest
from support import Edit

HEADER = "take,start_s,end_s,camera,grade\n"


@pytest.fixture
def take(sav, cameras):
    Path("take").mkdir()
    for name, camera in zip(("ego_close", "exo_wide"), cameras, strict=True):
        shutil.copy(camera, f"take/{name}.mp4")


@pytest.mark.usefixtures("take")
def test_the_figures_are_those_of_the_edit_that_sav_select_makes(sav, tiny_starter):
    sav("select", "--ego=take/ego_close.mp4", "--exo=take/exo_wide.mp4", "--model", tiny_starter, "-o", "cut.json")
    edit = Edit("cut.json")
    Path("grades.csv").write_text(
        "My grades\n\nTake;Start;End;Camera;Grade\n"
        "take;0:00;0:04;ego_close;Good\ntake;4;8,0;ego_close;fair\n\ntake;0;8;EXO_WIDE;BAD\n"
    )
    assert "all takes" in sav("eval", "--edits", "grades.csv", "--model", tiny_starter, "--json", "e.json").stdout
    scores = json.loads(Path("e.json").read_text())["all"]
    wanted = {"good": edit.seconds("ego", 0, 4) / 0.08, "bad": edit.seconds("exo") / 0.08}
    assert scores["edit"] == pytest.approx(wanted)
    assert scores["random_cameras"] == pytest.approx({"good": 25, "bad": 50})


@pytest.mark.usefixtures("take")
@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (HEADER, ["no labels"]),
        ("take,start_s,end_s\ntake,0,8\n", ["camera and grade"]),
        (HEADER + "take,0,8,exo_wide,great\n", ["line 2", "great"]),
        (HEADER + "take,8,0,exo_wide,good\n", ["line 2", "times"]),
        (HEADER + "take,0,8,side,good\n", ["line 2", "exo_wide"]),
        (HEADER + "other,0,8,exo_wide,good\n", ["other", "no such folder"]),
        (HEADER + "take,20,28,exo_wide,good\n", ["grades nothing"]),
    ],
)
def test_bad_grades_are_named(sav, tiny_starter, rows, words):
    Path("grades.csv").write_text(rows)
    result = sav("eval", "--edits", "grades.csv", "--model", tiny_starter, "--json", "e.json", code=2)
    assert all(word in result.stderr.splitlines()[-1] for word in words), result.stderr
    assert not Path("e.json").exists()
