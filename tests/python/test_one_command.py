"""sav-select shoot/: the devices that it finds, what it writes, its help, and times that are typed back."""

import json
import re
import shlex
from pathlib import Path

import pytest
from material import ffmpeg
from pytest import approx
from simulated_shoot import babble, record
from support import Edit

ROOM = babble(60, 3)


def devices_of(edit):
    return {device["name"]: len(device["clips"]) for device in edit.json["cameras"] + edit.json.get("recorders", [])}


@pytest.mark.parametrize(
    ("files", "devices"),
    [
        (["top.mp4", "wide.mp4", "rec.wav"], ["top", "wide", "rec"]),
        (["A/DCIM/100GOPRO/GX010001.MP4", "B/PRIVATE/M4ROOT/CLIP/C0001.MP4", "Zoom/a.wav"], ["A", "B", "Zoom"]),
        (["video/a/1.mp4", "video/b/1.mp4", "audio/1.wav"], ["a", "b", "audio"]),
        (["Day 1/cam_a/1.mp4", "Day 1/phone.mp4"], ["cam_a", "phone"]),
        (["IMG_1234.mp4", "IMG_5678.mp4"], ["IMG_1234", "IMG_5678"]),
        (["100CANON/a.mp4", "100GOPRO/a.mp4", "ZOOM0001/ZOOM0001_LR.WAV"], ["100CANON", "100GOPRO", "ZOOM0001"]),
    ],
)
def test_the_devices_in_a_folder_are_found_and_synced(place, files, devices):
    for index, name in enumerate(files):
        record(f"shoot/{name}", ROOM, index, 13 + index)
    Path("shoot/notes.txt").write_text("Buy flour.")
    edit = place("shoot/")
    assert devices_of(edit) == dict.fromkeys(devices, 1)
    assert [camera["clips"][0]["offset_s"] for camera in edit.json["cameras"]] == approx([0, 1], abs=0.021)


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (["C0001.MP4", "C0002.MP4"], "-an"),
        (["DCIM/100CANON/a.mp4", "DCIM/101CANON/b.mp4"], "-an"),
        (["intro.mp4", "main.mp4"], ""),
        (["take 1/a.mp4", "take 2/a.mp4"], ""),
    ],
)
def test_one_cameras_folder_is_still_one_camera(place, files, options):
    record(f"card/{files[0]}", ROOM, 0, 11, options), record(f"card/{files[1]}", ROOM, 30, 11.2, options)
    assert devices_of(place("card")) == {"card": 2}


@pytest.mark.parametrize("names", [("intro", "main"), ("C0001", "C0002")])
@pytest.mark.parametrize("recorder", ["rec.wav", "card/rec.wav"])
def test_one_camera_beside_a_recorder_is_one_camera(place, names, recorder):
    record(f"card/{names[0]}.mp4", ROOM, 1, 11), record(f"card/{names[1]}.mp4", ROOM, 20, 12)
    sound = ["--audio", record(recorder, ROOM, 0, 35)] * (recorder == "rec.wav")
    for options in ([], ["--nudge", "card=0"], ["--presenter", "card"]):
        assert devices_of(place("card", *sound, *options)) == {"card": 2, "rec": 1}


def test_a_render_in_the_folder_changes_nothing(render, place):
    record("card/C0001.MP4", ROOM, 0, 3, "-an"), record("card/C0002.MP4", ROOM, 9, 4, "-an")
    render("card")
    Path("cut.mp4").rename("card/cut.mp4")
    assert devices_of(place("card")) == {"card": 2}


def test_what_is_no_camera_can_be_left_out_as_advised(place):
    record("shoot/IMG_1234.mp4", ROOM, 0, 13), record("shoot/IMG_5678.mp4", ROOM, 1, 14)
    assert list(devices_of(place("shoot", "--presenter", "IMG_1234"))) == ["IMG_1234", "IMG_5678"]
    record("shoot/Graphics/logo.mp4", ROOM, 0, 4, "-an")
    assert "--skip logo.mp4" in place("shoot", code=2)
    for name in ("logo.mp4", "Graphics"):
        assert list(devices_of(place("shoot", "--skip", name))) == ["IMG_1234", "IMG_5678"]


def test_a_camera_that_cannot_be_synced_is_not_played_after_the_others(place):
    record("shoot/top.mp4", ROOM, 0, 11, "-an"), record("shoot/wide.mp4", ROOM, 1, 13)
    assert re.search("--offset top=.*give it as --wide", place("shoot", code=2))
    assert place("shoot", "--offset", "top=-1").starts("wide.mp4")["top.mp4"] == -1
    assert devices_of(place("--wide", "shoot")) == {"shoot": 2}


