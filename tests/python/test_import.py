"""Timelines that come back from an editing program are read as what they show of the shoot."""

import json

import opentimelineio as otio
import pytest
from imported import SHOOT, clip, reader
from lxml import etree
from opentimelineio.opentime import RationalTime, TimeRange
from studio import CAMERAS, JUMPING_SHOTS, RATE, SHOTS, Studio, cuts

FORMATS = pytest.mark.parametrize("extension", [".edl", ".otio", ".xml"])
HOUR = 3600 * 25
CROP = {"crop": {"x": 0.1, "y": 0.4, "width": 0.5, "height": 0.5}}
# The fast shots are no whole number of finished frames, and one crosses into its camera's next file.
FAST_SHOTS = [
    {"camera": "wide", "begin": 0, "end": 75, "speed": 8} | CROP,
    {"camera": "head", "begin": 75, "end": 200, "speed": 4},
    {"camera": "wide", "begin": 200, "end": 230, "speed": 0.5},
    {"camera": "phone", "begin": 270, "end": 330} | CROP,
]

read = pytest.fixture(reader)


@pytest.fixture(scope="module")
def studio(bin_dir, tmp_path_factory):
    return Studio(tmp_path_factory.mktemp("Café #1 100%"), bin_dir / "sav-select")


def piece(path, begin, length, start=0):
    """Seconds from the head of a file whose timecode is `start` frames."""
    media = otio.schema.ExternalReference(f"file://{path}", TimeRange(RationalTime(start, 25), RationalTime(75000, 25)))
    span = TimeRange(RationalTime(start + 25 * begin, 25), RationalTime(25 * length, 25))
    return otio.schema.Clip(path.rsplit("/", 1)[1], media, span)


def gap(length):
    return otio.schema.Gap(duration=RationalTime(25 * length, 25))


def write(path, *tracks):
    timeline = otio.schema.Timeline(
        "final", [otio.schema.Track(children=track) for track in tracks], RationalTime(0, 25)
    )
    otio.adapters.write_to_file(timeline, str(path), **({"rate": 25} if path.suffix == ".edl" else {}))
    return path


def assert_shows(shown, shots):
    assert {camera for camera, _, _ in shown} == set(CAMERAS)
    for (camera, *span), (wanted, *frames) in zip(shown, cuts(shots), strict=True):
        assert (camera, [time * float(RATE) for time in span]) == (wanted, pytest.approx(frames, abs=0.52))


@FORMATS
@pytest.mark.parametrize("shots", [SHOTS, JUMPING_SHOTS], ids=["plain", "jumping"])
def test_an_export_reads_back_across_chapters_drift_and_remapping(read, studio, extension, shots):
    edit = studio.edit(shots)
    studio.export(edit, "cut" + extension, options=["--remap", f"{studio.folder}=D:\\Shoot"])
    assert_shows(read(studio.folder / f"cut{extension}", edit), shots)


@pytest.mark.parametrize(
    "options", ["--for finalcut", "--for finalcut --flat", "--for resolve", "--for resolve --flat"]
)
@pytest.mark.parametrize("shots", [SHOTS, JUMPING_SHOTS, FAST_SHOTS], ids=["plain", "jumping", "fast"])
def test_our_fcpxml_reads_back_equal(read, studio, options, shots):
    edit = studio.edit(shots, version=2)
    for camera, timecode in zip(edit["cameras"], ("23:59:55;00", "10:00:00:30", "01:02:03:04"), strict=True):
        camera["clips"][0]["video"]["timecode"] = timecode
    edit["cameras"][1]["clips"][0]["video"]["timecode_source"] = "sony"  # Resolve counts from it, and Final Cut not.
    studio.export(edit, "cut.fcpxml", options=options.split())
    assert_shows(read(studio.folder / "cut.fcpxml", edit), shots)


@pytest.mark.parametrize("name", ["premiere.xml", "resolve.xml", "resolve.otio"])
def test_an_export_with_crops_reads_back_without_its_retimed_shots(read, sav, tmp_path, name):
    shots = [
        {"camera": "wide", "begin": 0, "end": 50} | CROP,
        {"camera": "head", "begin": 50, "end": 250, "speed": 4} | CROP,
        {"camera": "head", "begin": 250, "end": 300} | CROP,
    ]
    edit = SHOOT | {"version": 2, "shots": shots, "cameras": [camera | {"rotation": 90} for camera in SHOOT["cameras"]]}
    (tmp_path / "crops.json").write_text(json.dumps(edit))
    sav("select", "--edit", "crops.json", "-o", name, "--for", name.split(".")[0], "--remap", "/cards=D:\\cards")
    assert read(name, edit) == [("wide", 0, 2), ("head", 10, 12)]


