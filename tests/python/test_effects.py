"""Crops, rotation and speed reach each timeline format, as judged against the render."""

import json
import os
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import opentimelineio as otio
import pytest
from fcpxml_meaning import Project, played, seconds
from lxml import etree
from material import ffmpeg
from support import read_frames, visible_clips

RATE, LENGTH, TONE_HZ = 25, 250, 1000
BITS, BAR = 8, 8
# As displayed, then the turn that the file states and the one that the edit adds. The side camera goes on in a file of
# another shape.
FILES = {
    "wide.mp4": (960, 540, 0, 0),
    "side1.mp4": (640, 480, 0, 90),
    "side2.mp4": (640, 360, 0, 90),
    "down.mp4": (640, 360, 0, 180),
    "phone.mp4": (432, 768, 90, 0),
    "tipped.mp4": (360, 640, 90, 270),
}
PICTURE_FRAMES = 20
CROP = {"crop": {"x": 0.45, "y": 0.1, "width": 0.5, "height": 0.6}}
FRAMED_SHOTS = [
    *(
        {"camera": camera, "begin": begin, "end": begin + 2} | crop
        for camera, begin in (("wide", 0), ("side", 19), ("down", 4), ("phone", 6), ("tipped", 8))
        for crop in ({}, CROP)
    ),
    {"camera": "wide", "begin": 12, "end": 20, "speed": 4, "crop": {"x": 0, "y": 0.5, "width": 0.4, "height": 0.5}},
]
# The last two run to the end of the file.
TIMED_SHOTS = [
    {"camera": "bars", "begin": begin, "end": end, "speed": speed}
    for begin, end, speed in (
        (0, 15, 1),
        (16, 96, 4),
        (33, 55, 1.1),
        (101, 151, 2.5),
        (151, 161, 0.5),
        (7, 240, 100),
        (190, 250, 3),
        (247, 250, 7),
    )
]
SIZES = {"landscape": (320, 180), "vertical": (180, 320)}
each_size = pytest.mark.parametrize("size", SIZES)
each_mlt = pytest.mark.parametrize("name", ["cut.mlt", "cut.kdenlive"])
FCPXML = ["cut.fcpxml --for finalcut", "cut.fcpxml --for resolve"]
FCPXML += [f"{command} --flat" for command in FCPXML]
STATED = [*FCPXML, "cut.xml --for premiere", "cut.xml --for resolve", "cut.otio", "cut.otio --for resolve"]


