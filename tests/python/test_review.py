"""The review page, opened from a file in headless Chromium."""

import json
import random
import re
import shutil
from fractions import Fraction

import numpy as np
import opentimelineio as otio
import pytest
from material import ffmpeg
from playwright.sync_api import expect
from studio import (
    BEEP_S,
    CAMERAS,
    FILES,
    HOSTILE,
    JUMPING_SHOTS,
    RATE,
    SHOTS,
    Studio,
    cuts,
    frames_in,
)
from support import page_data, read_frames
from timecode import Timecode

# 30, 22, 40, 1 and 20 frames long.
TIMED_SHOTS = [
    {"camera": "wide", "begin": 0, "end": 30},
    {"camera": "head", "begin": 30, "end": 121, "speed": 4},
    {"camera": "wide", "begin": 121, "end": 165, "speed": 1.1},
    {"camera": "head", "begin": 165, "end": 260, "speed": 100},
    {"camera": "phone", "begin": 260, "end": 270, "speed": 0.5},
]


@pytest.fixture(scope="module")
def studio(bin_dir, tmp_path_factory):
    studio = Studio(tmp_path_factory.mktemp("Café #1 100%"), bin_dir / "sav-select")
    studio.export(studio.edit(), "review.html", "original.json")
    studio.export(studio.edit(JUMPING_SHOTS), "jumping.html", "jumping.json")
    studio.export(studio.edit(TIMED_SHOTS), "timed.html")
    return studio


@pytest.fixture(scope="module")
def exported(studio):
    """For each camera, what the MP4 export shows at each frame of the shoot's clock in which it rolls."""
    angles = page_data(studio.folder / "review.html")["angles"]
    shots = [{"camera": name, **span} for name, angle in zip(CAMERAS, angles, strict=True) for span in angle["spans"]]
    studio.export(studio.edit(shots), "all.mp4")
    shown = iter(frames_in(studio.folder / "all.mp4"))
    frames = {name: {} for name in CAMERAS}
    for name, begin, end in cuts(shots):
        frames[name] |= {frame: next(shown) for frame in range(begin, end)}
    return frames


def test_proxies_hold_the_frames_that_the_exports_use(studio, exported):
    for name, angle in zip(CAMERAS, page_data(studio.folder / "review.html")["angles"], strict=True):
        assert frames_in(studio.folder / angle["url"]) == list(exported[name].values())

    # Those are the frames that the files' places imply, and all of their footage is there.
    for name, files in CAMERAS.items():
        for file, rate, count, offset, clock_rate in files:
            shown = {frame: number for frame, (source, number) in exported[name].items() if source == file}
            assert len(shown) == pytest.approx(count / rate * clock_rate * RATE, abs=1.5)
            for frame, number in shown.items():
                late_s = (frame / RATE - offset) / clock_rate - number / rate
                assert -0.51 / RATE - 0.001 <= late_s <= 0.51 / RATE + 1 / rate


def test_proxies_on_the_cards_are_copied_and_stay_in_step(bin_dir, visit, exported, tmp_path):
    """The phone's are turned sideways, so they are encoded again."""
    carded = Studio(tmp_path, bin_dir / "sav-select")
    for name, *_ in FILES:
        ffmpeg(
            "-noautorotate -i",
            tmp_path / name,
            "-vf scale=iw/2:ih/2 -g 30 -f mp4",
            (tmp_path / name).with_suffix(".LRV"),
        )
    carded.export(carded.edit(), "review.html")
    review = visit(str(tmp_path / "review.html"))
    assert review.page.eval_on_selector_all("video", "(all) => all.map((v) => v.videoWidth)") == [64, 64, 128]
    for frame in (0, 60, 75, 150, 151, 152, 153, 255, 329, 100):
        review.go_to(frame)
        for name, shown in review.pictures()[0].items():
            file, number = exported[name].get(frame, (None, 0))
            # The head camera has two frames for each of the edit's, and its clock is 1% off.
            assert shown == (file and (file, pytest.approx(number, abs=2 if name == "head" else 0)))


