"""What Final Cut exports is read as what it shows of the shoot. test_import.py reads our own FCPXML back."""

from fractions import Fraction

import pytest
from fcpxml_meaning import seconds
from imported import SHOOT, clip, reader
from lxml import etree

read = pytest.fixture(reader)

# `wide` counts from its timecode. `head` starts two seconds late, so its time 12 is the shoot's 14.
RESOURCES = """
<format id="p25" frameDuration="100/2500s"/> <format id="p24" frameDuration="1/24s"/> <effect id="fx" uid="x"/>
<asset id="wide" start="3600s" duration="3000s" hasVideo="1">
  <media-rep kind="proxy-media" src="file:///proxies/1.mov"/>
  <media-rep kind="original-media" src="file:///Volumes/My%20Disk/wide.mov"/>
</asset>
<asset id="head" start="0s" duration="3000s" hasVideo="1" hasAudio="1" src="file:///Volumes/X/h%65ad.mp4"/>
<asset id="A" hasVideo="1"><media-rep src="./%41/C0001.MP4"/></asset>
<asset id="city" hasVideo="1" duration="2s"><media-rep src="file:///stock/city.mov"/></asset>
<asset id="logo" hasVideo="1" duration="0s"><media-rep src="file:///art/logo.png"/></asset>
<asset id="song" hasAudio="1" duration="90s"><media-rep src="file:///music/song.m4a"/></asset>
<media id="multi"><multicam format="p25" tcStart="100s">
  <mc-angle angleID="1"><asset-clip ref="wide" offset="100s" start="3600s" duration="3000s"/></mc-angle>
  <mc-angle angleID="2">
    <gap offset="100s" start="3600s" duration="2s"/><asset-clip ref="head" offset="102s" duration="3000s"/>
  </mc-angle>
</multicam></media>
<media id="pair" name="Pair"><sequence format="p25" tcStart="10s"><spine>
  <asset-clip ref="wide" offset="10s" start="3610s" duration="4s"/>
  <asset-clip ref="head" offset="14s" start="12s" duration="3s"/>
</spine></sequence></media>
"""
PAIR = '<ref-clip ref="pair" start="10s" duration="7s"/>'
PAIR_SHOWN = [("wide", 10, 14), ("head", 14, 17)]


def project(spine, name="Final", rate="p25"):
    sequence = f'<sequence format="{rate}" tcStart="3600s"><spine>{spine}</spine></sequence>'
    return f'<project name="{name}">{sequence}</project>'


def document(event, resources=""):
    library = f"<library><event>{event}</event></library>"
    return f'<fcpxml version="1.11"><resources>{RESOURCES}{resources}</resources>{library}</fcpxml>'


@pytest.fixture
def read_event(read, tmp_path):
    def run(event, resources="", **options):
        (tmp_path / "final.fcpxml").write_text(document(event, resources))
        return read(tmp_path / "final.fcpxml", **options)

    return run


def wide(inside="", attributes=""):
    """Seconds 10 to 14 of the shoot, which are 3610 to 3614 of its own."""
    return f'<asset-clip ref="wide" start="3610s" duration="4s" {attributes}>{inside}</asset-clip>'


def head(inside="", attributes=""):
    """Seconds 14 to 17 of the shoot."""
    return f'<asset-clip ref="head" start="12s" duration="3s" {attributes}>{inside}</asset-clip>'


def over(ref, inside="", lane=1, offset=3611, length=1):
    return f'<video ref="{ref}" lane="{lane}" offset="{offset}s" start="50s" duration="{length}s">{inside}</video>'


def time_map(*points):
    return "<timeMap>" + "".join(f'<timept time="{time}s" value="{value}s"/>' for time, value in points) + "</timeMap>"


