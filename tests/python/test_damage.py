"""Damaged, interlaced and oddly timecoded camera files, from the command line to the outputs."""

import xml.etree.ElementTree as ET
from fractions import Fraction
from pathlib import Path

import numpy as np
from material import ffmpeg
from safetensors.numpy import load_file
from support import Edit, blank_frame, read_frames, read_rows

KEY_FRAME_EVERY_2_S = "-g 50 -sc_threshold 0"


def test_a_camera_does_not_roll_where_it_is_damaged(sav, camera_file, tiny_starter):
    camera_file("wide.mp4", 100, 12, "-vf negate")
    blank_frame(camera_file("close.mp4", 100, 12, KEY_FRAME_EVERY_2_S), 126)
    command = ["select", "--exo", "wide.mp4", "--ego", "close.mp4", "--no-transcribe", "--force", "-o", "cut.json"]
    command += ["--model", tiny_starter]
    for outputs in (["-o", "cut.mp4", "-o", "cut.html"], []):
        result = sav(*command, "--pin", "close@0-5", "--pin", "close@8-12", *outputs)
        assert "close.mp4 has 1.00 s of damaged picture at 0:05.0" in result.stdout
        shots = Edit("cut.json").json["shots"]
        assert {shot["camera"] for shot in shots if shot["begin"] < 150 and shot["end"] > 125} == {"wide"}
    assert "analysed before" in result.stderr
    cut, wide, close = (read_frames(name, 64, 36).astype(int) for name in ("cut.mp4", "wide.mp4", "close.mp4"))
    assert len(cut) == 300
    for shown, source in ((cut[124], close[124]), (cut[137], wide[137]), (cut[299], close[-1])):
        assert np.abs(shown - source).mean() < 10


def test_a_summary_and_a_corpus_use_what_is_whole(sav, camera_file, tiny_starter):
    blank_frame(camera_file("video.mp4", 100, 12, KEY_FRAME_EVERY_2_S), 101)
    result = sav("summarize", "video.mp4", "--keep", "60%", "--no-transcribe", "-o", "short.json")
    assert "damaged picture" in result.stdout
    assert all(shot["end"] <= 100 or shot["begin"] >= 150 for shot in Edit("short.json").json["shots"])

    result = sav("pseudolabel", "--classifier", tiny_starter, "video.mp4", "-o", "corpus", "--csv", "shots.csv")
    assert "damaged picture" in result.stderr
    assert [float(row["start_s"]) for row in read_rows(Path("shots.csv"))] == [0, 4, 6]
    assert load_file(next(Path("corpus/videos").iterdir()))["shots.card"].tolist() == [0, 1, 0]


def test_drop_frame_labels_at_30_fps_are_the_same_in_both_xml_formats(sav):
    ffmpeg("-f lavfi -i testsrc2=s=64x36:r=30:d=2 -timecode 17:00:00;00 phone.mov")
    sav("select", "--exo", "phone.mov", "-o", "cut.xml", "-o", "cut.fcpxml")
    frames = 17 * 107_892
    timecode = ET.parse("cut.xml").find(".//file/timecode")
    assert [timecode.findtext(tag) for tag in ("string", "frame", "displayformat")] == [
        "17:00:00;00",
        str(frames),
        "DF",
    ]
    fcpxml = ET.parse("cut.fcpxml")
    assert Fraction(fcpxml.find(".//asset").get("start").removesuffix("s")) == Fraction(frames, 30)
    assert {clip.get("tcFormat") for clip in fcpxml.iter("asset-clip")} == {"DF"}


def test_a_real_gopro_starts_at_the_timecode_that_ffmpeg_reads(sav, shared_data, tiny_starter):
    gopro = shared_data / "cameras/gopro_karma.mp4"
    sav("select", "--ego", gopro, "--model", tiny_starter, "--no-transcribe", "-o", "cut.edl")
    assert "19:26:48:04" in Path("cut.edl").read_text()
