"""Speaks the demo's lines with Piper, and writes tools/demo/voice.opus and its timing table, voice.csv.

Both are committed, so run this only after changing a line. It needs the test environment and ffmpeg. The voice was
trained on LJ Speech, which is in the public domain.
"""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output

Sound = NDArray[np.float32]

FOLDER = Path(__file__).resolve().parent.parent / "tools/demo"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
RATE = 22050
HOP = RATE // 100
LEVEL_DB = -22
UM = "[[ˈʌːm,]]"  # From its spelling, the vowel comes out too short for a hesitation.
UNSAID = "paper things like this one."  # The closed lips of its first sound leave a gap to cut in.

# The second at which each row begins, which the action in tools/demo/script.h follows. The kinds are those of
# tests/python/raw_takes.py, so that an edit can be scored. A row without words lasts until the next one.
SCRIPT = [
    (1.0, "chatter", "Okay, is it recording?"),
    (3.6, "chatter", "Testing, testing. One, two, three."),
    (8.5, "good", "Hello everyone, and welcome back to my kitchen."),
    (11.9, "good", "Today I will show you how to make my favourite pizza."),
    (16.2, "good", "You only need some dough, some sauce, cheese and fresh basil."),
    (21.0, "good", "First, roll the dough out from the middle, like this."),
    (24.7, "good", "Go on rolling until it is"),
    (26.7, "filler", "um"),
    (27.7, "good", "almost as wide as the tray."),
    (29.9, "good", "If it sticks, dust it with a little more flour."),
    (33.6, "false_start", "Next, spread the"),
    (35.7, "good", "Next, spread the sauce in a thin, even spiral."),
    (39.4, "good", "Look closely, and leave this edge clear for the crust."),
    (43.4, "wait", ""),
    (54.5, "good", "The toppings are over here on the counter."),
    (57.3, "good", "I learned this recipe from my grandmother."),
    (61.2, "retake", "Now press each slice of cheese into the oven."),
    (64.8, "chatter", "Sorry, let me say that again."),
    (68.0, "good", "Now press each slice of cheese into the sauce, and add the basil."),
    (73.0, "work", ""),
    (85.0, "good", "Finally, bake it in a very hot oven for eight minutes."),
    (88.8, "good", "That's all for today. Thanks for watching, and see you next time!"),
    (95.0, "chatter", "Okay, I think we got it. How do I turn this off?"),
]


def load_voice() -> PiperVoice:
    """Seeded, so that the same lines give the same sound."""
    model, config = (hf_hub_download("rhasspy/piper-voices", VOICE + suffix) for suffix in (".onnx", ".onnx.json"))
    onnxruntime.set_seed(1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    add_alignment_output(graph := onnx.load(model))
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options, providers=["CPUExecutionProvider"])
    return PiperVoice(session=session, config=PiperConfig.from_dict(json.loads(Path(config).read_text("utf-8"))))


def powers(sound: Sound) -> Sound:
    """One for each HOP."""
    return np.asarray(np.mean(sound[: len(sound) // HOP * HOP].reshape(-1, HOP) ** 2, axis=1))


def trimmed(sound: Sound) -> Sound:
    """Without its silent ends, and faded, so that no click marks them."""
    power = powers(sound)
    loud = np.flatnonzero(power > power.max() / 6000)
    sound = sound[loud[0] * HOP : (loud[-1] + 1) * HOP]
    place = np.arange(len(sound))
    return np.asarray(sound * np.minimum(1, np.minimum(place, place[::-1]) / (HOP / 2)), np.float32)


def at_level(sound: Sound, decibels: float) -> Sound:
    """Gaps do not count, as in a measurement of loudness."""
    power = powers(sound)
    return np.asarray(sound * 10 ** (decibels / 20) / np.sqrt(np.mean(power[power > power.max() / 1000])), np.float32)


def say(voice: PiperVoice, text: str, slowness: float = 1) -> Sound:
    # Piper closes every line, whatever its punctuation, so one that breaks off is cut from a longer one.
    broken = text[-1].isalnum()
    whole = f"{text} {UNSAID}" if broken else text
    chunks = list(voice.synthesize(whole, SynthesisConfig(length_scale=slowness), include_alignments=True))
    sounds = [chunk.audio_float_array for chunk in chunks]
    if broken:
        unsaid = (chunks[-1].phoneme_alignments or [])[-len(voice.phonemize(UNSAID)[0]) - 1 :]
        power = powers(sounds[-1][: -sum(phoneme.num_samples for phoneme in unsaid)])
        # The alignment is a little late: the gap lies before it.
        sounds[-1] = sounds[-1][: (len(power) - 8 + np.argmin(power[-8:])) * HOP]
    breath = np.zeros(RATE // 4, np.float32)
    return trimmed(np.concatenate([part for sound in sounds for part in (trimmed(sound), breath)]))


def main() -> None:
    voice = load_voice()
    track = np.zeros(0, np.float32)
    rows = [("kind", "begin_s", "end_s", "text")]
    for index, (begin, kind, text) in enumerate(SCRIPT):
        gap = round(begin * RATE) - len(track)
        if gap < 0:
            raise SystemExit(f"error: the row at {begin} s begins before the last ends, at {len(track) / RATE:.2f} s")
        if not text:
            sound = np.zeros(round(SCRIPT[index + 1][0] * RATE) - round(begin * RATE), np.float32)
        elif kind == "filler":
            sound = at_level(say(voice, UM, 1.7), LEVEL_DB - 3)
        else:
            sound = at_level(say(voice, text), LEVEL_DB)
        track = np.concatenate([track, np.zeros(gap, np.float32), sound])
        rows.append((kind, f"{begin:.2f}", f"{len(track) / RATE:.2f}", text))
    command = f"ffmpeg -v error -y -f f32le -ar {RATE} -ac 1 -i - -c:a libopus -b:a 24k -bitexact".split()
    subprocess.run([*command, FOLDER / "voice.opus"], input=track.tobytes(), check=True)
    with (FOLDER / "voice.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
