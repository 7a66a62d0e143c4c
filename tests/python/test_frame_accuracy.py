"""The MP4, the EDL and the OTIO name the same frames. Each source frame shows its camera and its number as bars."""

import itertools
import subprocess
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote, urlparse

import numpy as np
import opentimelineio as otio
import pytest
from material import ffmpeg
from support import read_frames, visible_clips
from timecode import Timecode

BITS, BAR = 16, 8
CAMERA_SHIFT = 12
NAMES = ["head #1.mov", "wide & café.mov", "side.mov"]
LATE_FRAMES = [0, 7, 19]
SECONDS = 9


def make_camera(path, camera, rate, timecode):
    codes = np.arange(round(SECONDS * rate)) + (camera << CAMERA_SHIFT)
    bars = (codes[:, None] >> np.arange(BITS) & 1).astype(np.uint8) * 255
    frames = bars.repeat(BAR, 1)[:, None].repeat(72, 1)
    ffmpeg(
        f"-f rawvideo -pix_fmt gray -s {BITS * BAR}x72 -r {rate} -i - -f lavfi -i sine=f={300 + 400 * camera}:r=48000",
        f"-t {SECONDS} -pix_fmt yuv420p -preset veryfast -c:a pcm_s16le -timecode {timecode}",
        path,
        stdin=frames.tobytes(),
    )


def frames_shown(path):
    bits = read_frames(path, BITS * BAR, 72)[:, 36, BAR // 2 :: BAR, 1] > 127
    return [
        (NAMES[code >> CAMERA_SHIFT], code % (1 << CAMERA_SHIFT)) for code in (bits @ (1 << np.arange(BITS))).tolist()
    ]


def frames_named(timeline, first_frames):
    frames = []
    for clip in visible_clips(timeline):
        name = (
            Path(unquote(urlparse(clip.media_reference.target_url).path)).name if clip.name not in NAMES else clip.name
        )
        start = round(clip.source_range.start_time.value) - first_frames[name]
        frames += [(name, start + i) for i in range(round(clip.source_range.duration.value))]
    return frames


@pytest.mark.parametrize(
    ("rate", "start"),
    [
        ("24000/1001", "14:09:42:00"),
        ("25", "00:00:00:00"),
        ("30000/1001", "01:00:57;10"),
        ("60000/1001", "09:59:58:30"),
        ("60000/1001", "00:10:57;00"),
    ],
)
def test_every_rendered_frame_is_the_one_that_the_timelines_name(sav, tmp_path, rate, start, tiny_starter):
    first_frames = {}
    for camera, (name, late) in enumerate(zip(NAMES, LATE_FRAMES, strict=True)):
        timecode = Timecode(rate, start, force_non_drop_frame=";" not in start)
        timecode.add_frames(late)
        first_frames[name] = timecode.frame_number
        make_camera(tmp_path / name, camera, Fraction(rate), timecode)

    sav(
        *("select", "--ego", NAMES[0], "--exo", NAMES[1], "--exo", NAMES[2], "--sync", "timecode"),
        *("--min-shot", 0.7, "--max-shot", 1.3, "--pin", "side@4.21-5.1", "--start-timecode", start),
        *("--model", tiny_starter, "-o", "cut.mp4", "-o", "cut.edl", "-o", "cut.otio"),
    )

    shown = frames_shown(tmp_path / "cut.mp4")
    fps = float(Fraction(rate))
    assert shown == frames_named(otio.adapters.read_from_file("cut.otio"), first_frames)
    assert shown == frames_named(otio.adapters.read_from_file("cut.edl", rate=fps), first_frames)
    assert [number + LATE_FRAMES[NAMES.index(name)] for name, number in shown] == list(range(len(shown)))
    assert len(shown) >= round(SECONDS * fps)
    shots = [name for name, _ in itertools.groupby(name for name, _ in shown)]
    assert len(shots) >= 7
    assert set(shots) == set(NAMES)

    probe = "ffprobe -v error -select_streams v -show_entries stream=r_frame_rate -of csv=p=0 cut.mp4"
    assert Fraction(subprocess.check_output(probe.split(), text=True).strip()) == Fraction(rate)

    # The main wide camera's 700 Hz tone runs on under every cut: no other tone, gap or jump in phase.
    sound = np.frombuffer(ffmpeg("-i cut.mp4 -ac 1 -ar 48000 -f f32le -"), np.float32)[48000 : 8 * 48000]
    tone = (sound * np.exp(-2j * np.pi * 700 * np.arange(len(sound)) / 48000)).reshape(-1, 480).mean(1)
    assert abs(tone.mean()) > 0.03
    assert np.abs(tone / tone.mean() - 1).max() < 0.1
