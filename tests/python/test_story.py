"""Leaving time out, changing an edit file, and what a finished video needs: captions, chapters and loudness."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from material import ffmpeg
from story_study import BAD, Study, kept_spans
from support import Edit, read_frames


@pytest.fixture
def select(sav, cameras, tiny_starter):
    """Edits the two cameras of eight seconds, or the edit file that is named, into out.json."""

    def run(*options, code=0):
        footage = [] if "--edit" in options else ["--ego", cameras[0], "--exo", cameras[1], "--no-transcribe"]
        result = sav("select", *footage, "--model", tiny_starter, *options, "-o", "out.json", "--force", code=code)
        return result.stderr if code else Edit("out.json", result.stdout)

    return run


def save(edit, name="in.json", **changes):
    Path(name).write_text(json.dumps(edit.json | changes))
    return name


def shots(*rows):
    return [{"camera": camera, "begin": begin, "end": end} for camera, begin, end in rows]


def test_ranges_are_left_out_with_their_reasons_unless_held(select):
    edit = select("--from=1", "--to=0:07", "--drop=2–6", "--hold=3-4", "--pin=close@5-5.6")
    assert kept_spans(edit.json) == [(1, 2), (3, 4), (5, 5.6), (6, 7)]
    assert [r["reason"] for r in edit.json["removed"]] == ["trimmed", "dropped", "dropped", "dropped", "trimmed"]
    assert kept_spans(select("--keep=25%", "--pin=wide@6-8").json) == [(6, 8)]
    assert kept_spans(select("--pin=wide", "--to=4").json) == [(0, 4)]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--from=9", "holds no frame of footage"),
        ("--drop=0-", "nothing of the shoot is left"),
        ("--hold=20-30", "--hold 0:20.0-0:30.0 holds no frame"),
        ("--fast-forward=1", "use 1.5 to 100"),
        ("--size=1081x1920", "use even numbers"),
        ("--rotate=wide=45", "no quarter turn"),
        ("--loudness=14", "use -50 to -5"),
    ],
)
def test_a_senseless_option_is_refused(select, option, message):
    assert message in select(option, code=2)


def test_an_edit_file_keeps_what_its_owner_decided(select):
    own = shots(("wide", 150, 200), ("close", 0, 13), ("wide", 13, 20), ("close", 20, 100))
    own[3] |= {"crop": {"x": 0, "y": 0, "width": 0.5, "height": 0.5}}
    save(select(), shots=own)
    rest = [("wide", 6, 8), ("close", 0, 0.52), ("wide", 0.52, 0.8), ("close", 0.8, 2)]
    assert select("--edit", "in.json", "--drop=2-3").shots == [*rest, ("close", 3, 4)]
    pinned = select("--edit", "in.json", "--pin=wide@2-3")
    assert pinned.shots == [*rest, ("wide", 2, 3), ("close", 3, 4)]
    assert [shot.get("crop") for shot in pinned.json["shots"][3:]] == [own[3]["crop"], None, own[3]["crop"]]


def test_a_pin_on_an_edit_file_leaves_no_flash_and_is_remembered(select):
    save(select(), shots=shots(("wide", 0, 49), ("close", 49, 200)))
    pinned = select("--edit", "in.json", "--pin=wide@2-4")
    assert pinned.shots == [("wide", 0, 4), ("close", 4, 8)]
    assert kept_spans(select("--edit", save(pinned), "--keep=2s").json) == [(2, 4)]


def test_a_ban_lasts_until_a_shot_or_a_pin_overrules_it(select):
    banned = select("--ban=close@-6")
    closer, doubtful = ["--close-up-bias=10", "--min-shot=1"], {"camera": "wide", "end": 200, "confidence": 0.5}
    save(banned, shots=[doubtful | {"begin": 0}])
    assert select("--edit", "in.json", *closer).shots == [("wide", 0, 6), ("close", 6, 8)]
    assert select("--edit", "in.json", "--pin=close@2-4").shots == [("wide", 0, 2), ("close", 2, 4), ("wide", 4, 8)]
    save(banned, shots=[*shots(("close", 0, 50)), doubtful | {"begin": 50}])
    assert select("--edit", "in.json", *closer).shots == [("close", 0, 2), ("wide", 2, 6), ("close", 6, 8)]


def test_an_edit_is_changed_with_its_own_model(sav, select):
    save(select(), settings={"model": "taught"})
    message = sav("select", "--edit", "in.json", "--max-shot=3", "-o", "new.json", code=2).stderr
    assert "taught" in message and "name it with --model" in message
    sav("select", "--edit", "in.json", "--drop=1-2", "-o", "new.json")
    assert Edit("new.json").json["settings"] == {"model": str(Path("taught").resolve())}


def test_a_removal_is_restored_and_then_stays(select):
    save(select("--pin=wide", "--drop=2-5"))
    restored = select("--edit", "in.json", "--hold=2-5")
    assert kept_spans(restored.json) == [(0, 8)]
    assert restored.seconds("wide", 0, 2) + restored.seconds("wide", 5, 8) == 5
    assert "removed" not in restored.json
    assert kept_spans(select("--edit", save(restored), "--keep=3s").json) == [(2, 5)]


def test_silent_work_plays_fast_and_quiet_at_its_own_pitch(select):
    edit = select("--pin=wide", "--fast-forward=4", "--hold=0-2", "-o", "fast.mp4", "--loudness=off")
    assert [(shot["begin"], shot.get("speed", 1)) for shot in edit.json["shots"]] == [(0, 1), (50, 4)]
    fast, source = read_frames("fast.mp4", 160, 90), read_frames(edit.clips()["wide.mp4"]["path"], 160, 90)
    assert len(fast) == 50 + 37
    for frame in (10, 50, 51, 86):
        errors = np.abs(source.astype(int) - fast[frame]).mean((1, 2, 3))
        assert errors.argmin() == (frame if frame < 50 else 50 + 4 * (frame - 50))
    sound = np.frombuffer(ffmpeg("-i fast.mp4 -ac 1 -ar 8000 -f f32le -"), np.float32)
    normal, quick = sound[4000:12000], sound[18000:26000]
    assert 20 * np.log10(quick.std() / normal.std()) == pytest.approx(-15, abs=1)
    assert np.abs(np.fft.rfft(quick)).argmax() == pytest.approx(440, abs=3)


@pytest.mark.parametrize("speed", [0.5, 20, 32, 100])
def test_sound_is_as_long_as_the_picture_at_any_speed(select, speed):
    select(
        "--edit", save(select(), shots=[{"camera": "wide", "begin": 0, "end": 200, "speed": speed}]), "-o", "cut.mp4"
    )
    samples = len(ffmpeg("-i cut.mp4 -ac 1 -ar 8000 -f u8 -"))
    assert samples / 8000 == pytest.approx(int(200 / speed) / 25, abs=0.03)


def test_another_shape_is_filled_and_a_camera_is_turned(select):
    edit = select("--pin=wide", "--size=90x160", "--rotate=wide", "-o", "tall.mp4")
    crop = edit.json["shots"][0]["crop"]
    part = f"hflip,vflip,crop=iw*{crop['width']}:ih:iw*{crop['x']}:0"
    shown = read_frames("tall.mp4", 90, 160)[0].astype(int)
    errors = [
        np.abs(shown - read_frames(edit.clips()["wide.mp4"]["path"], 90, 160, filters)[0]).mean()
        for filters in (part, part.removeprefix("hflip,vflip,"), "hflip,vflip")
    ]
    # A crop is rounded to even pixels, each of which is enlarged here.
    assert errors[0] < min(errors[1:]) / 3


def test_a_quarter_turn_turns_the_frame_unless_its_size_was_chosen(select):
    def size(edit):
        return edit.json["width"], edit.json["height"]

    save(select())
    assert (
        size(select("--rotate=wide=90")) == size(turned := select("--edit", "in.json", "--rotate=wide=90")) == (90, 160)
    )
    assert size(select("--edit", save(turned), "--rotate=wide=0")) == (160, 90)
    assert size(select("--edit", save(select("--size=80x100")), "--rotate=wide=90")) == (80, 100)


def test_a_fisheye_loses_its_border_and_a_dark_room_does_not(sav, tiny_starter):
    for name, is_seen in (("fisheye", "lt(hypot(X-80,Y-45),75)"), ("room", "lt(abs(X-80),50)")):
        ffmpeg(f"-f lavfi -i color=s=160x90:d=2 -vf geq=lum='16+150*{is_seen}':cb=128:cr=128", f"{name}.mp4")
        sav("select", "--ego", f"{name}.mp4", "--model", tiny_starter, "--size=160x90", "-o", f"{name}.json")
        sav("select", "--edit", f"{name}.json", "-o", f"{name}_cut.mp4")
    assert read_frames("fisheye_cut.mp4", 160, 90).min() > 100
    assert "crop" not in Edit("room.json").json["shots"][0]


def test_punch_ins_hide_the_jumps_of_one_camera_within_its_resolution(sav, cameras, tiny_starter):
    options = ["--ego", cameras[0], "--model", tiny_starter, "--punch-in", "--drop=3-4", "--no-transcribe"]
    sav("select", *options, "-o", "cut.json")
    assert sorted(shot.get("crop", {"width": 1})["width"] for shot in Edit("cut.json").json["shots"]) == [0.75, 1]
    assert "too few pixels" in sav("select", *options, "--size=320x180", "-o", "large.json").stderr
    assert all("crop" not in shot for shot in Edit("large.json").json["shots"])


def test_the_bias_gives_one_camera_more_or_fewer_punch_ins(sav, cameras, tiny_starter):
    def punched_in(bias):
        options = ["--ego", cameras[0], "--model", tiny_starter, "--punch-in", "--no-transcribe", "--force"]
        sav("select", *options, f"--close-up-bias={bias}", "-o", "cut.json")
        return sum(shot["end"] - shot["begin"] for shot in Edit("cut.json").json["shots"] if "crop" in shot)

    assert punched_in(-3) < punched_in(5)


def line(begin, text):
    """A word each half second."""
    times = [[begin + i / 2, begin + i / 2 + 0.4] for i in range(len(text.split()))]
    return {"begin_s": begin, "end_s": times[-1][1], "text": text, "word_times": times}


def cues_of(path):
    """As ffmpeg reads them."""
    text = ffmpeg("-i", path, "-f srt -").decode().replace("\r", "").replace("\u2060", "")
    found = re.findall(r"00:00:(\d\d),(\d+) --> 00:00:(\d\d),(\d+)\n(.*?)\n\n", text, re.DOTALL)
    return [(float(f"{a}.{b}"), float(f"{c}.{d}"), words) for a, b, c, d, words in found]


def test_captions_follow_their_words_through_removals_and_speed(select):
    long = "Afterwards, thoroughly whisk everything together, including the remaining ingredients."
    transcript = [line(0.2, "Take um <b>one</b>"), line(3.2, long)]
    own = shots(("wide", 0, 16), ("wide", 30, 40), ("wide", 40, 80), ("close", 80, 200))
    own[2]["speed"] = 4
    select("--edit", save(select(), shots=own, transcript=transcript), "-o", "cut.srt", "-o", "cut.vtt")
    assert cues_of("cut.srt") == cues_of("cut.vtt")
    first, *rest = cues_of("cut.srt")
    assert first == (0.2, 1.04, "Take <b>one</b>")
    assert "<b>" not in Path("cut.srt").read_text() + Path("cut.vtt").read_text()
    assert (rest[0][0], rest[-1][1]) == (1.44, 5.84)
    assert " ".join(words for _, _, words in rest).split() == long.split()
    assert all(len(row) <= 42 and words.count("\n") < 2 for _, _, words in rest for row in words.split("\n"))


def test_chapters_are_on_the_finished_clock(select):
    titles = ["Hello", "Gone", "Mix; then = #rest", "Bake"]
    chapters = [{"begin": begin, "title": title} for begin, title in zip((0, 55, 70, 175), titles, strict=True)]
    select("--edit", save(select(), chapters=chapters), "--drop=2-4", "-o", "cut.chapters.txt", "-o", "cut.mp4")
    assert Path("cut.chapters.txt").read_text() == "0:00 Hello\n0:02 Mix; then = #rest\n0:05 Bake\n"
    probe = subprocess.check_output(["ffprobe", "-v", "error", "-show_chapters", "-of", "json", "cut.mp4"])
    found = [(float(chapter["start_time"]), chapter["tags"]["title"]) for chapter in json.loads(probe)["chapters"]]
    assert found == [(0, "Hello"), (2, titles[2]), (5, "Bake")]


def test_captions_without_words_are_refused(select):
    assert "no words to caption" in select("-o", "cut.srt", code=2)
    assert not Path("out.json").exists()


def loudness_of(path):
    """LUFS and the true peak."""
    command = ["ffmpeg", "-i", path, "-af", "loudnorm=print_format=json", "-f", "null", "-"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return tuple(float(re.search(rf'"input_{name}" : "(.*)"', log)[1]) for name in ("i", "tp"))


@pytest.mark.parametrize(("gain", "options", "wanted"), [(-30, [], -14), (6, [], -14), (-10, ["--loudness=-23"], -23)])
def test_real_speech_is_rendered_at_the_loudness_asked_for(sav, place, shared_data, gain, options, wanted):
    ffmpeg("-i", shared_data / "vlogs/s001_1.mp4", f"-t 8 -c:v copy -af volume={gain}dB -c:a pcm_f32le take.mov")
    place("take.mov")
    sav("select", "--edit", "placed.json", *options, "-o", "cut.mp4")
    lufs, peak = loudness_of("cut.mp4")
    assert lufs == pytest.approx(wanted, abs=0.5)
    assert peak < -1


def test_bare_room_noise_is_not_made_loud(sav, place):
    ffmpeg("-f lavfi -i color=s=64x36:d=5 -f lavfi -i anoisesrc=a=0.002:d=5:seed=1 room.mp4")
    place("room.mp4")
    sav("select", "--edit", "placed.json", "-o", "cut.mp4")
    assert loudness_of("cut.mp4")[0] < -50


def test_real_work_stays_though_it_is_seen_from_behind(sav, shared_data):
    sav("select", shared_data / "multicam/cooking/cam01.mp4", "--tighten", "-o", "cut.json")
    assert kept_spans(Edit("cut.json").json) == [(0, 30)]


@pytest.fixture
def study(bin_dir, shared_data, tmp_path):
    return Study(bin_dir, shared_data, tmp_path)


@pytest.mark.slow
def test_raw_takes_lose_their_outtakes_and_keep_their_steps(study):
    results = study.takes("unseen", every=7).values()

    def share(kinds):
        right, count = np.sum([result[kind] for result in results for kind in kinds], axis=0)
        return right / count

    # These only keep the figures of docs/quality.md from getting worse. A few takes vary more than all of them.
    assert share(["good"]) >= 0.96 and share(["work"]) >= 0.9 and share(BAD) >= 0.55
    if share(["good"]) < 0.99 or share(BAD) < 0.85:
        pytest.xfail(f"{share(['good']):.1%} of good lines stay and {share(BAD):.0%} of bad ones go, not 99% and 85%")


@pytest.mark.slow
def test_finished_vlogs_keep_their_words(study):
    assert study.vlogs(every=8) < 0.02


@pytest.mark.slow
def test_half_the_time_holds_most_key_steps(study):
    assert study.key_steps(every=15) >= 0.8
