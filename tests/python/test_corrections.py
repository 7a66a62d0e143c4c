"""Learning from final edits. The shoot and its editor are generated, so this shows that the code learns."""

import itertools
import json
import shutil
from pathlib import Path

import pytest
from material import ffmpeg
from support import TINY_WITH_REAL_ENCODERS, Edit

RATE = 25
# The editor goes close exactly while the close-up camera shows a red box.
CUTS = [0, 4, 10, 13, 18, 24, 27, 30, 35, 39, 45, 50, 53, 57, 62, 66, 69, 75, 78, 82, 86, 90, 93, 96]
SHOTS = list(zip(itertools.cycle(["exo", "ego"]), CUTS, CUTS[1:], strict=False))
# The shipped starter is measured too, so the real encoders have to run in any case.
QUICK = ["--from-scratch", *TINY_WITH_REAL_ENCODERS, "--set", "finetune.rate=0.003", "--device", "cpu"]
# A minute and a half has too few switches to earn the network a weight beside the starter.
ALONE = ["--set", "teach.alone=true"]


@pytest.fixture
def shots():
    """Enough to train on, though not to learn the habit."""
    return SHOTS[:8]


@pytest.fixture
def folder(shots, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shoot")
    close = "+".join(f"gte(t,{begin})*lt(t,{end})" for camera, begin, end in shots if camera == "ego")
    for name, picture in (("exo", "smptebars"), ("ego", "rgbtestsrc")):
        box = f"-vf drawbox=w=50:h=40:c=red:t=fill:enable='{close}'" if name == "ego" else ""
        path = folder / f"{name}.mp4"
        ffmpeg(f"-f lavfi -i {picture}=s=128x72:r={RATE}:d={shots[-1][2]} {box} -pix_fmt yuv420p", path)
    return folder


def write_edit(path, shots):
    edit = Edit("cut.json").json
    edit["shots"] = [{"camera": camera, "begin": begin * RATE, "end": end * RATE} for camera, begin, end in shots]
    Path(path).write_text(json.dumps(edit))


@pytest.fixture
def final(sav, folder, shots):
    """The tool's own cut.json, and the editor's final.json."""
    sav("select", "--ego", folder / "ego.mp4", "--exo", folder / "exo.mp4", "-o", "cut.json")
    write_edit("final.json", shots)


def one_track(sav):
    """An EDL of the wide camera from end to end."""
    write_edit("V1.json", [("exo", 0, 35)])
    sav("select", "--edit", "V1.json", "-o", "V1.edl")
    return "V1.edl"


def agreement(model):
    return json.loads(Path(model, "agreement.json").read_text())


def weights(model):
    return Path(model, "model.safetensors").read_bytes()


@pytest.mark.usefixtures("final")
@pytest.mark.slow
@pytest.mark.parametrize("shots", [SHOTS], ids=["whole"])
def test_the_editors_habit_is_learned_and_reported_as_sav_select_would_show_it(sav, folder):
    result = sav("finetune", "--edit", "final.json", *QUICK, *ALONE, "-o", "first")
    assert "Agreement with 0:16.0" in result.stdout
    rows = agreement("first")["scorers"]
    assert list(rows) == ["final edit", "most used camera", "starter", "after"]
    assert rows["final edit"] == {"same_view": 100, "same_camera": 100, "cuts_per_minute": 15}
    assert rows["after"]["same_view"] >= 80 > rows["most used camera"]["same_view"]

    sav("select", "--ego", folder / "ego.mp4", "--exo", folder / "exo.mp4", "--model", "first", "-o", "after.json")
    for name, edit in (("starter", Edit("cut.json")), ("after", Edit("after.json"))):
        same = sum(edit.seconds(camera, max(begin, 80), end) for camera, begin, end in SHOTS if end > 80)
        assert rows[name]["same_camera"] == pytest.approx(100 * same / 16)

    sav("finetune", "--edit", "final.json", "--detector", "first", *TINY_WITH_REAL_ENCODERS, "-o", "second")
    assert agreement("second")["scorers"]["before"] == rows["after"]


@pytest.mark.usefixtures("final")
def test_every_form_of_an_edit_teaches_the_same_and_the_held_out_part_teaches_nothing(sav, folder, shots):
    few_steps = [*QUICK, "--set", "train.max_steps=10"]
    sav("finetune", "--edit", "final.json", *few_steps, "-o", "json")
    sav("select", "--edit", "final.json", "-o", "final.edl", "-o", "final.otio", "-o", "final.xml")
    for timeline, shoot in (("final.edl", "cut.json"), ("final.otio", folder), ("final.xml", "cut.json")):
        sav("finetune", "--edit", timeline, shoot, *few_steps, "--force", "-o", "other")
        assert weights("other") == weights("json"), timeline

    sav("select", "--edit", "final.json", "-o", "final.fcpxmld/Info.fcpxml")
    edits = ["--edit", one_track(sav), "cut.json", "--edit", "final.fcpxmld/", "cut.json"]
    assert "skipping V1.edl: shows only" in sav("finetune", *edits, *few_steps, "-o", "bundle").stderr
    assert weights("bundle") == weights("json")

    write_edit("changed.json", [*shots[:-1], ("ego", 30, 33), ("exo", 33, 35)])
    sav("finetune", "--edit", "changed.json", *few_steps, "-o", "changed")
    assert weights("changed") == weights("json")
    assert agreement("changed") != agreement("json")


@pytest.mark.usefixtures("final")
def test_an_edit_that_cannot_teach_is_named(sav):
    write_edit("short.json", SHOTS[:3])
    shutil.copy("final.json", "copy.json")
    sav("select", "--edit", "final.json", "-o", "final.edl")
    for options, words in (
        ("--edit final.edl", "--edit final.edl cut.json"),
        ("--edit gone.xml cut.json", "gone.xml"),
        ("--edit final.json copy.json", "write --edit before copy.json"),
        ("--edit final.json --edit copy.json", "same shoot"),
        (f"--edit {one_track(sav)} cut.json", 'V1.edl: shows only the camera "exo"'),
        ("--edit short.json", "0:13.0"),
        ("", "--edit"),
    ):
        assert words in sav("finetune", *options.split(), *QUICK, "-o", "model", code=2).stderr
    assert not Path("model").exists()
