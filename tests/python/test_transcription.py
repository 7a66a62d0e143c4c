"""Transcription with the default model, as it comes from the hub."""

import difflib
import json
import re
from pathlib import Path

import numpy as np
import pytest
import transformers
from huggingface_hub import constants
from material import FRAME_MODEL, SPEECH_MODEL, TEXT_MODEL, ffmpeg, model_folder
from safetensors import safe_open
from support import ROOT, Edit

RATE = 16000
NO_TEXT_ENCODER = ["--set", "starter.words_weight=0"]
WHEEL = "Today we are going to fix a flat tire. First, take the wheel off the bike and let all the air out."
PUMP = "Now check the inside for glass. Then put the new one in and pump it up."
# In the `shoot`, in seconds.
FIRST, SECOND, LENGTH = (6, 12.4), (40, 44.1), 48


def words_of(text):
    return re.findall(r"\w+", text.lower().replace("’", "").replace("'", ""))


def said(edit, begin=0, end=1e9):
    return " ".join(line["text"] for line in edit.json["transcript"] if begin <= line["begin_s"] < end)


def matcher_of(ours, theirs):
    return difflib.SequenceMatcher(None, ours, theirs, autojunk=False)


def likeness(ours, theirs):
    return matcher_of(words_of(ours), words_of(theirs)).ratio()


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Not shared, so that the newest transcript is this file's."""
    return tmp_path_factory.mktemp("transcripts")


def cached_transcript(cache):
    return max(cache.glob("transcript-*/*.safetensors"), key=lambda entry: entry.stat().st_mtime_ns)


def samples_of(path):
    return np.frombuffer(ffmpeg("-i", path, f"-vn -ac 1 -ar {RATE} -f f32le -"), np.float32)


def spoken(name):
    return samples_of(ROOT / f"tests/data/speech/{name}.opus")


def film(path, samples):
    picture = f"-f lavfi -i testsrc2=s=64x36:r=5:d={len(samples) / RATE}"
    ffmpeg(picture, f"-f f32le -ar {RATE} -i - -pix_fmt yuv420p", path, stdin=samples.astype(np.float32).tobytes())
    return path


def workshop(seconds):
    """Hiss that swells, mains hum, knocks and a timer's beeps. None of it is like a voice."""
    t = np.arange(seconds * RATE) / RATE
    hiss = np.random.default_rng(0).normal(size=len(t)) * (0.002 + 0.004 * np.sin(t) ** 2)
    knocks = 0.3 * np.sin(2 * np.pi * 420 * t) * np.exp(-60 * (t % 1.7))
    beeps = 0.1 * np.sin(2 * np.pi * 1000 * t) * (t % 5 < 0.3)
    return hiss + 0.004 * np.sin(2 * np.pi * 100 * t) + knocks + beeps


def buzz(pitch_hz):
    phase = 2 * np.pi * np.cumsum(pitch_hz) / RATE
    return sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 12))


def drill(seconds):
    """Its pitch moves, as a voice's does, so it reaches the model."""
    speed = np.clip(2 * np.sin(np.arange(seconds * RATE) / RATE * 1.6) + 1, 0, 1)
    return 0.15 * speed * (buzz(80 + 220 * speed) + 0.4 * np.random.default_rng(1).normal(size=len(speed)))


def music(seconds):
    t = np.arange(seconds * RATE) / RATE
    notes = 220 * 2 ** (np.random.default_rng(2).choice([0, 2, 4, 7, 9, 12], 3 * seconds) / 12)
    return 0.1 * (
        buzz(notes[(t / 0.4).astype(int)]) * np.exp(-5 * (t % 0.4)) + buzz(notes[(t / 2).astype(int)] / 2) / 3
    )


@pytest.fixture(scope="module")
def shoot(tmp_path_factory):
    """Two speakers, with noisy handiwork before, between and after them."""
    sound = workshop(LENGTH)
    for (begin, _), speech in ((FIRST, spoken("wheel")), (SECOND, spoken("pump"))):
        sound[begin * RATE : begin * RATE + len(speech)] = speech
    return film(tmp_path_factory.mktemp("shoot") / "wide.mp4", sound)


@pytest.fixture
def transcribe(sav, tiny_starter):
    """Of sounds laid end to end."""

    def run(*sounds, options=()):
        video = film(Path("wide.mp4"), np.concatenate(sounds))
        log = sav("select", video, "--model", tiny_starter, *options, "--force", "-o", "cut.json").stderr
        return Edit("cut.json", log)

    return run


