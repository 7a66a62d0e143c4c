"""sav-summarize, sav-select --keep, and the page on which people mark highlights."""

import json
from pathlib import Path

import numpy as np
import opentimelineio as otio
import pytest
from material import ffmpeg
from playwright.sync_api import expect
from support import Edit, page_data, read_frames, read_rows, visible_clips

SENTENCES = [(0.5, 3.2), (3.3, 6.9), (9, 10), (12.2, 16.5), (18.4, 19.6)]


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    """20 s of a still picture and a steady tone. It goes black from 2 to 4 s, and moves from 8 to 10 and 14 to 16."""
    path = tmp_path_factory.mktemp("take") / "take.mp4"
    moving = "overlay=x='mod(t*97,100)':y=10:enable='between(t,8,9.9)+between(t,14,15.9)'"
    black = "drawbox=c=black:t=fill:enable='between(t,2,3.9)'"
    inputs = (
        "-f lavfi -i smptebars=s=160x90:r=25:d=20 -f lavfi -i testsrc2=s=60x60:r=25:d=20 -f lavfi -i sine=440.1:d=20"
    )
    ffmpeg(inputs, f"-filter_complex {moving},{black} -pix_fmt yuv420p", path)
    return path


def test_the_training_free_scorer_keeps_what_moves_and_not_what_fails(sav, take):
    run = sav("summarize", take, "--keep", "20%", "-o", "short.json", "-o", "short.mp4", "-o", "short.otio")
    assert "by activity, novelty" in run.stderr
    assert Edit("short.json").json["made_with"]["highlights"] == "training-free"
    assert [shot[1:] for shot in Edit("short.json").shots] == [(8, 10), (14, 16)]
    clips = visible_clips(otio.adapters.read_from_file("short.otio"))
    assert [clip.source_range.start_time.to_seconds() for clip in clips] == [8, 14]

    whole = read_frames(take, 160, 90, "format=gray").astype(int)
    short = read_frames(Path("short.mp4"), 160, 90, "format=gray")
    assert np.abs(short - whole[np.r_[200:250, 350:400]]).mean((1, 2, 3)).max() < 5
    sound = np.frombuffer(ffmpeg("-i short.mp4 -f f32le -"), np.float32)
    assert np.abs(sound[96_000 - 24 : 96_000 + 24]).max() < 0.25 * np.abs(sound[90_000:95_000]).max()
    assert "warning" not in sav("select", "--edit", "short.json", "-o", "short.edl").stderr


def test_a_real_head_camera_keeps_the_work_and_not_the_walk(sav, shared_data):
    sav("summarize", shared_data / "multicam/cooking/aria.mp4", "--keep", "10s", "-o", "short.json")
    shots = Edit("short.json").shots
    assert sum(end - begin for _, begin, end in shots) == 10
    assert all(end <= 13 or begin >= 24 for _, begin, end in shots)


@pytest.mark.parametrize(("keep", "seconds"), [("8 S", 8), ("0:12", 12), ("27,5%", 5.5)])
def test_a_multi_camera_edit_is_shortened_in_sync_between_sentences(sav, take, keep, seconds, tiny_starter):
    ffmpeg("-ss 1 -i", take, "-vf hflip -an late.mp4")
    Path("talk.csv").write_text("start,end,text\n" + "".join(f"{a},{b},We say this.\n" for a, b in SENTENCES))
    cameras = ["--exo", take, "--ego", "late.mp4", "--offset", "late=1", "--narration", "talk.csv"]
    sav(
        "select",
        "--model",
        tiny_starter,
        *cameras,
        "--set",
        "starter.words_weight=0",
        "--keep",
        keep,
        "-o",
        "cut.json",
        "-o",
        "cut.otio",
    )
    shots = Edit("cut.json").shots
    assert sum(end - begin for _, begin, end in shots) == pytest.approx(seconds, abs=4.3)
    for time in {shot[1] for shot in shots} ^ {shot[2] for shot in shots}:
        assert not any(begin < time < end for begin, end in SENTENCES)
    timeline = otio.adapters.read_from_file("cut.otio")
    for clip, (camera, begin, _) in zip(visible_clips(timeline), shots, strict=True):
        assert clip.source_range.start_time.to_seconds() == pytest.approx(begin - (camera == "late"))
        start = clip.range_in_parent().start_time
        sound = timeline.audio_tracks()[0].child_at_time(start)
        heard = sound.source_range.start_time + start - sound.range_in_parent().start_time
        assert heard.to_seconds() == pytest.approx(begin)


