"""Every timeline format names the same frames, as judged by melt, OpenTimelineIO and the FCPXML DTD."""

import functools
import json
import os
import shutil
import subprocess
from urllib.parse import unquote

import numpy as np
import opentimelineio as otio
import pytest
from fcpxml_meaning import Project, seconds
from lxml import etree
from material import ffmpeg
from studio import BEEP_S, CAMERAS, FILES, HOSTILE, JUMPING_SHOTS, RATE, SHOTS, Studio, cuts, frames_in
from support import visible_clips

EXTENSIONS = [".otio", ".xml", ".edl", ".fcpxml", ".mlt", ".kdenlive"]
RATES = {name: rate for name, rate, *_ in FILES}
both_edits = pytest.mark.parametrize("shots", [SHOTS, JUMPING_SHOTS], ids=["plain", "jumping"])


@pytest.fixture(scope="module")
def studio(bin_dir, tmp_path_factory):
    return Studio(tmp_path_factory.mktemp("Café & 寿司 #1 it's 100%", numbered=False), bin_dir / "sav-select")


@functools.cache
def exported_files(studio, edit_text, names, options):
    studio.export(json.loads(edit_text), *names, options=options)
    return {name: (studio.folder / name).read_bytes() for name in names}


def export(studio, edit, name, *options):
    """Starting the tool costs more than an export, so one run writes every format that the options allow."""
    names = (name,) if "--for" in options else tuple(f"cut{extension}" for extension in EXTENSIONS)
    (studio.folder / name).write_bytes(exported_files(studio, json.dumps(edit), names, options)[name])
    return studio.folder / name


def read_timeline(path):
    return otio.adapters.read_from_file(str(path), **({"rate": float(RATE)} if path.suffix == ".edl" else {}))


def frames_named(clips):
    """The file, and the frame from its head at the edit's rate."""
    ranges = [(clip.name, clip.source_range) for clip in clips]
    return [(name, round(r.start_time.value) + i) for name, r in ranges for i in range(round(r.duration.value))]


def assert_in_place(named, shots):
    """Each frame is of the shot's camera, and within half a frame of where the shoot's clock puts it."""
    wanted = [(camera, frame) for camera, begin, end in cuts(shots) for frame in range(begin, end)]
    for (name, source), (camera, frame) in zip(named, wanted, strict=True):
        ((_, rate, count, offset, clock_rate),) = [file for file in CAMERAS[camera] if file[0] == name]
        last = int(count / rate * RATE) - 1
        assert abs(float(source) - min((frame - offset * RATE) / clock_rate, last)) <= 0.5


@both_edits
def test_opentimelineio_reads_the_edl_the_xml_and_the_otio_to_the_same_cuts(studio, shots):
    named = frames_named(visible_clips(read_timeline(export(studio, studio.edit(shots), "cut.otio"))))
    assert_in_place(named, shots)
    for name, *options in (
        ["cut.edl"],
        ["cut.xml", "--for", "premiere"],
        ["cut.xml", "--for", "resolve", "--flat"],
        ["cut.otio", "--for", "kdenlive"],
    ):
        assert frames_named(visible_clips(read_timeline(export(studio, studio.edit(shots), name, *options)))) == named


@pytest.mark.parametrize("name", ["cut.otio", "cut.xml"])
def test_each_camera_has_a_track_that_is_in_step_under_every_shot(studio, name):
    tracks = read_timeline(export(studio, studio.edit(), name)).video_tracks()
    for camera, track in zip(CAMERAS, tracks, strict=True):
        spans = [clip.range_in_parent() for clip in track.find_clips()]
        spans = [(round(span.start_time.value), round(span.end_time_exclusive().value)) for span in spans]
        assert_in_place(frames_named(track.find_clips()), [{"camera": camera, "begin": a, "end": b} for a, b in spans])
        assert sum(end - begin for begin, end in spans) == pytest.approx(195 if camera == "phone" else 330, abs=1)
        assert not any(begin < shot["begin"] < end for begin, end in spans for shot in SHOTS)