def test_the_sound_and_its_waveform_hold_the_chosen_channel_on_the_shoots_clock(studio):
    studio.export(studio.edit(sound_channel=2), "channel.html")
    data = page_data(studio.folder / "channel.html")
    (span,) = data["sound"]["spans"]
    samples = np.frombuffer(ffmpeg("-i", studio.folder / data["sound"]["url"], "-f f32le -"), np.float32)
    loud = np.flatnonzero(abs(samples) > 0.2)[[0, -1]] / 48000 + float(span["begin"] / RATE)
    assert loud == pytest.approx([BEEP_S, BEEP_S + 0.2], abs=0.5 / float(RATE))
    beep = re.fullmatch("a+([b-z]+)a+", data["waveform"])
    assert span["begin"] + beep.start(1) == pytest.approx(BEEP_S * float(RATE), abs=1)
    assert len(data["waveform"]) == span["end"] - span["begin"]


def test_another_edit_of_the_shoot_reuses_the_proxies_and_a_moved_camera_does_not(studio, tmp_path):
    def export(edit):
        studio.export(edit, tmp_path / "review.html")
        return {(file.name, file.stat().st_ino, file.stat().st_mtime_ns) for file in tmp_path.glob("sav-proxies/*")}

    first = export(studio.edit())
    waveform = page_data(tmp_path / "review.html")["waveform"]
    assert len(first) == 5
    assert export(studio.edit(JUMPING_SHOTS)) == first
    assert page_data(tmp_path / "review.html")["waveform"] == waveform

    next(tmp_path.glob("sav-proxies/*.peaks")).unlink()
    moved = studio.edit()
    moved["cameras"][1]["clips"][1]["clock_rate"] = 1.02
    assert sorted(name.split(".")[1] for name, _, _ in export(moved) - first) == ["mp4", "peaks"]
    assert page_data(tmp_path / "review.html")["waveform"] == waveform


@pytest.mark.parametrize("content", [None, b"no video"])
def test_a_failure_leaves_neither_page_nor_folder(studio, tmp_path, content):
    edit = studio.edit()
    edit["cameras"][2]["clips"][1]["path"] = str(tmp_path / "broken.mp4")
    if content:
        (tmp_path / "broken.mp4").write_bytes(content)
    (tmp_path / "out").mkdir()
    assert "broken.mp4" in studio.export(edit, tmp_path / "out/review.html", code=2).stderr
    assert list((tmp_path / "out").iterdir()) == []


def test_paused_angles_show_the_exported_frames(visit, exported):
    review = visit()
    # Around the start of the phone, a cut, a chapter's end, the phone's stop and its restart; then backwards.
    for frame in (59, 60, 75, 151, 152, 180, 255, 329, 100):
        review.go_to(frame)
        angles, programme = review.pictures()
        assert angles == {name: exported[name].get(frame) for name in CAMERAS}
        assert programme == next(angles[name] for name, begin, end in cuts(SHOTS) if begin <= frame < end)
    assert 59 not in exported["phone"] and 180 not in exported["phone"]


def test_playing_crosses_a_jump_in_time_and_stops_on_the_exported_frames(visit, exported):
    review = visit("jumping.html")
    shoot = [(name, frame) for name, begin, end in cuts(JUMPING_SHOTS) for frame in range(begin, end)]
    review.press("Space")
    expect(review.page.locator("#shot-number")).to_have_text(re.compile("Shot [34] of 4", re.IGNORECASE))
    review.press("Space")
    camera, frame = shoot[review.frame()]
    angles, programme = review.pictures()
    assert angles == {name: exported[name].get(frame) for name in CAMERAS}
    assert programme == angles[camera]
    # The elements really played, and none of them in the time that the edit leaves out.
    played = "(e) => Array.from({length: e.played.length}, (_, i) => [e.played.start(i), e.played.end(i)])"
    ranges = review.page.evaluate(f"[editor.player.angles[0].element, editor.player.sound.element].map({played})")
    for element in ranges:
        assert sum(end - begin for begin, end in element) > 1
        assert not any(begin < 3.5 < end for begin, end in element)


