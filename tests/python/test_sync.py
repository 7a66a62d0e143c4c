"""Sync by sound, by timecode and by typed offset."""

import itertools
from fractions import Fraction
from pathlib import Path

import opentimelineio as otio
import pytest
from field_sound import HOUSING, PHONE, ROOM, Device, long_talk
from material import ffmpeg
from pytest import approx
from support import slow

MINUTE, HOUR = 60, 3600
MILLISECOND = 0.001


@pytest.fixture(scope="module")
def speeches(shared_data):
    return sorted(shared_data.glob("edited/vlog_*.mp4"))


@pytest.mark.slow
def test_real_speech_keeps_every_shot_within_half_a_frame_for_45_minutes(place, sav, speeches):
    devices = {
        "recorder.wav": Device(0, HOUR + 46 * MINUTE),
        "wide/C1.mp4": Device(HOUR + 0.517, 20 * MINUTE, -200, -3, -20, ROOM, "24000/1001"),
        "wide/C2.mp4": Device(HOUR + 21 * MINUTE + 0.29, 24 * MINUTE, -200, -3, -20, ROOM, "24000/1001"),
        "head.mp4": Device(HOUR - 31.083, 46 * MINUTE, 200, 0, 9, HOUSING, "60000/1001"),
        "phone.mp4": Device(HOUR + 600.771, 10 * MINUTE, 35, -10, 0, PHONE, "30"),
    }
    talk = long_talk(speeches, HOUR + 47 * MINUTE, 1)
    by_name = {device.record(talk, Path(name)).name: device for name, device in devices.items()}
    edit = place("--exo", "wide", "head.mp4", "phone.mp4", "--audio", "recorder.wav")
    assert edit.log.count("confidence high") == 4
    assert "warning" not in edit.log
    starts = edit.starts("recorder.wav")
    clock_error = max(
        abs(starts[name] + clip.get("clock_rate", 1) * time - by_name[name].true_time(time))
        for name, clip in edit.clips().items()
        for time in (0, clip["duration_s"])
    )
    assert clock_error < MILLISECOND

    sav("select", "--edit", "placed.json", "-o", "cut.otio")
    timeline = otio.adapters.read_from_file("cut.otio")
    ((sound,),) = [track for track in timeline.audio_tracks() if track.enabled]
    frame = float(1 / Fraction(edit.json["rate"]))
    errors = []
    for clip in (clip for track in timeline.video_tracks() for clip in track.find_clips()):
        heard = sound.source_range.start_time.to_seconds() + clip.range_in_parent().start_time.to_seconds()
        for later in (0, clip.duration().to_seconds() - frame):
            seen = by_name[clip.name].true_time(clip.source_range.start_time.to_seconds() + later)
            errors.append(abs(seen - heard - later))
    print(f"clocks within {1000 * clock_error:.2f} ms; {len(errors) // 2} clips within {max(errors) / frame:.3f} frame")
    assert timeline.duration().to_seconds() > 45 * MINUTE
    # A timeline holds whole frames, so rounding alone reaches half of one.
    assert max(errors) <= frame / 2 + clock_error + 1e-5


@pytest.mark.parametrize("clips", [4, slow(None)])
def test_no_two_real_clips_are_synced_to_each_other(place, speeches, clips):
    """They share their presenters, rooms and music."""
    for first, second in itertools.combinations(speeches[:clips], 2):
        assert "cannot sync" in place(first, second, "--sync", "audio", code=2)


def test_a_short_clip_is_found_an_hour_in(place, camera_file):
    ffmpeg("-f lavfi -i anoisesrc=r=8000:c=pink:seed=7:d=4000 -af volume='0.1+abs(sin(t*t/40))':eval=frame long.wav")
    ffmpeg("-f lavfi -i color=s=32x18:d=30 -ss 3700 -t 30 -i long.wav late.mp4")
    edit = place("late.mp4", "--audio", "long.wav")
    assert edit.starts("long.wav")["late.mp4"] == approx(3700, abs=MILLISECOND)


def test_drift_is_measured_and_reported(place, reference_sound):
    drifting = "-af atrim=start=20,asetpts=PTS-STARTPTS,asetrate=48007,aresample=48000 -c:a pcm_s16le drift.mov"
    ffmpeg("-f lavfi -i color=s=32x18:d=579 -i", reference_sound, drifting)
    edit = place("drift.mov", "--audio", reference_sound)
    assert edit.starts("ref.wav")["drift.mov"] == approx(20, abs=MILLISECOND)
    assert edit.clips()["drift.mov"]["clock_rate"] == approx(48007 / 48000, abs=1e-6)
    assert "Synced ref.wav: offset -19.997 s, drift -145.8 ppm, confidence high" in edit.log


def test_a_step_in_a_clock_is_found_to_the_tenth_of_a_second(place, reference_sound):
    step = "[1]atrim=0:100[a];[1]atrim=100.25,asetpts=PTS-STARTPTS[b];[a][b]concat=v=0:a=1"
    ffmpeg(
        "-f lavfi -i color=s=32x18:d=300 -i", reference_sound, f"-filter_complex {step} -t 300 -c:a pcm_s16le step.mov"
    )
    edit = place("step.mov", "--audio", reference_sound)
    assert "step lost 250 ms near 1:40.0" in edit.log
    assert "confidence fair" in edit.log
    assert [clip["offset_s"] for clip in edit.json["cameras"][0]["clips"]] == approx([0, 0.25], abs=MILLISECOND)