@both_edits
@pytest.mark.parametrize("name", ["cut.mlt", "cut.kdenlive"])
def test_melt_renders_the_right_source_frame_throughout(studio, shots, name):
    if not shutil.which("melt"):
        pytest.skip("melt is not installed")
    edit = studio.edit(shots, sound_channel=2)
    named = frames_named(visible_clips(read_timeline(export(studio, edit, "cut.otio"))))
    rendered = studio.folder / "melt.mkv"
    consumer = ["-consumer", "avformat:melt.mkv", "vcodec=ffv1", "acodec=pcm_s16le", "real_time=0"]
    command = ["melt", "-quiet", export(studio, edit, name).name, *consumer]
    subprocess.run(command, cwd=studio.folder, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True)
    # Between two of a file's own frames, melt takes the nearer.
    assert frames_in(rendered) == [(file, int(frame / RATE * RATES[file] + 0.5)) for file, frame in named]

    samples = np.frombuffer(ffmpeg("-i", rendered, "-ac 1 -ar 48000 -f f32le -"), np.float32)
    shoot_frames = [frame for _, begin, end in cuts(shots) for frame in range(begin, end)]
    beep = shoot_frames.index(round(BEEP_S * RATE)) / RATE
    assert np.flatnonzero(abs(samples) > 0.2)[[0, -1]] / 48000 == pytest.approx([beep, beep + 0.2], abs=0.5 / RATE)


FCPXML_DIALECTS = pytest.mark.parametrize("options", ["--for finalcut", "--for resolve", "--for resolve --flat"])


@both_edits
@FCPXML_DIALECTS
def test_fcpxml_makes_sense_and_names_the_right_frames(studio, shots, options):
    root = etree.parse(export(studio, studio.edit(shots), "cut.fcpxml", *options.split())).getroot()
    Project(root).check()
    assert_in_place(Project(root).frames(), shots)
    if "--flat" not in options:
        assert root.xpath("//multicam/mc-angle/@name") == [*CAMERAS, "Sound"]
        assert len(root.xpath("//spine/mc-clip")) == len(shots)


@FCPXML_DIALECTS
def test_fcpxml_passes_apples_dtd(studio, shared_data, options):
    dtd = etree.DTD(str(shared_data / "formats/fcpxml/Final_Cut_Pro_XML_DTD_version_1.10.dtd"))
    for edit in (studio.edit(JUMPING_SHOTS, sound_channel=2), studio.hostile_edit()):
        dtd.assertValid(etree.parse(export(studio, edit, "cut.fcpxml", *options.split())))


def test_the_check_of_meaning_accepts_final_cuts_own_files(shared_data):
    for name in ("MulticamMarkers", "MulticamSampleWithCuts"):
        Project(etree.parse(shared_data / f"formats/fcpxml/{name}.fcpxml").getroot()).check()


@pytest.mark.parametrize(
    ("path", "attribute", "value", "complaint"),
    [
        ("//spine//mc-source", "angleID", "other", "angle is unknown"),
        ("//spine/mc-clip", "duration", "1s", "frame grid"),
        ("//spine/mc-clip", "duration", "banana", "no time"),
        ("//spine/mc-clip", "ref", "r1", "no media"),
        ("//mc-angle/asset-clip", "start", "1001s", "outside its media"),
        ("//media-rep", "src", "file:///a b.mov", "not escaped"),
    ],
)
def test_the_check_of_meaning_catches_what_the_dtd_lets_through(studio, path, attribute, value, complaint):
    root = etree.parse(export(studio, studio.edit(), "cut.fcpxml")).getroot()
    root.xpath(path)[0].set(attribute, value)
    with pytest.raises(AssertionError, match=complaint):
        Project(root).check()


