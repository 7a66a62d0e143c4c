"""Narration files reach an edit and a corpus at the right times. Their formats are tested in tests/narration."""

import functools
import shutil
from pathlib import Path

import pytest
from material import ffmpeg
from support import Edit


@pytest.fixture
def select(sav, tiny_starter):
    return functools.partial(sav, "select", "--model", tiny_starter, "--force", "-o", "cut.json")


def srt(minute, text="Fold it."):
    return f"1\n{minute}:01,000 --> {minute}:03,000\n{text}\n"


def first_sentence():
    sentence = Edit("cut.json").json["transcript"][0]
    return sentence["begin_s"], sentence["text"]


def test_times_count_from_the_hour_or_the_timecode_of_a_timeline(select, cameras):
    Path("resolve.srt").write_text(srt("01:00", "<b>Sauté it.</b>"), encoding="utf-16")
    select(cameras[1], "--narration", "resolve.srt")
    assert first_sentence() == (1, "Sauté it.")

    Path("premiere.txt").write_text("14:23:11:12 - 14:23:13:00\nSpeaker 1\nFold it.\n")
    assert "the footage lasts 0:08.0" in select(cameras[1], "--narration", "premiere.txt", code=2).stderr
    select(cameras[1], "--narration", "premiere.txt", "--start-timecode", "14:23:10:00")
    assert first_sentence() == (1.48, "Fold it.")
    ffmpeg("-i", cameras[1], "-c copy -timecode 14:23:09:00 stamped.mov")
    select("stamped.mov", "--narration", "premiere.txt")
    assert first_sentence() == (2.48, "Fold it.")


def test_times_count_from_sound_that_starts_before_the_picture(select, cameras):
    ffmpeg("-itsoffset 0.6 -i", cameras[1], "-i", cameras[1], "-map 0:v -map 1:a -c copy late.mp4")
    Path("talk.srt").write_text(srt("00:00"))
    select("late.mp4", "--narration", "talk.srt")
    first_frame = Edit("cut.json").json["cameras"][0]["clips"][0]["offset_s"]
    assert first_sentence()[0] - first_frame == pytest.approx(0.4, abs=0.03)


def test_a_corpus_takes_transcripts_but_not_notes_or_telemetry(sav, cameras, tiny_starter):
    Path("videos").mkdir()
    for name, camera in zip(("talk", "drone"), cameras, strict=True):
        shutil.copy(camera, f"videos/{name}.mp4")
    Path("videos/talk.txt").write_text("[01:00:01:00 - 01:00:03:00]\n Fold it.\n")
    Path("videos/drone.SRT").write_text(srt("00:00", "FrameCnt: 1, DiffTime: 33ms\n[iso: 100] [fnum: 1.7]"))
    Path("videos/drone.txt").write_text("Second battery, windy.\n")
    result = sav("pseudolabel", "--classifier", tiny_starter, "--config=tiny", "videos", "-o", "corpus")
    assert "2 videos (2 new, 1 with narration)" in result.stdout
    assert "count from 1:00:00.0" in result.stderr
    assert "warning" not in result.stderr