SMALL = '<adjust-transform scale="0.3 0.3"/>'
HOLED = [("wide", 10, 11), ("wide", 12, 14), ("head", 14, 17)]
STORIES = {
    "transition": (
        wide() + '<transition offset="3603s" duration="2s"/>' + head(attributes='offset="3604s"'),
        PAIR_SHOWN,
    ),
    "clip": (
        '<clip start="3610s" duration="4s"><video ref="wide" offset="3600s" start="3600s" duration="3000s">'
        '<audio ref="wide" lane="-1" offset="3600s" duration="3000s"/></video></clip>' + head(),
        PAIR_SHOWN,
    ),
    "multicam with other sound": (
        '<mc-clip ref="multi" start="110s" duration="4s"><mc-source angleID="1"/></mc-clip>'
        '<mc-clip ref="multi" start="114s" duration="3s">'
        '<mc-source angleID="1" srcEnable="audio"/><mc-source angleID="2" srcEnable="video"/></mc-clip>'
        '<mc-clip ref="multi" start="117s" duration="3s"><mc-source angleID="1" srcEnable="audio"/></mc-clip>',
        PAIR_SHOWN,
    ),
    "sync-clip": (
        wide() + '<sync-clip start="21s" duration="3s"><spine><gap start="3600s" duration="9s">'
        '<asset-clip ref="song" lane="-1" offset="3600s"/></gap>'
        '<asset-clip ref="head" offset="9s" duration="99s"/></spine></sync-clip>',
        PAIR_SHOWN,
    ),
    "trimmed compound": ('<ref-clip ref="pair" start="12s" duration="4s"/>', [("wide", 12, 14), ("head", 14, 16)]),
    "audition": (wide() + f'<audition offset="3604s">{head()}{wide()}</audition>', PAIR_SHOWN),
    "connected over the next clip": (
        wide(over("A", offset=3613, length=2)) + head(),
        [("wide", 10, 13), ("A", 50, 52), ("head", 15, 17)],
    ),
    "higher lane first": (
        wide(over("A", lane=2) + over("head", length=2)),
        [("wide", 10, 11), ("A", 50, 51), ("head", 53, 54), ("wide", 13, 14)],
    ),
    "secondary storyline": (
        wide(f'<spine lane="1" offset="3611s"><gap duration="1s"/>{head(attributes="offset=" + repr("1s"))}</spine>'),
        [("wide", 10, 12), ("head", 14, 17)],
    ),
    "lower lane under a gap": (
        f'<gap start="3610s" duration="2s">{over("A", lane=-1, length=3)}</gap>' + head(),
        [("A", 50, 51), ("head", 14, 17)],
    ),
    "disabled parent": (wide(over("A"), 'enabled="0"') + head(), [("A", 50, 51), ("head", 14, 17)]),
    "disabled cutaway": (wide(head(attributes='lane="1" offset="3610s" enabled="0"')) + head(), PAIR_SHOWN),
    "sound alone": (
        wide(head(attributes='lane="1" offset="3610s" srcEnable="audio"'))
        + head('<asset-clip ref="song" lane="1" offset="12s"/>'),
        PAIR_SHOWN,
    ),
    "titles, generators and graphics": (
        wide(over("fx") + over("logo", lane=2)) + head('<title ref="fx" lane="1" offset="12s" duration="3s"/>'),
        PAIR_SHOWN,
    ),
    "other footage": (wide(over("city")) + head(), HOLED),
    "small other footage": (wide(over("city", SMALL)) + head(), PAIR_SHOWN),
    "blended other footage": (wide(over("city", '<adjust-blend mode="10 (Screen)"/>')) + head(), PAIR_SHOWN),
    "two cameras at once": (wide(over("A", SMALL)) + head(), HOLED),
    "speeds": (
        wide() + head(time_map((0, 0), (13, 13), (14, 13), (24, 53))),
        [("wide", 10, 14), ("head", 14, 15), ("head", 15, 19)],
    ),
    "reversed": (PAIR + head(time_map((0, 3000), (3000, 0))), PAIR_SHOWN),
    "fast compound": (
        f'<ref-clip ref="pair" start="1s" duration="2s">{time_map((0, 10), (3, 16))}</ref-clip>',
        [("wide", 12, 14), ("head", 14, 16)],
    ),
}


@pytest.mark.parametrize(("spine", "shown"), STORIES.values(), ids=STORIES)
def test_a_storyline_shows(read_event, spine, shown):
    assert read_event(project(spine)) == shown


