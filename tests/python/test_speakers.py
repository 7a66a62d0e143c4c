"""--speaker and --presenter."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from material import ffmpeg
from simulated_shoot import RATE, babble, record, sound_of
from support import Edit, slow

BLEED_DB = -14


def conversation(voices, seed, seconds):
    """Each voice alone, and the turns as (speaker, begin, end). Turns last from 2.5 to 7 s, and some overlap."""
    dice, turns, now, used = random.Random(seed), [], 0.5, [0] * len(voices)
    alone = np.zeros((len(voices), seconds * RATE), np.float32)
    while (length := dice.uniform(2.5, 7)) < seconds - now:
        who = dice.choice([other for other in range(len(voices)) if not turns or other != turns[-1][0]])
        count = round(length * RATE)
        alone[who, round(now * RATE) :][:count] = np.resize(np.roll(voices[who], -used[who]), count)
        used[who] += count
        turns.append((who, now, now + length))
        now += length + dice.uniform(-0.2, 0.6)
    return alone, turns


def microphones(alone, gains_db):
    """Each hears the others 4 ms later and BLEED_DB quieter."""
    others = np.roll(alone.sum(0) - alone, RATE // 250, axis=1)
    return (alone + others * 10 ** (BLEED_DB / 20)) * 10 ** (np.array(gains_db)[:, None] / 20)


def real_voices(shared_data, count, seed):
    """From different source videos, with their music and rooms but not their long pauses."""
    voices = []
    for clip in random.Random(seed).sample(sorted(shared_data.glob("vlogs/*_1.mp4")), 40):
        sound = sound_of(clip)[:, 0]
        segments = json.loads(clip.with_suffix(".json").read_text())["segments"]
        spoken = [sound[round(segment["start"] * RATE) : round(segment["end"] * RATE)] for segment in segments]
        if sum(map(len, spoken)) > 12 * RATE:
            voice = np.concatenate(spoken)
            voices.append(voice * 0.04 / voice.std())
        if len(voices) == count:
            break
    return voices


def share_on_speaker(sav, alone, turns, gains_db, *options):
    names, seconds = [f"seat{who}" for who in range(len(alone))], alone.shape[1] / RATE
    record("rec.wav", microphones(alone, gains_db), 0, seconds)
    cameras = [f"--exo={record(f'{name}.mp4', alone.sum(0), 0, seconds)}" for name in (*names, "room")]
    speakers = [f"--speaker={name}=rec.wav:{who + 1}" for who, name in enumerate(names)]
    sav("select", *cameras, *speakers, "--no-transcribe", *options, "-o", "cut.json")
    edit = Edit("cut.json")
    assert "shows who is speaking" in {shot["reason"] for shot in edit.json["shots"]}
    return sum(edit.seconds(names[who], *span) for who, *span in turns) / sum(end - begin for _, begin, end in turns)


def test_the_edit_follows_whoever_talks(sav, tiny_starter):
    alone, turns = conversation([babble(20, 1), babble(20, 2, pitch=210)], 0, 30)
    assert share_on_speaker(sav, alone, turns, [0, -18], "--model", tiny_starter) >= 0.9


@pytest.mark.parametrize(
    ("seed", "gains_db"), [slow(1, [0, 0]), slow(2, [0, -12]), slow(3, [-20, 0]), slow(4, [0, -10, 6])]
)
def test_real_speech_in_turns(sav, shared_data, seed, gains_db):
    alone, turns = conversation(real_voices(shared_data, len(gains_db), seed), seed, 60)
    share = share_on_speaker(sav, alone, turns, gains_db)
    print(f"speaker on screen: {share:.1%}")
    assert share >= 0.85


def write_talk_then_step():
    Path("talk.srt").write_text(
        "1\n00:00:00,200 --> 00:00:06,000\nHi, welcome back, my grandmother loved this dish when I was a boy.\n\n"
        "2\n00:00:06,400 --> 00:00:11,500\nNow curl your fingers and slice the lemon thinly, right along here.\n"
    )


@pytest.mark.parametrize("option", ["--speaker=cam03=lav.wav", slow("--presenter=cam03")])
def test_talk_goes_to_the_named_camera_and_handiwork_keeps_its_close_up(sav, shared_data, option):
    write_talk_then_step()
    record("lav.wav", babble(12, 1), 0, 12)
    for name in ("aria", "cam03", "cam04"):
        ffmpeg("-i", shared_data / f"multicam/cooking/{name}.mp4", f"-i lav.wav -t 12 -c:v copy {name}.mp4")
    sav("select", "aria.mp4", "cam03.mp4", "cam04.mp4", option, "--narration", "talk.srt", "-o", "cut.json")
    edit = Edit("cut.json")
    assert edit.seconds("cam03", 0, 6) == 6
    assert edit.seconds("aria", 6.5, 11.5) == 5


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--presenter host", ["--presenter host", "close, wide"]),
        ("--speaker wide", ["CAMERA=SOUND"]),
        ("--speaker host=wide", ["--speaker host=wide", "close, wide"]),
        ("--speaker wide=gone.wav", ["gone.wav", "no sound of that name"]),
        ("--speaker wide=wide:2", ["1 sound channel"]),
        ("--speaker wide=wide --speaker close=wide", ["another speaker"]),
    ],
)
def test_a_bad_cast_is_named(sav, cameras, options, words):
    (message,) = sav("select", *cameras, *options.split(), "-q", "-o", "cut.json", code=2).stderr.splitlines()
    assert all(word in message for word in words), message
    assert not Path("cut.json").exists()
