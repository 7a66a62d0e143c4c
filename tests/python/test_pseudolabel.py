"""sav-pseudolabel."""

import csv
import functools
import json
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import scenedetect
from material import ffmpeg
from safetensors.numpy import load_file
from scenedetect.detector import FlashFilter
from support import ROOT, read_rows, slow

SUBTITLE = "1\n00:00:00,500 --> 00:00:02,000\n{}\n"


def shots_by_video(path):
    shots = defaultdict(list)
    for row in read_rows(Path(path)):
        shots[Path(row.get("video") or row["file"]).name].append(
            (float(row["start_s"]), float(row["end_s"]), row["view"])
        )
    return shots


def records(corpus):
    """By file name."""
    loaded = map(load_file, Path(corpus).glob("videos/*.safetensors"))
    return {Path(record["source"].tobytes().decode()).name: record for record in loaded}


def join(path, *parts):
    """Each part is a filter graph and its seconds."""
    inputs = " ".join(f"-f lavfi -t {seconds} -i {graph},scale=160:90,setsar=1,fps=25" for graph, seconds in parts)
    ffmpeg(inputs, f"-filter_complex concat=n={len(parts)} -pix_fmt yuv420p -movflags faststart", Path(path))


@pytest.fixture
def videos(tmp_path):
    folder = tmp_path / "videos"
    (folder / "more").mkdir(parents=True)
    join(folder / "a.mp4", ("testsrc2", 5), ("smptebars", 0.6), ("testsrc", 2))
    join(folder / "more/B.MOV", ("testsrc", 2), ("color=black", 1))
    return folder


@pytest.fixture
def label(sav, tiny_starter):
    """Runs sav-pseudolabel with generated encoders."""
    return functools.partial(sav, "pseudolabel", "--config=tiny", "--classifier", tiny_starter)


def test_shots_tile_each_video_and_take_the_mean_of_their_clips(label, videos):
    result = label("videos", "-o", "corpus", "--csv", "shots.csv", "--set", "text.encoder=not/needed")
    assert Path("shots.csv").read_text().startswith("video,start_s,end_s,view,p_ego\nvideos/a.mp4,0.000,5.000,")
    spans = {name: [shot[:2] for shot in shots] for name, shots in shots_by_video("shots.csv").items()}
    assert spans == {"a.mp4": [(0, 5), (5, 5.6), (5.6, 7.6)], "B.MOV": [(0, 2), (2, 3)]}
    assert all((row["view"] == "ego") == (float(row["p_ego"]) >= 0.5) for row in read_rows(Path("shots.csv")))
    record = records("corpus")["a.mp4"]
    assert (record["clips.span_us"][:, 1] / 1e6).tolist() == [2, 4, 5, 5.6, 7.6]
    assert record["shots.p_ego"][0] == pytest.approx(record["clips.p_ego"][:3].mean())
    assert "2 videos (2 new" in result.stdout
    assert Path("corpus/shots.html").read_text().count("data:image/jpeg;base64,/9j/") == 5


def test_the_features_are_those_that_sav_select_would_keep(sav, label, videos, tiny_starter):
    label("videos", "-o", "corpus")
    cameras = ["--ego", "videos/a.mp4", "--exo", "videos/more/B.MOV", "--sync=none"]
    sav("select", *cameras, "--model", tiny_starter, "--cache", "store", "-o", "e.json")
    entries = [
        {p.relative_to(root): p.read_bytes() for p in Path(root).glob("frames-*/*")} for root in ("corpus", "store")
    ]
    assert len(entries[0]) == 3
    assert entries[0] == entries[1]


def test_black_and_lettering_are_cards_but_a_held_photograph_is_not(label, shared_data):
    lettering = "color=0x204080,drawbox=60:100:200:12:white:fill"
    join("cards.mp4", ("color=black", 2), ("testsrc2", 2), (lettering, 2))
    photograph = sorted(shared_data.glob("views/ego/*.jpg"))[0]
    ffmpeg("-loop 1 -t 2 -i", photograph, "-s 320x180 -pix_fmt yuv420p held.mp4")
    label("cards.mp4", "held.mp4", "-o", "corpus")
    cards = {name: record["shots.card"].tolist() for name, record in records("corpus").items()}
    assert cards == {"cards.mp4": [1, 0, 1], "held.mp4": [0]}