@pytest.mark.parametrize(
    ("conform", "speed"),
    [
        ('srcFrameRate="25"', 0.96),
        ('srcFrameRate="50"', 0.96),
        ('srcFrameRate="30"', 1),
        ('scaleEnabled="0" srcFrameRate="25"', 1),
    ],
)
def test_a_nearby_rate_plays_frame_for_frame(read_event, conform, speed):
    spine = wide(f"<conform-rate {conform}/>" + over("A")) + head()
    shown = [("wide", 10, 11), ("A", 50, 51), ("wide", 11 + speed, 10 + 4 * speed), ("head", 14, 17)]
    assert read_event(project(spine, rate="p24")) == [pytest.approx(row) for row in shown]


def test_files_are_found_as_a_mac_and_a_library_name_them(read_event):
    files = {"short": "/a/Caf\u00e9.mov", "long": "/b/Caf\u00e9.mov"}
    cameras = [
        {"name": name, "view": "exo", "clips": [clip(path) | {"duration_s": length}]}
        for (name, path), length in zip(files.items(), (3, 5), strict=True)
    ]
    edit = SHOOT | {"cameras": cameras, "shots": [{"camera": "short", "begin": 0, "end": 25}]}
    assets = '<asset id="x" duration="5s" src="file:///Media/Cafe%CC%81.mov"/>'
    assets += '<asset id="y" duration="3s" src="file:///Media/Cafe%CC%81%20(fcp1).mov"/>'
    event = project('<asset-clip ref="x"/><asset-clip ref="y"/>')
    assert read_event(event, assets, edit=edit) == [("long", 0, 5), ("short", 0, 3)]


def test_the_edit_is_the_one_project_of_the_shoot_or_else_the_outermost_compound(read_event):
    assert read_event(project('<asset-clip ref="city"/>', "Trailer") + project(PAIR)) == PAIR_SHOWN
    outer = f'<media id="outer"><sequence><spine>{PAIR}{wide()}</spine></sequence></media>'
    assert read_event(PAIR + '<ref-clip ref="outer"/>', outer) == [*PAIR_SHOWN, ("wide", 10, 14)]


def test_a_bundle_is_read_with_or_without_a_slash(read, tmp_path):
    bundle = tmp_path / "My Cut.fcpxmld"
    bundle.mkdir()
    assert "My Cut.fcpxmld: holds no Info.fcpxml" in read(bundle, code=2)
    (bundle / "Info.fcpxml").write_text(document(project(PAIR)))
    assert read(bundle) == read(f"{bundle}/") == PAIR_SHOWN


def compound(name, spine):
    return f'<media id="{name}"><sequence><spine>{spine}</spine></sequence></media>'


def use(name, length=1):
    return f'<ref-clip ref="{name}" duration="{length}s"/>'


BLINK = compound("n0", '<asset-clip ref="head" duration="1/1000s"/>')
EXPLOSION = BLINK + "".join(compound(f"n{i + 1}", 10 * use(f"n{i}", 10**i / 1000)) for i in range(8))
FAULTS = {
    "several projects of this shoot (One, Two)": (project(PAIR, "One") + project(PAIR, "Two"), ""),
    "no project or compound clip": (wide(), ""),
    "or in themselves": (project(use("loop")), compound("loop", 2 * use("loop"))),
    "more than 1000000 pieces": (project(use("n8")), EXPLOSION),
    'resource "gone"': (project(use("gone")), ""),
    "a <sequence> that is not in the file": (project(use("multi")), ""),
    'angle "9"': (project('<mc-clip ref="multi" duration="1s"><mc-source angleID="9"/></mc-clip>'), ""),
    'duration="1/0s"': (project('<gap duration="1/0s"/>'), ""),
    "that file lasts": (project('<asset-clip ref="wide" start="10s" duration="4s"/>'), ""),
    'city.mov" is another of the cameras': (project(wide(over("city") + over("logo", lane=2))), ""),
    'shows only the camera "wide"': (project(wide() + '<gap duration="3s"/>' + wide()), ""),
}