def test_a_camera_of_the_folder_may_be_given_a_role(place):
    record("shoot/top/a.mp4", ROOM, 0, 11), record("shoot/wide.mp4", ROOM, 1, 13)
    for top in ("shoot/top", "shoot/top/a.mp4", "top"):
        assert place("shoot", "--close-up", top, "--audio", "wide").roles == {"top": "ego", "wide": "exo"}
    assert place("--ego", "shoot/top", "--exo", "shoot/wide.mp4").roles == {"top": "ego", "wide": "exo"}


def test_with_no_output_it_writes_a_page_and_its_advice_works(sav, cameras, tiny_starter, tmp_path):
    command = ["select", cameras[0].parent, "--model", tiny_starter, "--sync=none"]
    printed = sav(*command).stdout
    assert f"open {(tmp_path / 'cut.html').as_uri()}\n" in printed
    assert not re.search(r"\be[gx]o\b", printed)
    first = Path("cut.json").read_text()
    for advice in re.findall(r"sav-select (.* -o .*)", printed):
        sav("select", *shlex.split(advice))
    assert all(Path(f"cut.{kind}").stat().st_size for kind in ("html", "mp4", "xml", "fcpxml"))
    assert "--edit cut-2.json --serve" in sav(*command, "--pin", "wide").stdout
    assert Path("cut.json").read_text() == first and [shot[0] for shot in Edit("cut-2.json").shots] == ["wide"]


@pytest.mark.parametrize("tool", ["select", "summarize"])
def test_the_short_help_fits_one_screen_and_names_only_real_options(sav, tool):
    short, whole = sav(tool, "--help").stdout, sav(tool, "--help-all").stdout
    assert short.count("\n") < 24 and max(map(len, short.splitlines())) < 80
    assert set(re.findall(r"--[\w-]+", short)) < set(re.findall(r"--[\w-]+", whole))


def test_a_timecode_of_the_finished_edit_names_what_is_seen_there(sav, cameras, tiny_starter):
    shoot = ["--wide", cameras[1], "--model", tiny_starter, "--no-transcribe"]
    sav("select", *shoot, "--drop", "2-4", "--start-timecode", "01:00:00:00", "-o", "cut.json")

    def kept(*options):
        sav("select", "--edit", "cut.json", *options, "-o", "new.json", "--force")
        return [(begin, end) for _, begin, end in Edit("new.json").shots]

    assert kept("--drop", "01:00:03:00-01:00:04:05") == [(0, 2), (4, 5), (6.2, 8)]
    assert kept("--pin", "wide@01:00:01:00-01:00:03:00") == [(0, 2), (4, 8)]
    assert kept("--drop", "4.2-6") == [(0, 2), (6, 8)]  # No flash is left beside the earlier drop.
    assert kept("--from", "01:00:02:00") == [(4, 8)]
    assert kept("--to", "01:00:02:00") == [(0, 2)]
    assert kept("--to", "01:00:06:00") == [(0, 2), (4, 8)]
    for wrong in ("00:00:03:00", "01:00:06:01", "01:00:01:25"):
        refusal = sav("select", "--edit", "cut.json", "--to", wrong, "-o", "no.json", code=2).stderr
        assert "runs from 01:00:00:00 to 01:00:06:00" in refusal
    swapped = json.loads(Path("cut.json").read_text())
    swapped["shots"].reverse()
    Path("cut.json").write_text(json.dumps(swapped))
    assert kept("--drop", "01:00:03:00-01:00:05:00") == [(4, 7), (1, 2)]
    assert "--drop 01:00:05:00-" in sav("select", "--edit", "cut.json", "--to", "01:00:05:00", code=2).stderr
    assert "name that edit with --edit" in sav("select", *shoot, "--pin", "wide@00:00:01:00-", code=2).stderr


def test_a_printed_offset_can_be_typed_back(place):
    shoot = [record("wide.mp4", ROOM, 2, 11), record("top.mp4", ROOM, 0.48, 13)]
    synced = place(*shoot)
    offset = re.search(r"Synced top.mp4: offset (.+? s),", synced.log)[1]
    ffmpeg("-i top.mp4 -an -c copy mute.mp4")
    typed = place("wide.mp4", "mute.mp4", "--offset", f"mute.mp4={offset}")
    assert typed.starts("wide.mp4")["mute.mp4"] == approx(synced.starts("wide.mp4")["top.mp4"], abs=0.001)
