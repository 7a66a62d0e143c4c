"""Camera cards as they are copied: a folder for each device."""

import shutil
from pathlib import Path

import numpy as np
import opentimelineio as otio
import pytest
from material import ffmpeg
from pytest import approx
from support import Edit

NTSC = "30000/1001"
CHAPTER_S = 4.004
CHAPTERS = "-g 30 -bf 0 -f segment -segment_time 4 -segment_start_number 1 -reset_timestamps 1 -segment_format mp4"
POLY_WAV = "-af pan=4.0|c2=c0 -c:a pcm_f32le -write_bext 1 -rf64 always -metadata"


@pytest.fixture
def gopro(camera_file):
    """Recording 42 in six chapters from 100 s on, and recording 43 from 130 s on, with sidecars."""
    folder = Path("gopro/DCIM/100GOPRO")
    camera_file(folder / "GX%02d0042.MP4", 100, 6 * CHAPTER_S, CHAPTERS, rate=NTSC)
    return folder, camera_file(folder / "GX010043.MP4", 130, 10, rate=NTSC)


def test_a_shoot_goes_from_cards_to_a_cut(place, sav, gopro, camera_file, reference_sound, tiny_starter):
    folder, later = gopro
    for litter in ("GL010042.LRV", "GX010042.THM", "._GX010042.MP4", "GOPR0044.JPG"):
        (folder / litter).write_text("litter")
    camera_file("wide/M4ROOT/CLIP/C0001.MP4", 98, 14, "-timecode 14:09:42:00", rate="24000/1001")
    camera_file("wide/M4ROOT/CLIP/C0002.MP4", 127, 15, rate="24000/1001")
    for proxy in ("wide/M4ROOT/SUB/C0001S03.MP4", "wide/Proxy/C0001.MP4"):
        Path(proxy).parent.mkdir()
        shutil.copy(later, proxy)
    camera_file("sideways.mov", 105.5, 15, "-vf select='lt(t,7)+not(mod(n,3))' -fps_mode vfr", rate=30)
    ffmpeg("-display_rotation 90 -i sideways.mov -c copy phone.mov")
    ffmpeg("-ss 90 -t 60 -i", reference_sound, f"{POLY_WAV} time_reference=1728000000 poly.wav")

    shoot = ["--ego", "gopro", "--exo", "wide", "--exo", "phone.mov", "--audio", "poly.wav", "--no-transcribe"]
    shoot += ["--model", tiny_starter]
    log = sav("select", *shoot, "--min-shot", 1, "-o", "cut.json", "-o", "cut.otio", "-o", "cut.mp4").stderr
    for found in (
        "Found gopro: 2 recordings; 3 other files passed over",
        "0:24.0 in 6 files, GX010042.MP4 to GX060042.MP4, 64x36 at 29.97 fps",
        "36x64 at 30 fps",
        "phone.mov has a variable frame rate",
        "4 sound channels",
    ):
        assert log.index(found) < log.index("Synced") < log.index("Analysing")
    edit = Edit("cut.json")
    starts = {f"GX0{i + 1}0042.MP4": 10 + i * CHAPTER_S for i in range(6)}
    starts |= {"GX010043.MP4": 40, "C0001.MP4": 8, "C0002.MP4": 37, "phone.mov": 15.5, "poly.wav": 0}
    assert edit.starts("poly.wav") == approx(starts, abs=0.001)
    assert edit.json["rate"] == "24000/1001"

    # Nothing rolls from 124.024 s to 127 s. All else is kept, and the hole is marked.
    assert sum(end - begin for _, begin, end in edit.shots) == approx(44 - 2.976, abs=0.1)
    assert "3.0 s left out" in "".join(
        marker.name for marker in otio.adapters.read_from_file("cut.otio").tracks.markers
    )
    heard, spoken = (
        np.frombuffer(ffmpeg(f"-ss {start} -t 24 -i", file, "-ac 1 -ar 2000 -f f32le -"), np.float32)
        for start, file in ((1, "cut.mp4"), (91 - edit.clips()["poly.wav"]["offset_s"], reference_sound))
    )
    assert np.corrcoef(heard, spoken)[0, 1] > 0.95

    sav("select", *shoot, "--common-span", "-o", "common.json")
    common = Edit("common.json").shots
    assert (common[0][1], common[-1][2]) == approx((7.5, 22.5), abs=0.15)