def test_changes_reach_the_export(visit, studio, exported):
    review = visit()
    page = review.page
    assert review.save() == (studio.folder / "original.json").read_text()

    review.press("d")
    assert review.frame() == 75
    expect(page.locator("#shot")).to_contain_text(re.compile("head.*52%.*close-up view preferred", re.DOTALL))
    review.press("3")
    review.go_to(30)
    review.press("c", "2", ".", ".", ">", ",")
    page.mouse.move(*review.point(165, "#programme-head"))
    page.mouse.down()
    page.mouse.move(*review.point(150, "#programme-head"), steps=3)
    page.mouse.up()
    review.go_to(300)
    review.press("1", "Control+z", "Control+z", "Control+Shift+z")
    assert review.frame() == 150
    expect(page.locator("#lane-heads .share")).to_have_text(["49%", "10%", "41%"])
    expect(page.locator("#doubts")).to_have_text("1")

    saved = review.save()
    wanted = [("wide", 0, 41), ("head", 41, 75), ("phone", 75, 150), ("wide", 150, 270), ("phone", 270, 330)]
    shots = json.loads(saved)["shots"]
    assert cuts(shots) == wanted
    assert [shot["reason"].endswith("set in review") for shot in shots] == [True, True, True, True, False]
    assert shots[-1] == SHOTS[-1]

    studio.export(json.loads(saved), "final.mp4", "final.json", "final.otio")
    assert (studio.folder / "final.json").read_text() == saved
    assert json.loads(saved) | {"shots": SHOTS} == json.loads((studio.folder / "original.json").read_text())
    frames = [exported[name][frame] for name, begin, end in wanted for frame in range(begin, end)]
    assert frames_in(studio.folder / "final.mp4") == frames
    assert otio.adapters.read_from_file(str(studio.folder / "final.otio")).duration().value == 330


def test_a_number_while_playing_cuts_at_the_playhead(visit):
    review = visit()
    review.go_to(170)
    # Pressed within the page, so that a slow machine cannot play on into the next shot.
    review.page.evaluate("""() => {
        for (const [key, code] of [[" ", "Space"], ["2", "Digit2"], [" ", "Space"]]) {
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key, code, bubbles: true}));
        }
    }""")
    assert cuts(review.shots())[2:4] == [("wide", 165, 170), ("head", 170, 270)]


def test_a_camera_is_never_shown_where_it_does_not_roll(visit, exported):
    review = visit()
    review.go_to(200)
    review.press("3")
    expect(review.page.locator("#notice")).to_have_text("phone is not rolling here")
    assert review.shots() == SHOTS

    restart = min(frame for frame in exported["phone"] if frame > 200)
    review.go_to(265)
    review.page.locator(".angle").nth(2).click()
    review.press("ArrowUp", "<")
    expect(review.page.locator("#notice")).to_contain_text("can go no further")
    review.press("ArrowDown", "Delete")
    assert cuts(review.shots())[2:] == [("wide", 165, restart), ("phone", restart, 330)]


def test_any_keys_give_a_valid_edit_and_undo_gives_back_the_first(visit, studio):
    review = visit("jumping.html")
    moves = ["Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft", "ArrowDown", "ArrowUp", "ArrowRight", "Home"]
    changes = [*"123123cc,.<>", "Delete", "Enter", "Control+z", "Control+y"]
    review.press(*random.Random(1).choices(2 * moves + changes, k=300))
    edit = json.loads(review.save())
    assert len(edit["shots"]) > len(JUMPING_SHOTS)
    assert sum(end - begin for _, begin, end in cuts(edit["shots"])) == 300
    studio.export(edit, "random.json")
    while review.page.locator("[data-command=undo]").is_enabled():
        review.press(*["Control+z"] * 20)
        review.settle()
    assert review.save() == (studio.folder / "jumping.json").read_text()


def test_unsaved_work_survives_a_reload_and_a_close(visit):
    review = visit()
    review.press("2")
    review.page.reload()
    expect(review.page.locator("#shot-camera")).to_have_text("head")
    review.press("d", "Enter")
    review.page.close()

    assert visit("jumping.html").page.inner_text("#save-state") == ""
    review = visit()
    expect(review.page.locator("#save-state")).to_have_text("Unsaved changes")
    kept = SHOTS[1] | {"confidence": 1, "reason": "close-up view preferred; kept in review"}
    assert review.shots()[:2] == [SHOTS[0] | {"camera": "head", "confidence": 1, "reason": "set in review"}, kept]
    expect(review.page.locator("#save-state")).to_have_text("Saved")
    review.press("Control+z")
    assert review.shots() == SHOTS


