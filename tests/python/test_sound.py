"""Which sound is heard: every stream and channel is a track, chosen by what is on it."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import opentimelineio as otio
import pytest
from fcpxml_meaning import Project
from lxml import etree
from material import ffmpeg
from pytest import approx
from simulated_shoot import RATE, assert_heard_in_step, babble, between, find, record, sound_of

ROOM = babble(30, 1)
HOST, GUEST = between(ROOM, 0, 12), between(babble(30, 2, pitch=210), 12, 30)
TIMES = np.arange(len(ROOM)) / RATE
SILENCE, HUM = 0 * ROOM, 0.1 * np.sin(2 * np.pi * 100 * TIMES) + 0.05 * np.sin(2 * np.pi * 300 * TIMES)
STAMP = "-write_bext 1 -metadata time_reference=576000000"


def timecode_tone():
    frame = np.r_[np.random.default_rng(0).random(64) < 0.2, 0, 0, np.ones(12), 0, 1]
    changes = np.stack([np.ones(80), frame], 1).ravel()
    return np.resize(np.cumsum(np.tile(changes, 2)) % 2 - 0.5, 30 * 4000).repeat(RATE // 4000) * 0.5


def heard(edit):
    return [
        (Path(clip["path"]).name, clip.get("channel", edit.json.get("sound_channel"))) for clip in edit.json["sound"]
    ]


def test_a_camera_that_stops_is_filled_in_at_a_matched_level(render):
    record("wide/1.mp4", ROOM, 0, 10), record("wide/2.mp4", ROOM, 13, 11)
    edit = render("--exo", "wide", record("head.mp4", ROOM / 8, 6, 22, noise_db=-60))
    assert [name for name, _ in heard(edit)] == ["1.mp4", "head.mp4", "2.mp4", "head.mp4"]
    assert len(assert_heard_in_step("cut.mp4", ROOM)) == 28 * 25


@pytest.mark.parametrize("fault", [SILENCE, HUM], ids=["off", "humming"])
def test_a_camera_without_a_voice_is_not_heard(render, fault):
    edit = render("--exo", record("wide.mp4", fault, 0, 12), record("head.mp4", ROOM, 0, 12), "--sync", "none")
    assert heard(edit) == [("head.mp4", None)]
    assert_heard_in_step("cut.mp4", ROOM)


def test_the_cleaner_camera_is_heard_and_narration_keeps_the_wide_cameras_clock(place, sav, tiny_starter):
    shoot = ["--exo", record("wide.mp4", ROOM / 4, 2, 14, noise_db=-42), "--ego", record("head.mp4", ROOM, 0, 14)]
    assert heard(place(*shoot)) == [("head.mp4", None), ("wide.mp4", None)]
    Path("talk.srt").write_text("1\n00:00:03,000 --> 00:00:05,000\nFold it over.\n")
    sav("select", "--model", tiny_starter, *shoot, "--narration", "talk.srt", "-o", "cut.json")
    assert '"begin_s": 5,' in Path("cut.json").read_text()


@pytest.mark.parametrize("dead", [SILENCE, HUM / 100], ids=["silent", "humming"])
def test_a_microphone_that_dies_gives_way_to_a_camera(render, dead):
    lavalier = record(
        "lav.wav", between(ROOM, 0, 9) + between(dead, 9, 15) + between(ROOM, 15, 30), 0, 24, noise_db=-200
    )
    edit = render(record("wide.mp4", ROOM / 3, 0, 24, noise_db=-60), "--audio", lavalier)
    assert [name for name, _ in heard(edit)] == ["lav.wav", "wide.mp4", "lav.wav"]
    assert_heard_in_step("cut.mp4", ROOM)


def test_a_noise_gates_pauses_are_not_filled_with_room_tone(place):
    room = between(ROOM, 0, 8) + between(ROOM, 10, 30)
    edit = place(
        record("wide.mp4", room, 0, 20, noise_db=-50), "--audio", record("lav.wav", room, 0, 20, noise_db=-200)
    )
    assert heard(edit) == [("lav.wav", None)]


@pytest.mark.parametrize(
    "other", [SILENCE, -ROOM, timecode_tone(), HUM, ROOM / 10], ids=["silent", "inverted", "timecode", "hum", "safety"]
)
def test_one_good_channel_syncs_and_is_heard_alone_in_both_ears(render, other):
    edit = render(record("a.mov", [other, ROOM], 0, 14, "-c:a pcm_s16le"), record("b.mp4", [ROOM, other], 3, 11))
    assert edit.starts("a.mov")["b.mp4"] == approx(3, abs=0.001)
    assert_heard_in_step("cut.mp4", ROOM)
    left, right = sound_of("cut.mp4", 2).T
    assert find(left[RATE : 3 * RATE], right, 1) == approx((1, 0), abs=0.01)
    assert find(left[RATE : 3 * RATE], ROOM, 1)[0] > 0.97


def test_timecode_tone_alone_is_silence(place):
    assert place(record("a.mp4", [timecode_tone(), SILENCE], 0, 5, noise_db=-200)).json["sound"] == []


def test_a_stereo_picture_stays_stereo(place):
    assert heard(place(record("a.mp4", [ROOM, 0.8 * np.roll(ROOM, 2)], 0, 10))) == [("a.mp4", None)]


def test_the_voice_is_found_on_a_later_stream_and_a_screens_music_is_left_out(render):
    notes = 220 * 2 ** (np.random.default_rng(3).integers(12, size=120).repeat(RATE // 4) / 12)
    record("music.wav", 0.2 * np.sin(2 * np.pi * np.cumsum(notes) / RATE), 0, 20)
    talk = between(ROOM, 0, 10) + between(ROOM, 15, 30)
    ffmpeg(
        "-i",
        record("screen.mp4", talk, 2, 20),
        "-i music.wav -map 0:v -map 1 -map 0:a -c:v copy -c:a aac -disposition:a 0 obs.mkv",
    )
    edit = render("obs.mkv", record("wide.mp4", talk / 4, 4, 16, noise_db=-50))
    assert edit.starts("obs.mkv")["wide.mp4"] == approx(2, abs=0.03)
    assert [(Path(clip["path"]).name, clip["stream"]) for clip in edit.json["sound"]] == [("obs.mkv", 2)]


def lavaliers(layout):
    """Each hears the other 26 dB down, and the guest's gain is 12 dB too low."""
    host, guest = HOST + GUEST / 20, (GUEST + HOST / 20) / 4
    if layout == "channels":
        return ["--audio", record("rec.wav", [host, guest], 0, 24, noise_db=-80)]
    if layout == "recorders":
        return ["--audio", record("a/a.wav", host, 0, 24), "--audio", record("b/b.wav", guest, 0.7, 24, noise_db=-80)]
    if layout == "named":
        record("rec/host.wav", host, 0, 24), record("rec/guest.wav", guest, 0, 24, noise_db=-80)
        return ["rec"]
    for name, track in (("Tr1", host), ("Tr2", guest), ("Tr3", SILENCE), ("LR", [host + guest] * 2)):
        record(f"rec/ZOOM0001_{name}.WAV", track, 0, 24, STAMP, noise_db=-80)
    if layout == "folder":
        return ["--audio", "rec"]
    return [word for track in (1, 2, 3) for word in ("--audio", f"rec/ZOOM0001_Tr{track}.WAV")]