def test_a_missing_chapter_is_a_reported_hole(place, gopro, reference_sound):
    (gopro[0] / "GX030042.MP4").unlink()
    edit = place("gopro", "--audio", reference_sound)
    assert "GX040042.MP4: chapter 3 is missing" in edit.log
    assert edit.starts("ref.wav")["GX040042.MP4"] == approx(100 + 3 * CHAPTER_S, abs=0.03)


def test_older_gopro_names_and_loose_chapters_are_one_camera(place, gopro):
    for chapter, name in enumerate(["GOPR0007.MP4", "GP010007.MP4", "GP020007.MP4"]):
        (gopro[0] / f"GX0{chapter + 1}0042.MP4").rename(name)
    Path("GOPR0007.THM").touch()
    edit = place("GP020007.MP4", "GOPR0007.THM", "GOPR0007.MP4", "GP010007.MP4")
    assert len(edit.roles) == 1
    assert edit.starts("GOPR0007.MP4") == approx({"GOPR0007.MP4": 0, "GP010007.MP4": 4.004, "GP020007.MP4": 8.008})
    assert "goes on in GP010007.MP4" in place("GOPR0007.MP4").log


def test_a_recorders_split_files_are_joined_and_its_channel_can_be_chosen(place, camera_file, reference_sound):
    Path("recorder").mkdir()
    for name, start, length in (("take9.wav", 100, 20), ("take10.wav", 120, 2)):
        stamp = f"time_reference={48000 * start}"
        ffmpeg(f"-ss {start} -t {length} -i", reference_sound, f"{POLY_WAV} {stamp} recorder/{name}")
    shoot = [camera_file("wide.mp4", 103, 25), "--audio", "recorder"]
    edit = place(*shoot)
    assert edit.starts("take9.wav") == approx({"take9.wav": 0, "take10.wav": 20, "wide.mp4": 3}, abs=0.001)
    assert [clip.get("channel") for clip in edit.json["sound"]] == [3, 3, None]  # The camera rolls on.
    assert not any("channel" in clip for clip in place(*shoot, "--audio-channel", "all").json["sound"])
    assert "silence" in place(*shoot, "--audio-channel", 1, code=2)
    assert "choose from 1 to 4" in place(*shoot, "--audio-channel", 5, code=2)


def test_a_damaged_file_on_a_card_is_named_and_can_be_skipped(place, camera_file):
    camera_file("card/C1.mp4", 100, 8)
    Path("card/C2.mp4").write_bytes(Path("card/C1.mp4").read_bytes()[:5000])
    assert "--skip C2.mp4" in place("card", code=2)
    assert list(place("card", "--skip", "C2.mp4").clips()) == ["C1.mp4"]


def test_a_folder_that_is_not_one_devices_is_refused(place, camera_file, reference_sound):
    camera_file("all/a.mp4", 100, 20), camera_file("all/b.mp4", 105, 20)
    assert "not from one camera" in place("--wide", "all", code=2)
    assert "not from one device" in place("--wide", "all", "--audio", reference_sound, code=2)
    assert "--audio" in place(reference_sound.parent, code=2)
    Path("empty").mkdir()
    assert "holds no video" in place("empty", code=2)


def test_a_file_on_a_card_is_never_replaced(sav, camera_file):
    camera_file("card/C1.mp4", 100, 4)
    assert "input" in sav("select", "card", "-o", "card/C1.mp4", "--force", code=2).stderr