@pytest.mark.parametrize(
    ("keep", "message"),
    [("15", "write 15%, 90s"), ("0%", "above 0"), ("150%", "at most 100%"), ("s", "write 15%"), ("0s", "above 0")],
)
def test_a_bad_length_is_refused(sav, take, keep, message):
    assert message in sav("summarize", take, "--keep", keep, "-o", "short.json", code=2).stderr


def test_asking_for_more_than_there_is_keeps_all(sav, take):
    assert "all of it is kept" in sav("summarize", take, "--keep", "90s", "-o", "short.json").stderr
    assert [shot[1:] for shot in Edit("short.json").shots] == [(0, 20)]


def test_marks_made_on_the_page_become_frame_scores(sav, take, browser):
    sav("annotate", "highlights", take.parent, "-o", "pages")
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(Path("pages/page-001.html").resolve().as_uri())
    page.fill("#name", "=first")
    page.keyboard.press("Enter")
    expect(page.locator("#player")).to_have_js_property("duration", 20)
    lane = page.locator("#lane").bounding_box()

    def drag(begin, end):
        for time, action in ((begin, page.mouse.down), (end, page.mouse.up)):
            page.mouse.move(lane["x"] + lane["width"] * time / 20, lane["y"] + 25, steps=3)
            action()

    drag(8, 9)
    expect(page.locator("#share")).to_contain_text("5% marked: mark more")
    drag(8.95, 10)  # Its end.
    drag(2, 1)
    drag(1.5, 14.5)  # The whole of it.
    expect(page.locator("#share")).to_contain_text("15% marked: good")
    for key in ["ArrowRight"] * 4 + ["m", "Shift+ArrowRight", "m"]:
        page.keyboard.press(key)
    expect(page.locator("#share")).to_contain_text("35% marked: mark less")
    for key in ("Delete", "Control+z", "Control+z"):
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("#share")).to_contain_text("15% marked")
    page.keyboard.press("Space")
    expect(page.locator("#clock")).not_to_contain_text("0:00.0 /")
    assert page.evaluate("document.getElementById('player').webkitAudioDecodedByteCount") == 0
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as("returned/first.json")
    assert errors == []
    votes = json.loads(Path("returned/first.json").read_text())
    np.testing.assert_allclose(votes["answers"][0], [[8, 10], [14, 15]], atol=0.03)
    assert votes["plan"] == page_data(Path("pages/page-001.html"))["plan"]

    exact = {"first": ("=first", [[8, 10], [14, 15]]), "second": ("second", [[9, 11]]), "old": ("Second", [[0, 5]])}
    for file, (name, ranges) in exact.items():
        sheet = votes | {"name": name, "answers": [ranges], "saved_ms": 0 if file == "old" else 1}
        Path(f"returned/{file}.json").write_text(json.dumps(sheet))
    assert "--min-votes" in sav("annotate", "merge", "pages", "returned", "-o", "out/marks.csv", code=2).stderr
    merged = sav("annotate", "merge", "pages", "returned", "--min-votes", "2", "-o", "out/marks.csv")
    assert "pairwise F 0.400" in merged.stdout
    rows = [row for row in read_rows(Path("out/marks.csv")) if row["highlight"] == "1"]
    found = [(float(row["start_s"]), float(row["score"]), row["marked_by"]) for row in rows]
    assert found == [(8, 0.5, "'=first"), (9, 1, "'=first|second"), (10, 0.5, "second"), (14, 0.5, "'=first")]
    assert "pairwise F 0.400" in sav("eval", "--highlights", "out/marks.csv").stdout

    Path("returned/old.json").write_text(json.dumps(votes | {"answers": [[[5, 2]]]}))
    assert "old.json" in sav("annotate", "merge", "pages", "returned", "-o", "again.csv", code=2).stderr