def test_a_rerun_does_only_what_is_missing_or_damaged(label, videos):
    label("videos/a.mp4", "-o", "corpus")
    assert "2 videos (1 new" in label("videos", "-o", "corpus", "--csv", "first.csv").stdout
    assert "already exists" in label("videos", "-o", "corpus", "--csv", "first.csv", code=2).stderr
    for shelf in ("videos", "frames-*", "thumbnails"):
        entry = next(Path("corpus").glob(f"{shelf}/*.safetensors"))
        whole = entry.read_bytes()
        entry.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
        result = label("videos", "-o", "corpus", "--csv", "again.csv", "--force")
        assert f"{entry} is damaged" in result.stderr
        assert "2 videos (1 new" in result.stdout
        assert entry.read_bytes() == whole
        assert Path("again.csv").read_text() == Path("first.csv").read_text()


def test_narration_is_picked_up_without_decoding_again(label, videos):
    label("videos", "-o", "corpus")
    assert "text" not in json.loads(Path("corpus/corpus.json").read_text())["encoders"]
    (videos / "a.info.json").write_text("{}")
    (videos / "A.de.srt").write_text("Not chosen, so never read.")
    (videos / "more/b.srt").write_text("No subtitles.")
    entries = set()
    for words in ("Fold the edge.", "Press it flat."):
        (videos / "A.en.SRT").write_text(SUBTITLE.format(words))
        result = label("videos", "-o", "corpus")
        assert "2 videos (0 new, 1 with narration)" in result.stdout
        assert "b.srt" in result.stderr
        record = records("corpus")["a.mp4"]
        assert record["speech.span_us"].tolist() == [[500_000, 2_000_000]]
        entries.add(record["speech.entry"].tobytes().decode())
    (videos / "A.en.SRT").write_text("Damaged.")
    assert "1 with narration" in label("videos", "-o", "corpus").stdout
    assert [load_file(Path("corpus", entry))["states"].shape[0] for entry in entries] == [1, 1]
    assert "text" in json.loads(Path("corpus/corpus.json").read_text())["encoders"]


def test_speech_is_transcribed_where_there_is_no_narration_file(label):
    speech = ROOT / "tests/data/speech/wheel.opus"
    ffmpeg("-f lavfi -i testsrc2=s=64x36:r=5:d=8 -i", speech, "-pix_fmt yuv420p talk.mp4")
    assert "0 with narration" in label("talk.mp4", "-o", "corpus", "--no-transcribe").stdout
    assert "0 with narration" in label("talk.mp4", "-o", "corpus").stdout  # As the corpus was made.
    assert (
        "(0 new, 1 with narration)" in label("talk.mp4", "-o", "corpus", "--whisper=base", "--language=English").stdout
    )
    assert "1 with narration" in label("talk.mp4", "-o", "corpus").stdout
    transcription = json.loads(Path("corpus/corpus.json").read_text())["transcription"]
    assert transcription == {"whisper": "openai/whisper-base", "language": "en"}
    assert "1 with narration" in label("talk.mp4", "-o", "fresh").stdout
    assert any(b"flat tire" in tensor.tobytes() for tensor in records("corpus")["talk.mp4"].values())
    Path("talk.srt").write_text(SUBTITLE.format("Fold the edge."))
    label("talk.mp4", "-o", "corpus")
    assert records("corpus")["talk.mp4"]["speech.span_us"].tolist() == [[500_000, 2_000_000]]


def test_a_corpus_goes_on_with_the_settings_that_made_it(label, videos):
    label("videos/a.mp4", "-o", "corpus", "--set=shots.method=adaptive", "--set=shots.clip_s=1")
    assert "2 videos (1 new" in label("videos", "-o", "corpus").stdout
    assert (records("corpus")["B.MOV"]["clips.span_us"][:, 1] / 1e6).tolist() == [1, 2, 3]


def test_the_narration_of_a_copy_counts(label, videos):
    shutil.copy(videos / "a.mp4", videos / "copy.mp4")
    (videos / "copy.srt").write_text(SUBTITLE.format("Fold the edge."))
    assert "2 videos (2 new, 1 with narration)" in label("videos", "-o", "corpus").stdout