def test_speech_is_transcribed_with_no_option(sav, shoot):
    result = sav("select", shoot, "-o", "cut.json")
    assert "cut.narration.srt" in result.stdout
    assert "warning" not in result.stderr
    edit = Edit("cut.json")
    assert likeness(said(edit, 0, 30), WHEEL) > 0.9
    assert likeness(said(edit, 30), PUMP) > 0.9
    for line in edit.json["transcript"]:
        assert any(begin - 0.5 < line["begin_s"] < line["end_s"] < end + 0.5 for begin, end in (FIRST, SECOND)), line


@pytest.mark.slow
def test_words_and_their_times_on_ten_real_clips_agree_with_transformers(sav, shared_data, cache, tiny_starter):
    reference = transformers.pipeline("automatic-speech-recognition", SPEECH_MODEL, device="cpu")
    greedy = {"num_beams": 1, "temperature": 0.0, "language": "en"}
    errors, extra, total = [], 0, 0
    for clip in sorted(shared_data.glob("vlogs/*.mp4"))[7::16]:
        sav("select", clip, "--model", tiny_starter, "-o", f"{clip.stem}.json")
        with safe_open(cached_transcript(cache), "np") as entry:
            words = json.loads(entry.metadata()["words"])
        ours = [(text, begin / 1e6, end / 1e6) for begin, end, text in words]
        assert words_of(said(Edit(f"{clip.stem}.json"))) == words_of("".join(text for text, *_ in ours))
        # One clip ends in mid-sentence, which the model would finish in no time.
        assert all(last[2] - first[1] > 0.2 for first, last in zip(ours, ours[5:], strict=False))
        chunks = reference(samples_of(clip).copy(), return_timestamps="word", generate_kwargs=greedy)["chunks"]
        # transformers parts a word at a hyphen or a decimal point.
        theirs = []
        for chunk in chunks:
            text, begin, _ = theirs.pop() if theirs and chunk["text"][0] != " " else ("", *chunk["timestamp"])
            theirs.append((text + chunk["text"], begin, chunk["timestamp"][1]))
        matcher = matcher_of(*(["".join(words_of(text)) for text, *_ in side] for side in (ours, theirs)))
        pairs = [(ours[a + i], theirs[b + i]) for a, b, count in matcher.get_matching_blocks() for i in range(count)]
        errors += [np.abs(np.subtract(our[1:], their[1:])).max() for our, their in pairs]
        extra, total = extra + len(ours) - len(pairs), total + len(theirs)
    print(f"{len(errors)} of {total} words, and {extra} others; times off by {np.percentile(errors, [50, 90])} s")
    assert len(errors) >= 0.95 * total
    assert extra <= 0.05 * total
    assert np.median(errors) < 0.05
    assert np.percentile(errors, 90) < 0.3


@pytest.mark.slow
def test_nothing_is_invented_over_tools_and_music_and_speech_among_them_is_kept(transcribe):
    edit = transcribe(drill(22), spoken("pump"), drill(10), np.zeros(3 * RATE), music(28))
    assert likeness(said(edit), PUMP) > 0.9
    assert all(21 < line["begin_s"] < line["end_s"] < 27 for line in edit.json["transcript"])


@pytest.mark.slow
def test_nothing_is_lost_as_a_repeat_or_where_windows_meet(transcribe):
    edit = transcribe(spoken("wheel"), *[spoken("push")] * 14, spoken("pump"), spoken("wheel"))
    assert likeness(said(edit), " ".join([WHEEL, *["Push it down"] * 14, PUMP, WHEEL])) > 0.95
    assert words_of(said(edit)).count("push") == 14


def test_the_language_is_recognised_or_given(transcribe):
    edit = transcribe(0.01 * spoken("soup"))
    assert "The speech is in Spanish" in edit.log
    assert "vamos a preparar una sopa" in said(edit)
    edit = transcribe(spoken("soup"), options=["--language", "Spanish", "--whisper", "tiny"])
    assert "The speech is in" not in edit.log
    assert "vamos a preparar" in said(edit)


def test_a_transcript_is_made_once_and_its_file_reads_back_in_step(sav, shoot):
    sav("select", shoot, *NO_TEXT_ENCODER, "-o", "cut.json")
    saved = Path("cut.narration.srt")
    corrected = saved.read_text().replace("glass", "gläss & <co>")
    saved.write_text(corrected)
    log = sav("select", shoot, *NO_TEXT_ENCODER, "-o", "cut.json", "--force").stderr
    assert "left as it is" in log
    assert "The speech is in" not in log
    assert saved.read_text() == corrected

    assert "warning" not in sav("select", shoot, "--narration", saved, *NO_TEXT_ENCODER, "-o", "again.json").stderr
    first, again = Edit("cut.json"), Edit("again.json")
    assert said(again) == said(first).replace("glass", "gläss & <co>") != said(first)
    assert again.json["transcript"][0]["begin_s"] == pytest.approx(first.json["transcript"][0]["begin_s"], abs=0.001)