def test_devices_that_do_not_overlap_are_linked_through_a_third(place, camera_file):
    edit = place(camera_file("a.mp4", 100, 30), camera_file("c.mp4", 150.5, 25), camera_file("b.mp4", 115.25, 50))
    assert edit.starts("a.mp4") == approx({"a.mp4": 0, "b.mp4": 15.25, "c.mp4": 50.5}, abs=MILLISECOND)


def test_equal_lengths_do_not_overrule_the_sound(place, camera_file):
    edit = place(camera_file("a.mp4", 100, 30), camera_file("b.mp4", 96, 30))
    assert edit.starts("a.mp4")["b.mp4"] == approx(-4, abs=MILLISECOND)
    assert "cannot sync" in place("a.mp4", camera_file("c.mp4", 300, 30), code=2)


@pytest.mark.parametrize(
    ("start", "options", "cause"),
    [
        (300, "-ac 1", "nothing in common with wide"),
        (100, "-an", "it has no sound"),
        (100, "-af volume=0", "silence or a steady tone"),
    ],
)
def test_sound_that_cannot_tell_is_refused_with_the_way_out(place, camera_file, start, options, cause):
    shoot = [camera_file("wide.mp4", 90, 60), camera_file("side cam.mp4", start, 20, options)]
    message = place(*shoot, code=2)
    assert cause in message
    assert "--offset 'side cam'=SECONDS" in message
    assert place(*shoot, "--offset", "side cam=-0:02,5").starts("wide.mp4")["side cam.mp4"] == approx(-2.5)


@pytest.mark.parametrize("loop_s", [2, 7, 20])
def test_sound_that_repeats_is_refused(place, camera_file, loop_s):
    loop = f"-af aloop=-1:{48000 * loop_s},asetpts=N/SR/TB -t"
    shoot = [camera_file("a.mp4", 100, 70, f"{loop} 70"), camera_file("b.mp4", 100, 30, f"{loop} 30")]
    assert "repeats" in place(*shoot, code=2)


def test_silent_cameras_of_equal_length_are_in_sync_unless_sound_is_asked_for(place, camera_file):
    shoot = [camera_file("a.mp4", 0, 8, "-an"), camera_file("b.mp4", 0, 8.2, "-an")]
    edit = place(*shoot)
    assert edit.starts("a.mp4")["b.mp4"] == 0
    assert "equally long and silent, so they are taken as already in sync" in edit.log
    assert "no sound" in place(*shoot, "--sync", "audio", code=2)


def test_a_clip_too_short_to_sync_is_named_and_skipped(place, camera_file):
    camera_file("side/blip.mp4", 95, 1), camera_file("side/take.mp4", 100, 20)
    edit = place(camera_file("wide.mp4", 90, 40), "side")
    assert list(edit.clips()) == ["wide.mp4", "take.mp4"]
    assert "blip.mp4: it lasts 0:01.0, too short to sync" in edit.log


def test_timecode_syncs_only_on_request_and_across_midnight(place, camera_file):
    shoot = [
        camera_file("a.mov", 100, 30, "-timecode 23:59:58:00"),
        camera_file("b.mov", 105, 20, "-timecode 00:00:01:10"),
    ]
    assert place(*shoot).starts("a.mov")["b.mov"] == approx(5, abs=MILLISECOND)
    assert place(*shoot, "--sync", "timecode").starts("a.mov")["b.mov"] == approx(3.4)
    assert "has no timecode" in place(*shoot, camera_file("c.mp4", 100, 5), "--sync", "timecode", code=2)


def test_a_nudge_moves_a_camera_and_a_typed_offset_is_checked_by_ear(place, camera_file):
    shoot = [camera_file("wide.mp4", 100, 30), camera_file("side.mp4", 105, 20)]
    assert place(*shoot, "--nudge", "side=-0.02").starts("wide.mp4")["side.mp4"] == approx(4.98, abs=MILLISECOND)
    typed = place(*shoot, "--offset", "SIDE.mp4=7")
    assert typed.starts("wide.mp4")["side.mp4"] == 7
    assert "side is placed 2.000 s later than the sound of wide would put it" in typed.log
    for option, words in (("side", "NAME=SECONDS"), ("side=soon", "NAME=SECONDS"), ("back=1", "wide, side")):
        assert words in place(*shoot, "--offset", option, code=2)


def test_sound_is_listened_to_once_and_a_damaged_cache_is_made_again(place, camera_file):
    shoot = [camera_file("wide.mp4", 100, 30), camera_file("side.mp4", 105, 20)]
    first, again = place(*shoot), place(*shoot)
    assert "Listened to 2" in first.log
    assert "Listened" not in again.log
    for entry in Path("cache").glob("sound-*/*.safetensors"):
        entry.write_bytes(entry.read_bytes()[:-40] + bytes(40))
    assert place(*shoot).json == again.json == first.json
