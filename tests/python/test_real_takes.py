"""The shipped starter on real footage. All labels are model-labelled."""

import json
from pathlib import Path

import pytest
from material import ffmpeg
from support import ROOT, Edit, best_view_agreement, read_rows, slow

ARIA_AND_CAM04 = "*[a4].mp4"
OTHER_TAKES = ["fencing", "household", "lego", "studio"]


def edit_take(sav, shared_data, take, pattern="*.mp4", *options):
    result = sav("select", *sorted((shared_data / "multicam" / take).glob(pattern)), *options, "-o", "cut.json")
    return Edit("cut.json"), result


def labelled_spans(shared_data, take):
    rows = read_rows(shared_data / "multicam/best_view.csv")
    return [(row, float(row["start_s"]), float(row["end_s"])) for row in rows if row["take"] == take]


@pytest.mark.parametrize(
    ("take", "pattern"), [("cooking", ARIA_AND_CAM04), slow("cooking", "*.mp4"), slow("bike_repair", "*.mp4")]
)
def test_the_edit_agrees_with_the_best_view(sav, shared_data, take, pattern):
    edit, result = edit_take(sav, shared_data, take, pattern)
    assert [name for name, role in edit.roles.items() if role == "ego"] == ["aria"]
    assert "Recognised aria as a close-up" in result.stderr
    agreement = best_view_agreement(edit, shared_data, take)
    print(f"{take}: {agreement:.1%}")
    assert agreement >= 0.85


@pytest.mark.slow
def test_wide_cameras_alone_follow_the_work(sav, shared_data):
    """Without the pace, which gives a part of a long stretch to the second best angle."""
    edit, _ = edit_take(sav, shared_data, "cooking", "cam*.mp4", "--set=director.tiring=0")
    assert set(edit.roles.values()) == {"exo"}
    for row, begin, end in labelled_spans(shared_data, "cooking"):
        if row["best_exo"]:
            assert edit.seconds(row["best_exo"], begin, end) >= 0.75 * (end - begin)


@pytest.mark.parametrize("take", ["cooking", "bike_repair"])
@pytest.mark.slow
def test_a_back_is_seldom_shown_while_another_camera_sees_more(sav, shared_data, take):
    """The people heads were not taught on these takes."""
    edit, _ = edit_take(sav, shared_data, take, "cam*.mp4")
    rows = [row for row in read_rows(ROOT / "configs/starter/pictures.csv") if f"/{take}/cam" in row["file"]]
    times = {float(row["time_s"]) for row in rows if row["facing"] in ("front", "side")}
    backs = [(Path(row["file"]).stem, float(row["time_s"])) for row in rows if row["facing"] == "back"]
    assert len(backs) > 15
    share = sum(edit.seconds(camera, time - 0.5, time + 0.5) for camera, time in backs if time in times) / len(times)
    print(f"{take} backs: {share:.1%}")
    assert share < 0.1


@pytest.mark.parametrize(
    "take", [*(f"multicam/robot_{n}" for n in (1, 2)), *(f"multicam_more/{name}" for name in OTHER_TAKES)]
)
@pytest.mark.slow
def test_head_and_wrist_cameras_are_the_close_ups(sav, shared_data, take):
    sav("select", *sorted((shared_data / take).glob("*.mp4")), "--sync", "none", "-o", "cut.json")
    roles = Edit("cut.json").roles
    assert roles == {name: "ego" if any(w in name for w in ("aria", "ego_", "wrist")) else "exo" for name in roles}


@pytest.mark.slow
def test_whole_edits_beat_both_controls(sav, shared_data):
    print(sav("eval", "--edits", ROOT / "tests/data/camera_grades.csv", "--takes", shared_data, "--json=e.json").stdout)
    scores = json.loads(Path("e.json").read_text())["all"]
    for control in ("random_cameras", "cameras_in_turn"):
        assert scores["edit"]["good"] > scores[control]["good"] + 20
        assert scores["edit"]["bad"] < scores[control]["bad"] / 3
    assert scores["sure_half"]["bad"] < scores["doubtful_half"]["bad"]


@pytest.mark.parametrize("fault", ["gblur=sigma=8", slow("lutyuv=y=16+(val-16)/12"), slow("drawbox=c=gray:t=fill")])
def test_a_spoilt_picture_is_shunned(sav, shared_data, fault):
    take = shared_data / "multicam/cooking"
    ffmpeg("-i", take / "aria.mp4", f"-t 12 -vf {fault}:enable='between(t,7,11)' aria.mp4")
    ffmpeg("-i", take / "cam04.mp4", "-t 12 -c copy cam04.mp4")
    sav("select", "--ego", "aria.mp4", "--exo", "cam04.mp4", "--sync", "none", "-o", "cut.json")
    edit = Edit("cut.json")
    assert edit.seconds("aria", 7, 11) == 0
    assert edit.seconds("aria", 2, 6) == 4


def test_talk_takes_the_edit_wide_during_handiwork(sav, shared_data, tmp_path):
    (tmp_path / "talk.srt").write_text(
        "1\n00:00:00,200 --> 00:00:06,000\nHi, welcome back, my grandmother loved this dish when I was a boy.\n\n"
        "2\n00:00:06,400 --> 00:00:11,500\nNow curl your fingers and slice the lemon thinly, right along here.\n"
    )
    edit, _ = edit_take(sav, shared_data, "cooking", ARIA_AND_CAM04, "--narration", "talk.srt")
    view_changes = [start for camera, start, _ in edit.shots if camera == "aria"]
    assert 6.0 <= view_changes[0] <= 6.4
    assert edit.seconds("ego", 6.5, 11.5) == 5