def test_cues_with_no_speech_under_them_are_flagged(sav, shoot):
    Path("talk.csv").write_text("start,end,text\n7,10,This is it.\n25,27,Thanks for watching.\n30,32,Subscribe.\n")
    result = sav("select", shoot, "--narration", "talk.csv", *NO_TEXT_ENCODER, "-o", "cut.json")
    assert "no speech under 2 of 3 cues, the first at 0:25.0" in result.stderr


def test_narration_follows_the_clock_that_is_named(sav, cameras, tiny_starter):
    Path("talk.csv").write_text("start,end,text\n1,2,Look here.\n")
    shoot = ["--ego", cameras[0], "--exo", cameras[1], "--offset", "close=3", "--offset", "wide=0"]
    shoot += ["--narration", "talk.csv", "--model", tiny_starter, "--force", "-o", "cut.json"]
    for clock, begin in (([], 1), (["--narration-clock", "close"], 4), (["--narration-clock", cameras[0]], 4)):
        sav("select", *shoot, *clock)
        assert Edit("cut.json").json["transcript"] == [{"begin_s": begin, "end_s": begin + 1, "text": "Look here."}]
    assert "--narration-clock phone" in sav("select", *shoot, "--narration-clock", "phone", code=2).stderr


def offline_with(*models):
    """The variables for a hub cache that holds these models alone."""
    Path("hub").mkdir()
    for name in (model_folder(model).parents[1].name for model in models):
        Path("hub", name).symlink_to(Path(constants.HF_HUB_CACHE, name))
    return {"HF_HUB_CACHE": str(Path("hub").resolve()), "HF_HUB_OFFLINE": "1"}


def test_no_model_is_needed_without_speech_or_when_turned_off(sav, shoot):
    offline = offline_with(FRAME_MODEL)
    for arguments in ([film(Path("quiet.mp4"), workshop(12))], [shoot, "--no-transcribe"]):
        result = sav("select", *arguments, "--force", "-o", "cut.json", env=offline)
        assert "warning" not in result.stderr
        assert "pictures alone" in result.stderr


@pytest.mark.parametrize(
    ("held", "lacked", "subject"), [(TEXT_MODEL, SPEECH_MODEL, "Whisper"), (SPEECH_MODEL, TEXT_MODEL, "text")]
)
def test_speech_without_its_models_is_refused_before_the_pictures_are_analysed(sav, shoot, held, lacked, subject):
    offline = offline_with(FRAME_MODEL, held)
    error = sav("select", shoot, "--cache", "fresh", "-o", "cut.json", env=offline, code=2).stderr.splitlines()[-1]
    assert lacked in error
    assert "--no-transcribe" in error
    assert not list(Path().glob("cut.*")) + list(Path().glob("fresh/frames-*/*.safetensors"))
    assert re.findall(r"^FAILED +(\w+)", sav("select", "--check", env=offline, code=1).stdout, re.MULTILINE) == [
        subject
    ]


def test_sizes_name_the_published_models(sav):
    offline = offline_with(FRAME_MODEL)
    for size, name in (("Medium", "medium"), ("large-v3-turbo", "large-v3-turbo"), ("small.en", "small.en")):
        check = sav("select", "--check", "--whisper", size, *NO_TEXT_ENCODER, env=offline, code=1)
        assert f"openai/whisper-{name}:" in check.stdout


def test_a_bad_model_or_language_is_named(sav, shoot):
    base = model_folder(SPEECH_MODEL)
    for folder in ("half", "english"):
        Path(folder).mkdir()
        for name in ("config.json", "tokenizer.json"):
            Path(folder, name).symlink_to(base / name)
        generation = json.loads((base / "generation_config.json").read_text()) | {"is_multilingual": False}
        Path(folder, "generation_config.json").write_text(json.dumps(generation))
    with (base / "model.safetensors").open("rb") as weights:
        Path("half/model.safetensors").write_bytes(weights.read(1_000_000))
    for options, words in (
        ("--whisper models/ggml-small.bin", "name the size instead"),
        ("--whisper huge", "large-v3-turbo"),
        ("--whisper half", "half/model.safetensors"),
        ("--whisper english --language de", "does not know German"),
        (f"--whisper {FRAME_MODEL}", '"whisper"'),
        ("--language klingon", "--language klingon"),
    ):
        assert words in sav("select", shoot, *options.split(), *NO_TEXT_ENCODER, "-o", "cut.json", code=2).stderr
    assert not Path("cut.json").exists()
