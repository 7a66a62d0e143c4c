"""Shoots whose devices start, stop, split, drift and go mute."""

import os
from pathlib import Path

import numpy as np
import pytest
from field_sound import long_talk
from material import enlarge, ffmpeg
from pytest import approx
from simulated_shoot import RATE, assert_heard_in_step, assert_shows, babble, record, sound_of, times_shown
from support import slow

ROOM = babble(120, 7)
ELSEWHERE = babble(20, 8)


def timecode(seconds):
    frames = round(seconds * 25)
    return f"-timecode 10:{frames // 1500:02}:{frames // 25 % 60:02}:{frames % 25:02}"


def test_takes_that_share_no_sound_are_synced_apart_and_laid_in_order(render):
    for take in range(4):
        record(f"wide/C{take}.mp4", ROOM, 20 * take, 9)
        if take != 2:
            record(f"head/H{take}.mp4", ROOM, 20 * take + 0.52, 10)
    edit = render("wide", "head")
    assert_shows(assert_heard_in_step("cut.mp4", ROOM), [(0, 10.52), (20, 30.52), (40, 49), (60, 70.52)])
    assert "takes that share no sound" in edit.log


def pairings(first, second):
    """Every pair of values. The quick set takes only enough of them to have each value once."""
    quick = {(i % len(first), i % len(second)) for i in range(max(len(first), len(second)))}
    return [(a, b) if (i, j) in quick else slow(a, b) for i, a in enumerate(first) for j, b in enumerate(second)]


@pytest.mark.parametrize(
    ("split", "witness_s"),
    pairings([(0.2, 0, True), (2, 0, False), (8, 1, False), (2, 0.6, True)], [0, 8, 30]),
    ids=str,
)
def test_a_recording_split_by_size_is_seamless(render, split, witness_s):
    tail, overlap, stamped = split
    for name, start, length in (("C1", 1, 10), ("C2", 11 - overlap, tail + overlap)):
        record(f"card/{name}.mp4", ROOM, start, length, timecode(start) if stamped else "", noise_db=-200)
    edit = render("card", *(["--audio", record("rec.wav", ROOM, 0, witness_s)] if witness_s else []))
    assert "Left out" not in edit.log
    assert assert_heard_in_step("cut.mp4", ROOM) == approx(np.arange(1, 11 + tail - 0.01, 0.04), abs=0.011)


@pytest.mark.parametrize("share", [0.5, 0.53, 0.99])
def test_a_transport_stream_split_at_any_byte_is_seamless(render, share):
    whole = Path(record("whole.m2ts", ROOM, 0, 12, "-c:a ac3 -ar 48000")).read_bytes()
    split = int(len(whole) * share) // 192 * 192
    Path("card").mkdir()
    Path("card/00000.MTS").write_bytes(whole[:split]), Path("card/00001.MTS").write_bytes(whole[split:])
    assert "note" not in render("card").log
    shown = times_shown("cut.mp4")
    assert len(shown) >= (300 if share < 0.9 else 296)  # A part without a header cannot say how long it is.
    assert shown == approx(np.arange(len(shown)) / 25, abs=0.011)
    assert find_dropout(sound_of("cut.mp4")[:, 0], ROOM) == []