def test_a_file_that_is_placed_in_parts_reads_back_by_each_part(read, sav, tmp_path):
    parts = [
        clip("/cards/wide.mov", offset) | {"part": {"begin_s": begin, "end_s": end}}
        for offset, begin, end in ((0, 0, 10), (2, 10, 3000))
    ]
    shots = [{"camera": "wide", "begin": begin, "end": begin + 50} for begin in (25, 500)]
    edit = SHOOT | {"version": 2, "shots": shots, "cameras": [{"name": "wide", "view": "exo", "clips": parts}]}
    (tmp_path / "parts.json").write_text(json.dumps(edit))
    sav("select", "--edit", "parts.json", "-o", "parts.otio", "--remap", "/cards=D:\\cards")
    assert read("parts.otio", edit) == [("wide", 1, 3), ("wide", 20, 22)]


def test_the_parts_of_a_long_edl_are_read_as_one(read, sav, tmp_path):
    shots = [{"camera": "wide" if i % 2 else "head", "begin": 50 * i, "end": 50 * i + 50} for i in range(1, 1201)]
    (tmp_path / "long.json").write_text(json.dumps(SHOOT | {"shots": shots}))
    export = sav("select", "--edit", "long.json", "-o", "long.edl", "--remap", "/cards=D:\\cards")
    assert "long.edl, long.2.edl" in export.stdout
    assert read("long.edl") == [(camera, begin / 25, end / 25) for camera, begin, end in cuts(shots)]
    (tmp_path / "long.2.edl").unlink()
    assert "long.2.edl: is missing" in read("long.edl", code=2)


@FORMATS
def test_a_timeline_from_opentimelineio_with_moved_and_other_media(read, tmp_path, extension):
    track = [piece("/Volumes/X/wide.mov", 10, 4, HOUR), piece("/Volumes/X/head.mp4", 12, 3), gap(1)]
    track += [piece("/stock/city.mov", 0, 2), piece("/Volumes/X/B/C0001.MP4", 5, 2)]
    assert read(write(tmp_path / f"final{extension}", track)) == [("wide", 10, 14), ("head", 14, 17), ("B", 5, 7)]


@pytest.mark.parametrize("extension", [".otio", ".xml"])
def test_the_top_track_counts_but_not_a_title(read, tmp_path, extension):
    base = [piece("/cards/wide.mov", 0, 20, HOUR)]
    inserts = [gap(4), piece("/cards/head.mp4", 2, 3), gap(3), piece("/stock/city.mov", 0, 2)]
    titles = [gap(1), piece("/art/title.png", 0, 5)]
    shown = read(write(tmp_path / f"final{extension}", base, inserts, titles))
    assert shown == [("wide", 0, 4), ("head", 4, 7), ("wide", 7, 10), ("wide", 12, 20)]


@FORMATS
def test_a_dissolve_cuts_at_its_middle(read, tmp_path, extension):
    half = RationalTime(10, 25)
    dissolve = otio.schema.Transition("mix", otio.schema.TransitionTypes.SMPTE_Dissolve, half, half)
    track = [piece("/cards/wide.mov", 10, 4, HOUR), dissolve, piece("/cards/head.mp4", 12, 3)]
    assert read(write(tmp_path / f"final{extension}", track)) == [("wide", 10, 14), ("head", 14, 17)]


def test_a_nest_is_looked_into_and_a_retimed_clip_is_left_out(read, tmp_path):
    inner = otio.schema.Track(children=[piece("/cards/wide.mov", 0, 4, HOUR), piece("/cards/head.mp4", 2, 4)])
    nest = otio.schema.Stack(children=[inner], source_range=TimeRange(RationalTime(50, 25), RationalTime(100, 25)))
    fast = piece("/cards/wide.mov", 30, 2, HOUR)
    fast.effects.append(otio.schema.LinearTimeWarp(time_scalar=8))
    assert read(write(tmp_path / "final.otio", [nest, fast])) == [("wide", 2, 4), ("head", 4, 6)]


@pytest.mark.parametrize("extension", [".edl", ".otio", ".xml"])
@pytest.mark.parametrize("whole", [False, True], ids=["chosen pieces", "end to end"])
def test_one_of_our_tracks_is_not_taken_for_the_cut(read, studio, tmp_path, extension, whole):
    edit = studio.edit(rate="30", start_timecode="00:00:00:00")
    studio.export(edit, "stack.xml", "stack.otio")
    path = tmp_path / f"V1{extension}"
    if extension == ".xml":
        document = etree.parse(studio.folder / "stack.xml")
        for track in document.xpath("//sequence/media/video/track")[1:]:
            track.getparent().remove(track)
        for enabled in document.iter("enabled") if whole else ():
            enabled.text = "TRUE"
        document.write(path)
    else:
        track = otio.adapters.read_from_file(str(studio.folder / "stack.otio")).tracks[0].deepcopy()
        for index, item in enumerate(track):
            if not item.enabled and not whole:
                track[index] = otio.schema.Gap(duration=item.duration())
            item.enabled = True
        otio.adapters.write_to_file(otio.schema.Timeline("V1", [track]), str(path))
    message = read(path, edit, code=2)
    assert f'V1{extension}: shows only the camera "wide"' in message and "every video track" in message


