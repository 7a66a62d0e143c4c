"""sav-select as a user meets it."""

import json
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from material import FRAME_MODEL, ffmpeg, model_folder
from raw_takes import score
from support import ROOT, Edit

OUTPUTS = ["-o", "out/cut.edl", "-o", "out/cut.mp4"]


def assert_refused(result, *words):
    (message,) = result.stderr.splitlines()
    assert all(word in message for word in words), message
    assert not list(Path().glob("out/*"))


@pytest.mark.slow
def test_the_demo_is_tightened_and_cuts_between_the_hands_and_the_presenter(demo):
    rows, _ = score(ROOT / "tools/demo/voice.csv", demo / "cut.json")
    assert [row for row in rows if not row.right] == []
    edit = Edit(demo / "cut.json")
    assert edit.seconds("exo", 8.5, 11.4) > 2 and edit.seconds("hands", 73, 85) > 6
    assert any(shot.get("speed") == 4 for shot in edit.json["shots"])
    assert all((demo / name).stat().st_size > 0 for name in ("cut.mp4", "cut.srt", "review.html"))


def test_rules_reach_the_edit_and_the_summary_tells_of_it(sav, cameras):
    close, wide = cameras
    result = sav(
        *("select", "--ego", close, "--exo", wide, *cameras, "--min-shot", "1,0", "--close-up-bias", 20),
        *("--wide-opening", 1, "--wide-ending", "1.2s", "--ban", "close@3-0:04.4", "-o", "cut.json"),
    )
    assert Edit("cut.json").shots == [
        ("wide", 0, 1),
        ("close", 1, 3),
        ("wide", 3, 4.4),
        ("close", 4.4, 6.8),
        ("wide", 6.8, 8),
    ]
    assert result.stdout.splitlines() == [
        "5 shots in 0:08.0 at 25 fps, sound from wide.mp4",
        "  close  close-up   55%  2 shots",
        "  wide   wide       45%  3 shots",
        "The files are equally long and their sound gives no other answer, so they are taken as already in sync.",
        "Wrote cut.json",
    ]


def test_one_camera_gives_one_shot(sav, cameras):
    sav("select", cameras[0], "-o", "cut.json")
    assert Edit("cut.json").shots == [("close", 0, 8)]


def test_features_follow_the_content_and_the_edit_is_the_same(sav, cameras, tmp_path, tiny_starter):
    select = ["select", "--model", tiny_starter, "--cache", "store"]
    assert "Analysing 2 files" in sav(*select, *cameras, "-o", "first.json").stderr
    copies = [shutil.copy(camera, tmp_path) for camera in cameras]
    assert "analysed before" in sav(*select, *copies, "-o", "second.json").stderr
    assert Edit("first.json").json["shots"] == Edit("second.json").json["shots"]

    next(tmp_path.glob("store/frames-*/*.safetensors")).write_bytes(b"spoilt")
    assert "Analysing 1 file" in sav(*select, *copies, "-o", "third.json").stderr
    assert Edit("first.json").json["shots"] == Edit("third.json").json["shots"]


def test_an_edit_changed_by_hand_is_exported(sav, cameras):
    sav("select", *cameras, "-o", "cut.json")
    edit = Edit("cut.json").json
    edit["shots"] = [{"camera": "wide", "begin": 0, "end": 30}, {"camera": "close", "begin": 100, "end": 150}]
    Path("cut.json").write_text(json.dumps(edit))
    sav("select", "--edit", "cut.json", "-o", "cut.edl")
    assert "00:00:04:00 00:00:06:00 00:00:01:05 00:00:03:05" in Path("cut.edl").read_text()


def test_cameras_with_one_file_name_are_told_apart(sav, cameras):
    for folder, camera in zip("AB", cameras, strict=True):
        Path(folder).mkdir()
        shutil.copy(camera, f"{folder}/C0001.MP4")
    sav("select", "A/C0001.MP4", "B/C0001.MP4", "--pin", "B/C0001", "-o", "cut.json")
    assert Edit("cut.json").shots == [("B/C0001", 0, 8)]


def test_a_steady_tone_cannot_sync_unequal_lengths(sav, cameras):
    ffmpeg("-i", cameras[0], "-t 5 short.mp4")
    assert_refused(sav("select", "short.mp4", cameras[1], "-q", *OUTPUTS, code=2), "short.mp4", "--sync none")
    sav("select", "short.mp4", cameras[1], "--sync", "none", "--pin", "short@0-5", "-o", "cut.json")
    assert Edit("cut.json").shots == [("short", 0, 5), ("wide", 5, 8)]