def markers_of(path):
    """(frame, text) for each marker, read in each format's own way."""
    if path.suffix in (".otio", ".xml", ".edl"):
        timeline = read_timeline(path)
        found = [*timeline.tracks.markers, *(marker for clip in timeline.find_clips() for marker in clip.markers)]
        notes = [m.comment or m.metadata.get("fcp_xml", {}).get("comment") or "" for m in found]
        return [(round(m.marked_range.start_time.value), m.name + note) for m, note in zip(found, notes, strict=True)]
    root = etree.parse(path)
    if path.suffix == ".kdenlive":
        guides = json.loads(root.xpath("string(//*[@name='kdenlive:docproperties.guides'])"))
        return [(guide["pos"], guide["comment"]) for guide in guides]
    if path.suffix == ".mlt":
        markers = root.xpath("//*[@name='shotcut:markers']/*")
        return [(int(m.findtext("*[@name='start']")), m.findtext("*[@name='text']")) for m in markers]
    found = root.xpath("//marker | //chapter-marker")
    lengths = [sum(seconds(c, "duration") for c in m.xpath("../preceding-sibling::*")) for m in found]
    leads = [seconds(m, "start") - seconds(m.getparent(), "start") for m in found]
    return [((a + b) * RATE, m.get("value") + m.get("note", "")) for a, b, m in zip(lengths, leads, found, strict=True)]


TIMELINES = pytest.mark.parametrize("extension", EXTENSIONS)


@TIMELINES
def test_doubtful_cuts_are_marked_and_users_text_stays_text(studio, extension):
    non_drop = {"start_timecode": "00:00:00:00"}  # OpenTimelineIO does not read an EDL's drop-frame locators.
    (first, text), (second, other) = markers_of(export(studio, studio.hostile_edit() | non_drop, "cut" + extension))
    assert (first, second) == (75, 270)
    assert text.count(HOSTILE[1]) == other.count(HOSTILE[3]) == 2  # As the camera's name and as the reason.
    lenient = export(studio, studio.edit() | non_drop, "cut" + extension, "--mark-below", "0.5")
    assert [frame for frame, _ in markers_of(lenient)] == [270]


@TIMELINES
def test_chapters_doubts_and_removals_are_marked(studio, extension):
    shots = [{"camera": "wide", "begin": 0, "end": 60}, {"camera": "wide", "begin": 100, "end": 200}]
    story = {
        "chapters": [{"begin": 0, "title": HOSTILE[0]}, {"begin": 150, "title": HOSTILE[3]}],
        "removed": [{"begin": 60, "end": 100, "reason": "retake", "text": HOSTILE[1]}],
        "doubts": [{"begin": 20, "end": 30, "reason": "aside", "text": HOSTILE[1]}],
    }
    edit = studio.edit(shots, version=2, start_timecode="00:00:00:00", **story)
    frames, texts = zip(*markers_of(export(studio, edit, "cut" + extension)), strict=True)
    assert frames == (0, 20, 60, 110)
    assert (texts[0], texts[3]) == (HOSTILE[0], HOSTILE[3])
    assert "aside" in texts[1] and "retake" in texts[2] and HOSTILE[1] in texts[1] and HOSTILE[1] in texts[2]


@TIMELINES
def test_paths_are_remapped(studio, extension):
    text = export(studio, studio.edit(), "cut" + extension, "--remap", f"{studio.folder}=D:\\Shoot 1\\").read_text()
    assert "Caf" not in text
    assert ("D:\\Shoot 1\\wide.mp4" if extension == ".edl" else "D:/Shoot 1/wide.mp4") in unquote(text)


def test_a_format_that_the_program_cannot_open_is_refused(studio):
    result = studio.export(studio.edit(), "refused.mp4", "refused.fcpxml", options=["--for", "premiere"], code=2)
    assert "write refused.xml instead" in result.stderr
    assert not list(studio.folder.glob("refused*"))