def find_dropout(sound, room):
    """The hundredths of a second in which the room is loud and the sound is not."""
    heard, spoken = (samples[: 11 * RATE].reshape(-1, RATE // 100).std(1) for samples in (sound, room))
    return np.flatnonzero((spoken > 0.03) & (heard < 0.003)).tolist()


@pytest.mark.parametrize(("faulty", "size"), pairings(["wide.mp4", "head.mp4", "rec.wav"], [0.52, -0.4]))
def test_a_step_in_any_clock_is_corrected(render, faulty, size):
    for name, start in (("wide.mp4", 1), ("head.mp4", 2), ("rec.wav", 0)):
        record(name, ROOM, start, 40, lost=(24, size * (name == faulty)))
    edit = render("wide.mp4", "head.mp4", "--audio", "rec.wav")
    assert f"{faulty[:-4]} {'lost 520' if size > 0 else 'gained 400'} ms near 0:2" in edit.log
    assert_heard_in_step("cut.mp4", ROOM)


def test_a_jingle_in_two_takes_does_not_tie_them_together(render):
    room = ROOM.copy()
    room[42 * RATE : 48 * RATE] = room[5 * RATE : 11 * RATE]
    for take, start in enumerate((0, 42)):
        record(f"wide/C{take}.mp4", room, start, 16), record(f"head/H{take}.mp4", room, start - 0.4 * take, 16.4)
    render("wide", "head")
    assert_shows(assert_heard_in_step("cut.mp4", room), [(0, 16.4), (41.6, 58)])


def test_two_seconds_of_shared_sound_are_enough(place):
    edit = place(record("a.mp4", ROOM, 0, 30), record("b.mp4", ROOM / 3, 28, 20, noise_db=-55))
    assert edit.starts("a.mp4")["b.mp4"] == approx(28, abs=0.001)


def test_what_belongs_to_nothing_is_left_out_and_listed_in_the_summary(sav, tiny_starter):
    today, before = (f"-metadata creation_time=2024-05-{day}T10:00:00Z" for day in (20, 11))
    record("phone/IMG_0001.mov", ELSEWHERE, 0, 12, before), record("phone/IMG_0002.mov", ELSEWHERE, 14, 2, today)
    record("phone/IMG_0003.mov", ROOM, 0, 8, today)
    shoot = ["--exo", record("wide.mp4", ROOM, 1, 8), "--ego", "phone", "--no-transcribe"]
    summary = sav("select", "--model", tiny_starter, *shoot, "-o", "cut.json").stdout
    assert "IMG_0001.mov: it is from another day" in summary
    assert "IMG_0002.mov: it lasts 0:02.0, too short to sync" in summary
    assert "IMG_0001.mov" in sav("select", "--model", tiny_starter, *shoot, "-q", "-o", "quiet.json").stderr


def test_a_mute_recording_is_placed_by_its_cameras_timecode_or_else_refused(place):
    for folder in ("stamped", "plain"):
        for name, start, gain in (("C1", 2, 1), ("C2", 15, 0)):
            record(
                f"{folder}/{name}.mp4", gain * ROOM, start, 11, timecode(start) * (folder == "stamped"), noise_db=-200
            )
    wide = record("wide.mp4", ROOM, 0, 30)
    assert place(wide, "stamped").starts(wide)["C2.mp4"] == approx(15, abs=0.001)
    assert "C2.mp4: its sound is silence" in place(wide, "plain", code=2)


def test_the_only_sound_of_a_take_is_not_dropped_because_the_other_camera_was_mute(place):
    for take, (start, gain) in enumerate([(0, 1), (20, 0)]):
        record(f"wide/W{take}.mp4", ROOM, start, 11)
        record(f"head/H{take}.mp4", gain * ROOM, start, 13, timecode(start), noise_db=-200)
    assert "W1.mp4: it may belong with H1.mp4" in place("wide", "head", code=2)


def test_equal_lengths_are_tested_against_timecode(place):
    shoot = [record("a.mp4", ROOM, 0, 10, timecode(0)), record("b.mp4", ROOM, 7, 10, "-an", timecode(7))]
    assert "by their timecodes it starts 7.0 s later" in place(*shoot, code=2)
    assert "taken as already in sync" in place("a.mp4", record("c.mp4", ROOM, 0, 10, "-an", timecode(600))).log


def test_equal_lengths_are_tested_against_real_pictures(place, shared_data):
    for name, camera, start in (("a", "cam01", 0), ("b", "cam04", 0), ("late", "cam04", 7)):
        ffmpeg(f"-ss {start} -t 23 -i", shared_data / f"multicam/cooking/{camera}.mp4", f"-vf scale=128:72 {name}.mp4")
    assert "the motion in their pictures agrees" in place("a.mp4", "b.mp4").log
    assert "--offset late=7.0" in place("a.mp4", "late.mp4", code=2)


@pytest.mark.slow
def test_a_chance_fit_of_one_pair_does_not_refuse_cameras_that_are_in_sync(place, shared_data):
    """In this encoding, the motion of ego_1 fits that of exo_L2_1 best at an offset of 2.3 s."""
    names = [f"{camera}.mp4" for camera in ("ego_1", "ego_5", "exo_L2_1", "exo_L2_4")]
    for name in names:
        enlarge(shared_data / "multicam_more/household" / name, Path(name), late_s=0.6)
    assert "taken as already in sync" in place(*names).log


def test_an_offset_counts_from_the_first_camera_that_is_not_a_close_up(place):
    head, side, wide = (
        record("head.mp4", ROOM, 0, 10),
        record("side.mp4", ROOM, 1, 7, "-an"),
        record("wide.mp4", ROOM, 3.5, 9),
    )
    edit = place("--ego", head, side, wide, "--offset", "side=-2.5")
    assert edit.starts(wide) == approx({head: -3.5, side: -2.5, wide: 0}, abs=0.001)


def test_a_wildcard_may_catch_one_cameras_files_sidecars_and_a_recorder(place):
    record("dji/DJI_0001.MP4", ROOM, 0, 6), record("dji/DJI_0002.MP4", ROOM, 20, 7)
    Path("dji/DJI_0001.SRT").write_text("telemetry"), Path("dji/DJI_0003.JPG").write_text("a still")
    Path("dji/Final.fcpxmld").mkdir(), Path("dji/Final.fcpxmld/Info.fcpxml").write_text("<fcpxml/>")
    assert len(place(*sorted(Path("dji").iterdir())).roles) == 1
    record("recorder/take.wav", ROOM, 0, 30)
    assert [recorder["name"] for recorder in place("dji", "recorder").json["recorders"]] == ["recorder"]


def test_an_earlier_render_is_left_out_and_can_be_replaced(sav, tiny_starter):
    shoot = [record("a.mp4", ROOM, 0, 6), record("b.mp4", ROOM, 1, 6), "--no-transcribe"]
    sav("select", "--model", tiny_starter, *shoot, "-o", "cut.mp4")
    for output in ("other.json", "cut.mp4"):
        summary = sav("select", "--model", tiny_starter, "cut.mp4", *shoot, "-o", output, "--force").stdout
        assert "cut.mp4: it is an edit that this program rendered" in summary
        assert "  cut " not in summary


def test_skip_is_advised_and_taken_only_by_a_name_that_means_one_file(place):
    for name in ("wide/C1", "wide/C2", "head/C1", "head/C2"):
        record(f"{name}.mp4", ROOM, 10 * int(name[-1]), 6)
    Path("head/C2.mp4").write_bytes(Path("head/C2.mp4").read_bytes()[:5000])
    assert "--skip head/C2.mp4" in place("wide", "head", code=2)
    assert "could mean wide/C2.mp4 or head/C2.mp4" in place("wide", "head", "--skip", "C2.mp4", code=2)
    assert [len(camera["clips"]) for camera in place("wide", "head", "--skip", "head/C2.mp4").json["cameras"]] == [2, 1]


@pytest.mark.slow
def test_many_takes_are_matched_in_order_and_a_refusal_stays_short(place):
    for take in range(20):
        record(f"wide/W{take}.mp4", ROOM, 6 * take, 5), record(f"mute/M{take}.mp4", ROOM, 6 * take, 1, "-an")
        if not 4 < take < 11:
            record(f"head/H{take}.mp4", ROOM, 6 * take + 0.2, 5.4)
    starts = place("wide", "head").starts("W0.mp4")
    assert [starts[f"H{take}.mp4"] - starts[f"W{take}.mp4"] for take in (0, 4, 11, 19)] == approx([0.2] * 4, abs=0.001)
    assert np.diff([starts[f"W{take}.mp4"] for take in range(20)]).min() > 4.99
    assert 0 < len(list(Path("cache").glob("sound-matches-*/*.safetensors"))) < 20 * 14 * 0.7
    assert len(place("wide", "head", "mute", code=2)) < 1500


def random_shoot(random, room):
    """Returns the arguments, the spans of true time in which a camera rolls, and whether some file is mute."""
    takes, start = [], 2.0
    for _ in range(random.integers(1, 4)):
        takes.append((start, start + random.uniform(16, 28)))
        start = takes[-1][1] + random.uniform(5, 8)
    cameras, rolling, has_mute_file = [f"camera{i}" for i in range(random.integers(2, 4))], [], False
    has_recorder = random.random() < 0.5
    if has_recorder:
        record(
            "recorder/take.wav", [room, 0 * room], 0, random.uniform(0.6, 1) * start, drift=random.uniform(-1e-4, 1e-4)
        )
    for camera in cameras:
        gain, drift, stamped = 10 ** random.uniform(-0.7, 0.2), random.uniform(-1e-4, 1e-4), random.random() < 0.5
        noise_db, clock, number = 20 * np.log10(gain) - random.uniform(50, 65), random.uniform(0, 600), 0
        for begin, end in takes:
            # The first camera is a witness to all that the others do.
            fault = (
                "none"
                if camera == cameras[0]
                else random.choice(["none", "restart", "dropout", "mute", "absent"], p=[0.3, 0.25, 0.25, 0.1, 0.1])
            )
            if fault == "absent" and begin > 2:
                continue
            first, last = (
                (begin - 1, end + 1)
                if camera == cameras[0]
                else (begin + random.uniform(-1.5, 2), end + random.uniform(-2, 2))
            )
            middle = first + round(random.uniform(6, last - first - 0.2) * 25) / 25 * (1 + drift)
            files = [(first, middle), (middle, last)] if random.random() < 0.5 else [(first, last)]
            if fault == "restart":
                files = [(first, (first + last) / 2 - 1), ((first + last) / 2 + 1, last)]
            mute = {"mute": (0, 1000), "dropout": (begin + 6, begin + 9)}.get(fault, (0, 0))
            has_mute_file |= fault == "mute"
            for file_begin, file_end in files:
                number += 1
                length = max(2, round((file_end - file_begin) / (1 + drift) * 25)) / 25
                stamp = timecode(round(clock * 25) / 25 + round((file_begin - 1) / (1 + drift) * 25) / 25 + 1) * stamped
                record(
                    f"{camera}/C{number:04}.mp4",
                    gain * room,
                    file_begin,
                    length,
                    stamp,
                    drift=drift,
                    mute=mute,
                    noise_db=noise_db,
                )
                rolling.append((file_begin, file_begin + length))
    return [*random.permutation(cameras), *(["--audio", "recorder"] if has_recorder else [])], rolling, has_mute_file


def check_random_shoot(render, place, seed, room):
    shoot, rolling, has_mute_file = random_shoot(np.random.default_rng(seed), room)
    try:
        render(*shoot)
    except AssertionError:
        if not has_mute_file:
            raise
        assert "silence" in place(*shoot, code=2)
        return
    assert_shows(assert_heard_in_step("cut.mp4", room, spread_db=5), rolling)


SEEDS = range(int(os.environ.get("SAV_SHOOTS", "6")))


@pytest.mark.parametrize("seed", [0, *map(slow, SEEDS[1:])])
def test_each_second_of_a_random_shoot_has_the_right_picture_and_sound(render, place, seed):
    check_random_shoot(render, place, seed, ROOM)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
@pytest.mark.slow
def test_the_same_with_real_speech(render, place, seed, shared_data):
    talk = long_talk(sorted(shared_data.glob("edited/vlog_*.mp4"))[:6], 120, seed, silent_work=False)
    check_random_shoot(render, place, 1000 + seed, talk)