def test_the_transcript_follows_the_playhead_and_moves_it(visit):
    review = visit("jumping.html")
    expect(review.page.locator(".line.left-out")).to_contain_text("Take the dough.")
    review.word("Fold").click()
    assert review.frame() == 30 + 210 - 200
    expect(review.page.locator(".line.current")).to_contain_text("Fold it over.")
    review.press("End")
    review.word("Fold").click()
    assert review.frame() == 150 + 210 - 100
    review.go_to(18, length=300)
    expect(review.page.locator(".line.current")).to_contain_text("Hello.")


def test_speeds_give_the_frames_of_the_export(visit, studio):
    studio.export(studio.edit(TIMED_SHOTS), "timed.mp4")
    rendered = frames_in(studio.folder / "timed.mp4")
    review = visit("timed.html")
    expect(review.page.locator("#duration")).to_have_text("00:00:03;23")
    expect(review.page.locator("#lane-heads .share")).to_have_text(["62%", "20%", "18%"])
    for frame in (31, 62, 91, 92, 112):
        review.go_to(frame, length=len(rendered))
        assert review.pictures()[1] == rendered[frame]
    review.go_to(35, length=len(rendered))
    expect(review.page.locator("#shot-length")).to_have_text("0.73 s")
    expect(review.page.locator("#shot-speed")).to_have_value("4×")
    assert review.page.evaluate("editor.player.sound.element.volume") == pytest.approx(10 ** (-15 / 20))
    review.press("Space")
    expect(review.page.locator("#shot-camera")).to_have_text("phone")


def test_a_speed_outlasts_changes_to_its_shot(visit, studio):
    review = visit("timed.html")
    review.press("ArrowDown", "Delete")
    expect(review.page.locator("#notice")).to_contain_text("The speed changes at this cut")
    review.press("1", "ArrowRight", "c", ".", "End", "ArrowUp", "<")
    edit = json.loads(review.save())
    assert [(shot["camera"], shot["begin"], shot.get("speed")) for shot in edit["shots"]] == [
        *[("wide", 0, None), ("wide", 30, 4), ("wide", 38, 4), ("wide", 121, 1.1)],
        *[("head", 165, 100), ("phone", 255, 0.5)],
    ]
    studio.export(edit, "retimed.json")


def test_a_vertical_edit_shows_the_crops_of_the_export_and_hands_none_on(visit, studio):
    crop = {"x": 0.05, "y": 0.25, "width": 0.4, "height": 0.5}
    shots = [
        {"camera": "wide", "begin": 75, "end": 85, "crop": crop},
        {"camera": "head", "begin": 85, "end": 95, "crop": crop | {"width": 0.9}, "speed": 2},
        {"camera": "phone", "begin": 95, "end": 105},
    ]
    edit = studio.edit(shots, width=72, height=128, held=[{"begin": 75, "end": 80}])
    edit["chapters"] = [{"begin": 75, "title": "Dough"}]
    edit["cameras"][1]["rotation"] = 90
    studio.export(edit, "vertical.html", "vertical.json", "vertical.mp4")
    urls = [[a["url"] for a in page_data(studio.folder / name)["angles"]] for name in ("review.html", "vertical.html")]
    assert [old == new for old, new in zip(*urls, strict=True)] == [True, False, True]

    rendered = read_frames(studio.folder / "vertical.mp4", 72, 128)[..., 1]
    review = visit("vertical.html")
    assert review.save() == (studio.folder / "vertical.json").read_text()
    review.page.reload()  # The notice of the saved file would cover the picture.
    for frame in (15, 10, 0):
        review.go_to(frame, length=len(rendered))
        shown = np.asarray(review.programme().resize((72, 128)), float)
        assert rendered[frame].std() > 50 and abs(shown - rendered[frame]).mean() < 12
    expect(review.page.locator("#shot-crop")).to_have_text("16% × 50%")

    # Only the head camera has the frame's shape.
    review.press("2", "ArrowDown", "1")
    saved = review.save()
    whole = {"x": 0, "y": 0, "width": 1, "height": 1}
    assert [shot.get("crop") for shot in json.loads(saved)["shots"]] == [None, whole, None]
    studio.export(json.loads(saved), "reframed.json")
    assert (studio.folder / "reframed.json").read_text() == saved