@pytest.mark.parametrize("layout", ["channels", "recorders", "named", "folder", "loose"])
def test_two_voices_are_both_heard_equally_loud(render, layout):
    edit = render(record("wide.mp4", HOST + GUEST, 1, 22, noise_db=-45), *lavaliers(layout))
    assert len(edit.json["sound"]) == 2
    assert_heard_in_step("cut.mp4", HOST + GUEST)
    assert "Left out" not in edit.log


def test_a_voice_that_only_another_camera_hears_is_taken_from_there(render):
    render(record("a.mp4", HOST + GUEST / 20, 0, 24), record("b.mp4", (GUEST + HOST / 20) / 2, 0, 24))
    assert_heard_in_step("cut.mp4", HOST + GUEST, spread_db=6)


def test_a_second_recorders_drift_never_puts_it_out_of_step(place):
    host, guest = babble(200, 4), babble(200, 5, pitch=210)
    turns = np.arange(len(host)) // (10 * RATE) % 2
    host, guest = host * turns, guest * (1 - turns)
    microphones = [record("a.wav", host + guest / 20, 0, 200), record("b.wav", guest + host / 20, 0, 190, drift=4e-4)]
    edit = place(record("wide.mp4", host + guest, 0, 30), "--audio", microphones[0], "--audio", microphones[1])
    drifting = [clip for clip in edit.json["sound"] if clip["clock_rate"] != 1]
    slips = [(clip["part"]["end_s"] - clip["part"]["begin_s"]) * abs(clip["clock_rate"] - 1) for clip in drifting]
    assert sum(slips) > 0.07
    assert max(slips) < 0.0101