def film(path, frames, stated_turn=0):
    stored = np.ascontiguousarray(np.rot90(frames, stated_turn // 90, (1, 2)), np.uint8)
    source = f"-f rawvideo -pix_fmt gray -s {stored.shape[2]}x{stored.shape[1]} -r {RATE} -i -"
    plain = path.with_name("stored.mp4") if stated_turn else path
    ffmpeg(source, "-pix_fmt yuv420p -preset ultrafast -qp 4", plain, stdin=stored.tobytes())
    if stated_turn:
        ffmpeg(f"-display_rotation {-stated_turn} -i", plain, "-c copy", path)


def draw(name, frame, size, scale=1, turn=0, right=0, down=0):
    """A file's picture, placed in a frame. Its waves look different after any move or turn, and in each frame."""
    rows, columns = np.ogrid[: size[1], : size[0]]
    x, y = (columns + 0.5 - size[0] / 2 - right) / scale, (rows + 0.5 - size[1] / 2 - down) / scale
    for _ in range(round(turn / 90) % 4):
        x, y = y, -x
    x, y = x / FILES[name][0] + 0.5, y / FILES[name][1] + 0.5
    waves = np.sin(9 * x + 7 * x * x + frame) + np.sin(5 * y + 9 * y * y + list(FILES).index(name))
    return (135 + 45 * waves) * (abs(x - 0.5) < 0.5) * (abs(y - 0.5) < 0.5)


def edit_of(shots, cameras, size, **more):
    width, height = size
    return {"format": "sav-edit", "version": 2, "rate": str(RATE), "width": width, "height": height} | {
        "shots": shots,
        "cameras": cameras,
        **more,
    }


def clip_of(name, size, frames, offset=0, **video):
    video |= {"width": size[0], "height": size[1], "rate": str(RATE)}
    return {"path": name, "offset_s": offset / RATE, "duration_s": frames / RATE, "video": video}


def framed_edit(size):
    cameras = {}
    for name, (width, height, stated, added) in FILES.items():
        stem = name.removesuffix(".mp4").rstrip("12")
        clips = cameras.setdefault(stem, {"name": stem, "view": "exo", "rotation": added, "clips": []})["clips"]
        clips.append(clip_of(name, (width, height), PICTURE_FRAMES, PICTURE_FRAMES * len(clips), rotation=stated))
    return edit_of(FRAMED_SHOTS, list(cameras.values()), SIZES[size])


def timed_edit(shots=TIMED_SHOTS, **more):
    size = (BITS * BAR, 36)
    camera = {"name": "bars", "view": "exo", "clips": [clip_of("bars.mp4", size, LENGTH, timecode="01:00:00:00")]}
    audio = {"sample_rate": 48000, "channels": 2}
    sound = [{"path": "tone.wav", "offset_s": 0, "duration_s": LENGTH / RATE, "audio": audio, "gain_db": -3}]
    return edit_of(shots, [camera], size, sound=sound, **more)


class Bench:
    """A folder with the footage, in which edits are exported and rendered."""

    def __init__(self, folder, tool):
        self.folder, self.tool, self.renders = folder, tool, {}
        for name, (width, height, stated, _) in FILES.items():
            film(folder / name, [draw(name, frame, (width, height)) for frame in range(PICTURE_FRAMES)], stated)
        bits = np.arange(LENGTH)[:, None] >> np.arange(BITS) & 1
        film(folder / "bars.mp4", 255 * bits.repeat(BAR, 1)[:, None].repeat(36, 1))
        ffmpeg(f"-f lavfi -i aevalsrc=0.5*sin({TONE_HZ}*2*PI*t):s=48000:d={LENGTH / RATE} -ac 2", folder / "tone.wav")

    def export(self, edit, command):
        (self.folder / "edit.json").write_text(json.dumps(edit))
        words = [self.tool, "--edit", "edit.json", "--force", "-o", *command.split()]
        result = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return self.folder / command.split()[0]

    def render(self, edit):
        key = json.dumps(edit)
        if key not in self.renders:
            self.renders[key] = self.export(edit, f"render{len(self.renders)}.mp4 --loudness off")
        return self.renders[key]

    def melt(self, edit, name):
        if not shutil.which("melt"):
            pytest.skip("melt is not installed")
        consumer = ["-consumer", "avformat:melt.mkv", "vcodec=ffv1", "acodec=pcm_s16le", "real_time=0"]
        # MLT's Qt filters want DISPLAY to be set, though they need no screen.
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "DISPLAY": ""}
        subprocess.run(
            ["melt", "-quiet", self.export(edit, name).name, *consumer], cwd=self.folder, env=environment, check=True
        )
        return self.folder / "melt.mkv"


@pytest.fixture(scope="module")
def bench(bin_dir, tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("Café: 100%"), bin_dir / "sav-select")


def greys(video, size):
    return read_frames(video, *size)[..., 1].astype(float)


def numbers_in(video):
    return (greys(video, (BITS * BAR, 36))[:, 18, BAR // 2 :: BAR] > 127) @ (1 << np.arange(BITS))


def spans_of(shots):
    """Each shot, and the frames that it fills in the finished video."""
    end = 0
    for shot in shots:
        begin, end = end, end + max(1, (shot["end"] - shot["begin"]) // Fraction(str(shot.get("speed", 1))))
        yield shot, slice(begin, end)


def assert_same_pictures(pictures, rendered):
    """In grey levels. A fitted picture differs more, since the render rounds its size and place to even pixels."""
    assert pictures.shape == rendered.shape
    errors = np.percentile(abs(pictures - rendered), 90, axis=(1, 2))
    for shot, span in spans_of(FRAMED_SHOTS):
        assert errors[span].max() < (6 if "crop" in shot else 16), shot


def assert_in_time(numbers, rendered, slack=0):
    """A shot is late by less than a finished frame, and not at all if it begins at a multiple of its speed."""
    assert len(numbers) == len(rendered)
    for shot, span in spans_of(TIMED_SHOTS):
        late, speed = np.array(numbers[span]) - rendered[span], Fraction(str(shot["speed"]))
        if shot["end"] == LENGTH:
            late = abs(late)  # It is early instead, where the file would end too soon.
        assert late.min() >= 0, shot
        assert late.max() <= (np.ceil(speed) if shot["begin"] % speed else slack * (speed.denominator > 1)), shot


@each_size
@each_mlt
def test_melt_frames_each_shot_as_the_render_does(bench, size, name):
    edit = framed_edit(size)
    assert_same_pictures(greys(bench.melt(edit, name), SIZES[size]), greys(bench.render(edit), SIZES[size]))


def levels_and_pitches(video):
    """Of the later half of each shot that is long enough to tell."""
    samples = np.frombuffer(ffmpeg("-i", video, "-af pan=mono|c0=c0 -ar 48000 -f f32le -"), np.float32)
    for _, span in spans_of(TIMED_SHOTS):
        if span.stop - span.start >= 15:
            part = samples[(span.stop - 8) * 48000 // RATE : (span.stop - 3) * 48000 // RATE]
            yield 20 * np.log10(part.std()), abs(np.fft.rfft(part)).argmax() * 48000 / len(part)


@each_mlt
def test_melt_plays_each_shot_at_the_renders_speed_level_and_pitch(bench, name):
    melted, rendered = bench.melt(timed_edit(), name), bench.render(timed_edit())
    # Between two frames, melt takes the nearer.
    assert_in_time(numbers_in(melted), numbers_in(rendered), slack=1)
    for (level, pitch), (wanted, _) in zip(levels_and_pitches(melted), levels_and_pitches(rendered), strict=True):
        assert (level, pitch) == (pytest.approx(wanted, abs=0.5), pytest.approx(TONE_HZ, rel=0.02))


def read_otio(clip):
    """The first frame from the file's head, the speed, and the values of Resolve's Transform."""
    warps = [effect.time_scalar for effect in clip.effects if isinstance(effect, otio.schema.LinearTimeWarp)]
    found = [p for effect in clip.effects for p in effect.metadata.get("Resolve_OTIO", {}).get("Parameters", [])]
    values = {p["Parameter ID"].removeprefix("transformation"): p["Parameter Value"] for p in found}
    assert all(isinstance(value, float) for value in values.values())
    motion = values.get("ZoomX", 1), -values.get("RotationAngle", 0), values.get("Pan", 0), -values.get("Tilt", 0)
    return (clip.source_range.start_time - clip.available_range().start_time).value, [*warps, 1][0], motion


def read_xmeml(clip):
    """The same from the filters, which OpenTimelineIO passes on unread. `in` counts frames of the retimed file."""
    effects = [effect for effect in clip.effects if effect.name in ("Basic Motion", "Time Remap")]
    found = [p for effect in effects for p in effect.metadata["fcp_xml"]["parameter"]]
    values = {p["parameterid"]: p["value"] for p in found}
    speed, centre = float(values.get("speed", 100)) / 100, values.get("center", {"horiz": 0, "vert": 0})
    motion = (
        float(values.get("scale", 100)) / 100,
        *map(float, (values.get("rotation", 0), centre["horiz"], centre["vert"])),
    )
    return (clip.source_range.start_time - clip.available_range().start_time).value * speed, speed, motion


def stated_frames(bench, edit, command):
    """For each finished frame: the file, its frame, and its scale, turn and place, by that program's conventions."""
    path, size = bench.export(edit, command), (edit["width"], edit["height"])
    if path.suffix == ".fcpxml":
        project = Project(etree.parse(path).getroot())
        project.check()
        for clip, source, frame in project.shown():
            yield project.name_of(source), int(frame), project.placement(clip, source, "resolve" in command)
        return
    for clip in visible_clips(otio.adapters.read_from_file(str(path))):
        first, speed, (scale, turn, right, down) = (read_otio if path.suffix == ".otio" else read_xmeml)(clip)
        width, height, stated, _ = FILES.get(clip.name, (*size, 0, 0))
        if "premiere" in command:  # It starts from the picture as stored.
            width, height, turn = *((height, width) if stated % 180 else (width, height)), turn - stated
        else:
            fit = min(size[0] / width, size[1] / height)
            width, height, scale = width * fit, height * fit, scale * fit
        for index in range(round(clip.duration().value)):
            yield clip.name, int(first + index * speed + 1e-6), (scale, turn, right * width, down * height)


@each_size
@pytest.mark.parametrize("command", STATED)
def test_the_stated_transforms_draw_the_render(bench, size, command):
    edit = framed_edit(size)
    drawn = [draw(name, frame, SIZES[size], *place) for name, frame, place in stated_frames(bench, edit, command)]
    assert_same_pictures(np.array(drawn), greys(bench.render(edit), SIZES[size]))


@pytest.mark.parametrize("command", [*STATED, "cut.otio --for premiere"])
def test_the_stated_speeds_name_the_renders_frames(bench, command):
    numbers = [frame for _, frame, _ in stated_frames(bench, timed_edit(), command)]
    rendered = numbers_in(bench.render(timed_edit()))
    if command.startswith("cut.xml"):
        assert_in_time(numbers, rendered)
    else:
        assert numbers == rendered.tolist()


@pytest.mark.parametrize("name", ["cut.otio", "cut.xml"])
def test_the_sound_is_retimed_with_the_picture(bench, name):
    timeline = otio.adapters.read_from_file(str(bench.export(timed_edit(), name)))
    read = read_otio if name == "cut.otio" else read_xmeml
    picture, *sounds = ([(clip.range_in_parent(), *read(clip)[:2]) for clip in track] for track in timeline.tracks)
    assert sounds and all(sound == picture for sound in sounds)


@pytest.mark.parametrize("command", FCPXML)
def test_fcpxml_retimes_the_sound_and_turns_it_down_once(bench, command):
    root = etree.parse(bench.export(timed_edit(), command))
    for clip, shot in zip(root.find(".//spine"), TIMED_SHOTS, strict=True):
        if clip.tag == "mc-clip":
            levels = [*clip.xpath("adjust-volume/@amount"), *root.xpath("//mc-angle//adjust-volume/@amount")]
        else:
            (sound,) = clip.findall("clip")
            assert seconds(sound, "offset") == seconds(clip, "start")
            assert [time + 3600 for time in played(sound)] == list(played(clip))
            levels = clip.xpath(".//adjust-volume/@amount")
        assert sum(float(level.removesuffix("dB")) for level in levels) == (-18 if shot["speed"] > 1.25 else -3)


@pytest.mark.parametrize("command", FCPXML)
def test_fcpxml_with_effects_passes_apples_dtd(bench, shared_data, command):
    dtd = etree.DTD(str(shared_data / "formats/fcpxml/Final_Cut_Pro_XML_DTD_version_1.10.dtd"))
    notes = {"chapters": [{"begin": 0, "title": "One"}], "doubts": [{"begin": 16, "end": 18, "text": "um"}]}
    for edit in (framed_edit("vertical"), timed_edit([shot | CROP for shot in TIMED_SHOTS])):
        dtd.assertValid(etree.parse(bench.export(edit | notes, command)))