def test_bad_videos_are_listed_and_the_rest_go_on(label, videos):
    whole = (videos / "a.mp4").read_bytes()
    (videos / "damaged.mp4").write_bytes(whole[:300])
    (videos / "empty.mp4").touch()
    (videos / "words.mkv").write_text("not a video")
    (videos / "._a.mp4").write_text("a resource fork")
    shutil.copy(videos / "a.mp4", videos / "copy.mp4")
    result = label("videos", "videos/a.mp4", "absent.mp4", "-o", "corpus", "--csv", "shots.csv")
    assert "Left out 4 videos" in result.stdout
    for name in ("damaged.mp4", "empty.mp4", "words.mkv", "absent.mp4"):
        assert f"{name}: " in result.stdout
    shots = shots_by_video("shots.csv")
    assert shots.keys() == {"a.mp4", "copy.mp4", "B.MOV"}
    assert shots["a.mp4"] == shots["copy.mp4"]
    assert records("corpus").keys() == {"a.mp4", "B.MOV"}

    assert "damaged.mp4" in label("videos/damaged.mp4", "-o", "none", "--csv", "none.csv", code=2).stderr
    assert not Path("none.csv").exists()
    assert "also an input" in label("videos", "-o", "c", "--csv", "videos/a.mp4", "--force", code=2).stderr


def test_writers_share_a_corpus_unless_their_settings_differ(label, videos, bin_dir, tiny_starter):
    options = ["-o", "corpus", "--quiet", "--classifier", tiny_starter]
    writers = [
        subprocess.Popen([bin_dir / "sav-pseudolabel", inputs, *options, f"--set=precision={precision}"])
        for inputs, precision in (("videos", "fp32"), ("videos/a.mp4", "bf16"))
    ]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert "2 videos (0 new" in label("videos", "-o", "corpus").stdout
    for setting, remedy in (("frames.per_second=4", "frames.per_second=2"), ("shots.clip_s=1", "shots.clip_s=2")):
        assert f"--set {remedy}" in label("videos", "-o", "corpus", "--set", setting, code=2).stderr


def test_file_names_stay_text(label, videos):
    name = '=1+1,"<img src=x>".mp4'
    shutil.copy(videos / "more/B.MOV", name)
    label(name, "-o", "corpus", "--csv", "shots.csv", "--sheet", "page.html")
    assert {row["video"] for row in read_rows(Path("shots.csv"))} == {f"./{name}"}
    assert "<img src=x>" not in Path("page.html").read_text()


def reference_cuts(video, detectors):
    """The cuts of each detector in seconds, from one decode."""
    cuts = []

    class Recorder(scenedetect.SceneDetector):
        def process_frame(self, timecode, frame_img):
            for index, detector in enumerate(detectors):
                cuts.extend((index, cut.seconds) for cut in detector.process_frame(timecode, frame_img))
            return []

    manager = scenedetect.SceneManager()
    manager.add_detector(Recorder())
    manager.detect_scenes(scenedetect.open_video(str(video)))
    return [[time for which, time in cuts if which == index] for index in range(len(detectors))]