@pytest.mark.parametrize("words", FAULTS)
def test_fcpxml_that_cannot_be_read_is_named(read_event, words):
    message = read_event(*FAULTS[words], code=2)
    assert "final.fcpxml" in message and words in message


def real_edit(shared_data, name, files):
    """The path, each multicam clip as its video angle's name and its times in the multicam, and a shoot of `files`."""
    path = shared_data / f"formats/fcpxml/{name}.fcpxml"
    root = etree.parse(path)
    cuts = []
    for cut in root.xpath("//spine/mc-clip"):
        (angle,) = cut.xpath("mc-source[@srcEnable='all' or @srcEnable='video']/@angleID")
        (angle,) = root.xpath("//mc-angle[@angleID=$id]/@name", id=angle)
        cuts.append((angle, seconds(cut, "start"), seconds(cut, "start") + seconds(cut, "duration")))
    cameras = [{"name": name, "view": "exo", "clips": [clip(f"/cards/{file}")]} for name, file in files.items()]
    return path, cuts, SHOOT | {"cameras": cameras, "shots": [{"camera": cameras[0]["name"], "begin": 0, "end": 25}]}


def showings(cuts, file_time):
    """The cuts whose angle is in `file_time`, on their files' clocks, and joined where an angle simply plays on."""
    rows = []
    for angle, begin, end in cuts:
        if rows and rows[-1][0] == angle and rows[-1][2] == begin:
            begin = rows.pop()[1]
        rows.append((angle, begin, end))
    times = [(angle, max(file_time[angle](a), 0), file_time[angle](b)) for angle, a, b in rows if angle in file_time]
    return [pytest.approx((angle, float(begin), float(end)), abs=2e-4) for angle, begin, end in times]


def test_a_real_interview_of_compounds_in_a_multicam_in_a_compound(read, shared_data):
    files = {
        "Leo-Masked": "Opal-video-20250619114451.mov",
        "Kabir": "riverside_kabir_raw-video-cfr_empowerapps_0068.mp4",
    }
    path, cuts, edit = real_edit(shared_data, "Interview", files)
    assert len(cuts) == 67
    # Each angle begins after a gap. Leo's file is trimmed, and ends early.
    # Kabir's is conformed from 23.976 to 24, and then slowed.
    gap, trim, length = (Fraction(count, 2400) for count in (247600, 128000, 6895300))
    speed = Fraction(1001, 1000) * Fraction(4603599, 1600) / Fraction(69131725663, 24000000)
    file_time = {"Leo-Masked": lambda time: trim + min(time - gap, length), "Kabir": lambda time: (time - gap) * speed}
    # The third angle, "Both", has the two side by side, which is a choice of neither.
    assert read(path, edit) == showings(cuts, file_time)

    # If Kabir's file is no camera, it is an inset, and "Both" shows Leo.
    edit["cameras"].pop()
    cuts = [("Leo-Masked" if angle == "Both" else angle, *span) for angle, *span in cuts]
    assert read(path, edit) == showings(cuts, {"Leo-Masked": file_time["Leo-Masked"]})


TAKE = "Day2_InterviewOwners_02_"
# Each angle is a gap and then a file. Their lengths are in frames.
REAL_ANGLES = {
    "MulticamMarkers": {"B": ("Cam 2.mp4", 125, 5761), "D": ("Cam 4.mp4", 101, 5785)},
    "MulticamSampleWithCuts": {f"{TAKE}A": (f"{TAKE}A.mov", 260, 6260), f"{TAKE}B": (f"{TAKE}B.mov", 304, 6063)},
}


@pytest.mark.parametrize("name", REAL_ANGLES)
def test_a_real_multicam_project(read, shared_data, name):
    angles, frame = REAL_ANGLES[name], Fraction(1001, 24000)
    path, cuts, edit = real_edit(shared_data, name, {angle: file for angle, (file, _, _) in angles.items()})

    def file_clock(_file, gap, length):
        return lambda time: min(time - gap * frame, length * frame)

    file_time = {angle: file_clock(*facts) for angle, facts in angles.items()}
    assert read(path, edit) == showings(cuts, file_time)