def test_sound_before_the_first_frame_and_after_the_last_is_kept_under_a_held_frame(render):
    record("sound.wav", ROOM, 2, 12), record("picture.mp4", ROOM, 4, 7)
    ffmpeg("-itsoffset 2 -i picture.mp4 -i sound.wav -map 0:v -map 1 -c:v copy screen.mp4")
    render("screen.mp4")
    sound = sound_of("cut.mp4")[:, 0]
    assert len(sound) / RATE == approx(12, abs=0.1)
    for second in (0, 5, 11):
        assert find(sound[second * RATE :][: RATE * 9 // 10], ROOM, 2 + second)[0] > 0.9


def test_timelines_play_the_mix_and_carry_the_other_tracks_muted(render, sav):
    record("rec.wav", [HOST + GUEST / 20, (GUEST + HOST / 20) / 4], 0, 18, noise_db=-80)
    render(record("wide.mp4", HOST + GUEST, 0, 22, noise_db=-50), "--audio", "rec.wav")
    outputs = [word for kind in ("otio", "xml", "fcpxml", "mlt", "kdenlive", "edl") for word in ("-o", f"cut.{kind}")]
    sav("select", "--edit", "placed.json", *outputs)

    tracks = otio.adapters.read_from_file("cut.otio").audio_tracks()
    assert [(track.name, track.enabled) for track in tracks] == [("Sound", True), ("Sound 2", True), ("wide", False)]
    assert sorted(clip.name for track in tracks[:2] for clip in track.find_clips()) == [
        "rec.wav",
        "rec.wav",
        "wide.mp4",
    ]
    assert len(otio.adapters.read_from_file("cut.edl", rate=25).audio_tracks()) == 2
    assert etree.parse("cut.xml").xpath("//sequence/media/audio/track/enabled/text()") == ["TRUE", "TRUE", "FALSE"]
    root = etree.parse("cut.fcpxml").getroot()
    Project(root).check()
    assert root.xpath("//spine/mc-clip[1]/mc-source[@srcEnable='audio']/@angleID") == ["sound", "sound2"]
    if not shutil.which("melt"):
        pytest.skip("melt is not installed")
    for project in ("cut.mlt", "cut.kdenlive"):
        subprocess.run(
            ["melt", "-quiet", f"xml:{project}", "-consumer", "avformat:melt.mov", "acodec=pcm_s16le"], check=True
        )
        assert_heard_in_step("melt.mov", HOST + GUEST, spread_db=6)  # It plays a mono file 3 dB down.


def test_a_real_recorders_files_are_one_take(place, shared_data):
    ffmpeg("-f lavfi -i color=s=32x18:d=1 wide.mp4")
    edit = place("wide.mp4", "--audio", shared_data / "recorders/zoom_f8", "--sync", "none")
    assert [len(recorder["clips"]) for recorder in edit.json["recorders"]] == [1, 1, 1]
    assert len({recorder["clips"][0]["offset_s"] for recorder in edit.json["recorders"]}) == 1