def multiclip_item(start, end, source, multiclip):
    times = f"<start>{start}</start><end>{end}</end><in>{source}</in><out>{source + end - start}</out>"
    return f"<clipitem><name>take</name>{times}{multiclip}</clipitem>"


def multiclip(active, *clips):
    angles = [f"<activevideoangle>{str(i == active).upper()}</activevideoangle>{clip}" for i, clip in enumerate(clips)]
    return f"<multiclip id='m'><name>take</name><angle>{'</angle><angle>'.join(angles)}</angle></multiclip>"


def test_a_multiclip_shows_its_active_angle(read, tmp_path):
    def angle(name, fields):
        item = f"<clipitem>{fields}<file><pathurl>file:///cards/{name}</pathurl></file></clipitem>"
        return f"<clip id='{name}'><media><video><track>{item}</track></video></media></clip>"

    def write_items(*items):
        sequence = f"<rate><timebase>25</timebase></rate><media><video><track>{''.join(items)}</track></video></media>"
        (tmp_path / "final.xml").write_text(f"<xmeml version='5'><sequence>{sequence}</sequence></xmeml>")
        return tmp_path / "final.xml"

    late = angle("head.mp4", "<start>0</start><end>9000</end><in>0</in><out>9000</out><mediadelay>50</mediadelay>")
    trimmed = angle("A/C0001.MP4", "<start>25</start><end>1025</end><in>100</in><out>1100</out>")
    bare = "<clip id='B'><file><pathurl>file:///cards/B/C0001.MP4</pathurl></file></clip>"
    named = [f"<clip id='{name}'/>" for name in ("wide.mov", "head.mp4", "A/C0001.MP4", "B")]
    items = [multiclip_item(0, 100, 250, multiclip(0, angle("wide.mov", ""), late, trimmed, bare))]
    items += [multiclip_item(100 * i, 100 * i + 100, 250 + 100 * i, multiclip(i, *named)) for i in (1, 2, 3)]
    items.append(multiclip_item(400, 500, 750, "<multiclip id='m'/>"))
    shown = [("wide", 10, 14), ("head", 14, 18), ("A", 21, 25), ("B", 22, 26), ("wide", 30, 34)]
    assert read(write_items(*items)) == shown
    assert "no active angle" in read(write_items(multiclip_item(0, 9, 0, multiclip(None, late))), code=2)


EDL = """TITLE: final
FCM: NON-DROP FRAME
001  AX  V  C  01:00:10:00 01:00:14:00 10:00:00:00 10:00:04:00
* FROM CLIP NAME: wide.mov
002  AX  AA C  01:00:10:00 01:00:17:00 10:00:00:00 10:00:07:00
* FROM CLIP NAME: wide.mov
003  AX  B  C  00:00:12:00 00:00:15:00 10:00:04:00 10:00:07:00
* FROM CLIP NAME: head.mp4
"""


@pytest.mark.parametrize(
    "text",
    [
        EDL,
        "\ufeff" + EDL.replace("\n", "\r\n\r\n"),
        EDL.replace("\n", "\r"),
        EDL.lower().replace("  ", "\t"),
        EDL.upper(),
    ],
    ids=["clean", "windows", "mac", "tabs", "capitals"],
)
def test_an_edl_as_programs_save_it(read, tmp_path, text):
    (tmp_path / "final.EDL").write_bytes(text.encode())
    assert read(tmp_path / "final.EDL") == [("wide", 10, 14), ("head", 14, 17)]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.edl", EDL.replace("head.mp4", "C0001.MP4"), "could be /cards/A/C0001.MP4 or /cards/B/C0001.MP4"),
        ("a.edl", EDL.replace("wide", "x").replace("head", "y"), "none of the shoot's files"),
        ("a.edl", EDL.replace("10:00:07:00\n", "10:00:07:29\n"), "no timecode at 25 fps"),
        ("a.edl", EDL.replace("01:00:1", "07:00:1"), "line 3"),
        ("a.edl", "shopping list", "not an EDL"),
        ("a.xml", "<xmeml>\n<sequence>", "line 2"),
        ("a.xml", "<html/>", "no <fcpxml> or <xmeml>"),
        ("a.otio", "[]", "not an OpenTimelineIO timeline"),
        ("a.aaf", "binary", ".otio"),
    ],
)
def test_a_timeline_that_cannot_be_read_is_named(read, tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    message = read(tmp_path / name, code=2)
    assert name in message and words in message