def test_a_local_folder_serves_as_the_encoder(sav, cameras):
    folder = shutil.copytree(model_folder(FRAME_MODEL), "dino")
    offline = {"HF_HUB_CACHE": "nowhere", "HF_HUB_OFFLINE": "1"}
    sav("select", *cameras, "--set", f"frames.encoder={folder}", "-o", "cut.json", env=offline)
    assert "dino" in Edit("cut.json").json["made_with"]["frames"]


def spoil(kind, good):
    """Makes a bad camera file, and returns its name and a word that the message must hold."""
    if kind == "missing":
        return "gone.mp4", "no such file"
    if kind == "sound":
        ffmpeg("-i", good, "sound.wav")
        return "sound.wav", "--audio"
    if kind == "still":
        ffmpeg("-i", good, "-frames:v 1 still.png")
        return "still.png", "still picture"
    name = Path("bad.mp4")
    if kind == ".mp4":  # Without its index, which comes last.
        ffmpeg("-i", good, "-c copy", name)
        name.write_bytes(name.read_bytes()[: name.stat().st_size * 2 // 3])
    else:
        name.write_text("" if kind == "empty" else "shopping list\n" * 500)
    return str(name), "empty" if kind == "empty" else ""


@pytest.mark.parametrize("kind", ["missing", "empty", "text", "sound", "still", ".mp4"])
def test_a_bad_camera_gives_one_message_and_no_output(sav, cameras, kind):
    name, word = spoil(kind, cameras[0])
    assert_refused(sav("select", "--ego", name, cameras[1], "--sync", "none", "-q", *OUTPUTS, code=2), name, word)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--min-shot 5 --max-shot 3", ["--min-shot 5", "--max-shot 3"]),
        ("--pin close@0-4 --ban close@2-6", ["--pin close", "--ban close"]),
        ("--pin clos", ["clos", "close, wide"]),
        ("--min-shot soon", ["--min-shot soon"]),
        ("--close-up-bias nan", ["--close-up-bias"]),
        ("--rate 0", ["--rate"]),
        ("--start-timecode 01:00:00:25", ["--start-timecode", "25 fps"]),
        ("--narration gone.srt", ["gone.srt"]),
        ("--model gone", ["gone", "sav-train"]),
        ("--device tpu", ["tpu"]),
        ("--config gone", ["--config gone"]),
        ("--set frames.patchs=9", ["frames.patchs", "patches"]),
        ("--set frames.patches=many", ["frames.patches", "whole number"]),
        ("--set frames.patches=256", ["144 patches", "256 patches"]),
        ("--set director.beam=0", ["director.beam"]),
        ("-o out/cut.doc", ["cut.doc", ".otio"]),
        ("--edit cut.json", ["--edit"]),
        ("--frobnicate", ["--frobnicate", "--help"]),
    ],
)
def test_a_bad_option_is_named(sav, cameras, options, words):
    assert_refused(sav("select", *cameras, *options.split(), "-q", *OUTPUTS, code=2), *words)


def test_a_model_that_cannot_be_fetched_gives_one_message(sav, cameras):
    empty = {"HF_HUB_CACHE": "hub"}
    result = sav("select", *cameras, "-q", *OUTPUTS, code=2, env=empty | {"HF_HUB_OFFLINE": "1"})
    assert_refused(result, FRAME_MODEL, "HF_HUB_OFFLINE")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        endpoint = {"HF_ENDPOINT": f"http://127.0.0.1:{unanswered.getsockname()[1]}"}
        assert_refused(sav("select", *cameras, "-q", *OUTPUTS, code=1, env=empty | endpoint), FRAME_MODEL)


def test_nothing_is_replaced_unasked_and_footage_never(sav, cameras):
    camera = Path(shutil.copy(cameras[0], "camera.mp4"))
    Path("cut.edl").write_text("mine")
    assert_refused(sav("select", camera, "-o", "cut.edl", code=2), "cut.edl", "--force")
    assert Path("cut.edl").read_text() == "mine"
    Path("link.mp4").symlink_to(camera)
    for output in ("camera.mp4", "link.mp4"):
        assert_refused(sav("select", camera, "-o", output, "--force", code=2), "input")
    assert camera.read_bytes() == cameras[0].read_bytes()
    sav("select", camera, "-o", "cut.edl", "--force")
    assert Path("cut.edl").read_text().startswith("TITLE:")


def test_ctrl_c_leaves_nothing_behind(bin_dir, tmp_path):
    ffmpeg("-f lavfi -i testsrc2=s=64x36:r=2:d=3000", tmp_path / "long.mp4")
    command = [bin_dir / "sav-select", "long.mp4", "--cache", "store", *OUTPUTS]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Analysing"))
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.stderr.read()
    assert process.returncode == 1
    assert not [*tmp_path.glob("out/*"), *tmp_path.glob("store/*/*.safetensors")]