@pytest.mark.parametrize(("others", "least_cuts"), [("vlog_01.mp4", 3), slow("[!n]*.mp4", 50)])
def test_cuts_fall_on_the_same_frames_as_pyscenedetects(label, shared_data, others, least_cuts):
    content, suppress = scenedetect.ContentDetector, FlashFilter.Mode.SUPPRESS
    cases = {
        "method=content threshold=27 fast_cuts=merge min_s=2": lambda: content(min_scene_len=2.0),
        "method=content threshold=27 fast_cuts=suppress min_s=0.4": lambda: content(
            min_scene_len=0.4, filter_mode=suppress
        ),
        "method=adaptive threshold=15 ratio=3 min_s=0.4": lambda: scenedetect.AdaptiveDetector(min_scene_len=0.4),
    }
    # Of this file's two pictures OpenCV reads the first, and we read the default one, which has another frame rate.
    ffmpeg("-i", shared_data / "edited/nasa_13013.mp4", "-an -sn -c copy nasa.mp4")
    videos = [Path("nasa.mp4"), *sorted(shared_data.glob(f"edited/{others}"))]
    expected = {video.name: reference_cuts(video, [make() for make in cases.values()]) for video in videos}
    for index, settings in enumerate(cases):
        options = [f"--set=shots.{setting}" for setting in settings.split()]
        label(*videos, "-o", index, "--csv", f"{index}.csv", "--set=frames.per_second=1", "--no-transcribe", *options)
        ours = [(name, shot[0]) for name, shots in shots_by_video(f"{index}.csv").items() for shot in shots[1:]]
        theirs = [(name, time) for name, cuts in expected.items() for time in cuts[index]]
        same = sum(name == other and abs(time - then) < 0.005 for name, time in ours for other, then in theirs)
        print(f"{settings}: {same} of our {len(ours)} cuts and their {len(theirs)}")
        assert len(theirs) > least_cuts
        assert same >= 0.98 * max(len(ours), len(theirs))


@pytest.mark.slow
def test_published_cuts_dissolves_and_fades_are_found(label, shared_data):
    label(shared_data / "transitions", "-o", "corpus", "--csv", "shots.csv", "--no-transcribe")
    cuts = {name: [shot[0] for shot in shots[1:]] for name, shots in shots_by_video("shots.csv").items()}
    rates = {name: scenedetect.open_video(str(shared_data / "transitions" / name)).frame_rate for name in cuts}
    rows = read_rows(shared_data / "transitions/transitions.csv")
    found = sum(
        any(
            int(row["first_frame"]) - 2 <= cut * rates[row["file"]] <= int(row["last_frame"]) + 2
            for cut in cuts[row["file"]]
        )
        for row in rows
    )
    f1 = 2 * found / (len(rows) + sum(map(len, cuts.values())))
    print(f"{found} of {len(rows)} transitions, F1 {f1:.2f}")
    assert f1 >= 0.88


def overlaps(record, level, begin, end):
    """Seconds of each shot or clip that lie between two times."""
    return np.diff(np.clip(record[f"{level}.span_us"] / 1e6, begin, end))[:, 0]


@pytest.mark.slow
def test_labels_agree_with_the_reference_on_unseen_groups(sav, shared_data):
    # The vlogs of views/ and edited/ are one channel's, and nothing says which MSR-VTT clips share an upload.
    rows = [row for row in read_rows(shared_data / "views/labels.csv") if row["group"] != "g001"]
    with Path("unseen.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["file", "view"]]
            + [[shared_data / "views" / r["file"], r["view"]] for r in rows if r["origin"] != "MSR-VTT"]
        )
    sav("train", "classifier", "unseen.csv", "-o", "unseen")
    truth = shots_by_video(shared_data / "edited/shots.csv")
    videos = [shared_data / "edited" / name for name in truth]
    sav("pseudolabel", *videos, "-o", "corpus", "--classifier", "unseen", "--no-transcribe")

    labelled = records("corpus")
    total, agreed, on_cards = defaultdict(float), defaultdict(float), defaultdict(float)
    for name, shots in truth.items():
        record = labelled[name]
        for begin, end, view in shots:
            total[view] += end - begin
            on_cards[view] += overlaps(record, "shots", begin, end) @ record["shots.card"]
            for level in ("shots", "clips"):
                views = np.where(record[f"{level}.p_ego"] >= 0.5, "ego", "exo")
                agreed[level, view] += overlaps(record, level, begin, end) @ (views == view)
    share = {
        level: (agreed[level, "ego"] + agreed[level, "exo"]) / (total["ego"] + total["exo"]) for level, _ in agreed
    }
    for level, both in share.items():
        print(f"{level}: {both:.1%}", *(f"{view} {agreed[level, view] / total[view]:.1%}" for view in ("ego", "exo")))
    print("on cards:", *(f"{view} {on_cards[view]:.1f} of {total[view]:.1f} s;" for view in total))
    assert share["shots"] >= 0.88
    assert on_cards["title"] >= 0.8 * total["title"]
    assert on_cards["ego"] + on_cards["exo"] <= 0.005 * (total["ego"] + total["exo"])