def test_the_transcript_tells_what_is_left_out_and_what_is_doubted(visit, studio):
    times = [[0, 0.4], [0.5, 0.9], [1.1, 1.4], [1.6, 1.9]]
    edit = studio.edit(
        [{"camera": "wide", "begin": begin, "end": end} for begin, end in ((0, 30), (45, 90), (240, 300))],
        transcript=[
            {"begin_s": 0, "end_s": 1.9, "text": "Fold it, um, over.", "word_times": times},
            {"begin_s": 3.2, "end_s": 4, "text": "<b>Sorry</b>, again."},
            {"begin_s": 8.2, "end_s": 9, "text": "Is that right?"},
        ],
        removed=[
            {"begin": 30, "end": 45, "reason": "filler"},
            {"begin": 90, "end": 150, "reason": HOSTILE[0]},
            {"begin": 150, "end": 240, "reason": "pause"},
        ],
        doubts=[{"begin": 240, "end": 280, "reason": "may be an outtake"}],
    )
    studio.export(edit, "tight.html", "tight.json")
    review = visit("tight.html")
    page = review.page
    assert review.texts(".line del") == ["um,", "<b>Sorry</b>, again.", "(3.0 s)"]
    assert page.locator(".line mark").all_text_contents() == ["Is that right?"]
    assert page.locator(".line .tag").all_text_contents() == ["filler", HOSTILE[0], "pause", "may be an outtake"]
    review.word("Is").click()
    assert review.frame() == 75 + 246 - 240
    assert review.save() == (studio.folder / "tight.json").read_text()


def test_timecodes_agree_with_an_independent_library(visit):
    page = visit().page
    frames = [0, 1799, 1800, 3596, 3600, 17981, 17982, 35964, *random.Random(2).sample(range(2_000_000), 200)]
    for rate, drop in [("24000/1001", False), ("25", False), ("30000/1001", False), (RATE, True), (2 * RATE, True)]:
        labels = page.evaluate(
            "([fps, drop, frames]) => frames.map((frame) => new Timecode(fps, drop, 7).format(frame - 7))",
            [float(Fraction(rate)), drop, frames],
        )
        assert labels == [str(Timecode(str(rate), frames=f + 1, force_non_drop_frame=not drop)) for f in frames]


def test_markup_in_names_reasons_and_narration_stays_text(visit, studio):
    edit = studio.hostile_edit()
    names = [camera["name"] for camera in edit["cameras"]]
    studio.export(edit, "<b> & 'co'.html", "hostile.json")

    review = visit("<b> & 'co'.html")
    page = review.page
    assert page.text_content("#title") == edit["title"]
    assert page.locator(".angle .name").all_text_contents() == names
    assert page.locator("#lane-heads .name").all_text_contents() == names
    assert review.texts(".line p") == [" ".join(text.split()) for text in HOSTILE]
    page.get_by_role("tab", name="Shots").click()
    review.settle()
    assert page.locator(".shot .reason").all_text_contents() == HOSTILE
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert review.save() == (studio.folder / "hostile.json").read_text()


def test_the_policy_forbids_loading_anything_but_media(visit):
    review = visit()
    assert review.page.evaluate("fetch('data:,text').then(() => 'fetched', () => 'refused')") == "refused"
    review.settle()
    assert any("Content Security Policy" in error for error in review.errors)
    review.errors.clear()


def test_a_page_without_its_proxies_says_so_and_still_edits(visit, studio):
    (studio.folder / "moved").mkdir()
    shutil.copy(studio.folder / "review.html", studio.folder / "moved")
    review = visit("moved/review.html")
    expect(review.page.locator("#notice")).to_contain_text("Cannot play sav-proxies/")
    review.press("2")
    assert review.shots()[0]["camera"] == "head"
    review.errors[:] = [error for error in review.errors if "ERR_FILE_NOT_FOUND" not in error]
