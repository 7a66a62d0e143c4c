"""Raw takes whose faults are known, and the score of an edit that should have removed them.

usage: raw_takes.py FOLDER [DATA]

Makes FOLDER/tuning and FOLDER/unseen from the model-written scripts in tests/data/raw_takes and, given the real-data
pack, from its vlogs. Takes that exist are skipped. The unseen ones are for the last measurement only.
"""

import argparse
import csv
import itertools
import json
import re
import subprocess
import tempfile
import zlib
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from scipy import ndimage, signal

SCRIPTS = Path(__file__).resolve().parents[1] / "data/raw_takes"
KINDS = ["good", "work", "chatter", "filler", "false_start", "retake", "wait"]
RATE = 22050  # That of all three voices.
HOP = RATE // 100
WIDTH, HEIGHT, FPS = 320, 180, 10
SPEECH_DB, TOOL_DB, ROOM_DB = -35, -50, -68
# Each set has all three voices. The first speaks the scripts that are not named.
VOICES = {
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium": "",
    "en/en_US/john/medium/en_US-john-medium": "woodwork bike_repair soldering cocktails leatherwork "
    "fly_tying pc_building knife_sharpening welding bonsai pickling phone_repair shoe_care "
    "key_cutting plastering ski_waxing barbering spoon_carving aquascaping film_developing",
    "en/en_GB/cori/high/en_GB-cori-high": "knitting plumbing gardening bookbinding watercolour wallpapering "
    "origami bricklaying calligraphy upholstery crochet model_painting beekeeping stained_glass macrame",
}
# From their spelling, the vowels come out too short for a hesitation.
FILLERS = {"um": "[[ˈʌːm,]]", "uh": "[[ˈʌː,]]", "er": "[[ˈɜː,]]"}
UNSAID = "paper things like this one."  # The closed lips of its first sound leave a gap to cut in.
REAL_TAKES = {"tuning": 6, "unseen": 3}
REAL_TAKE_S = 115


def seed_of(name):
    return zlib.crc32(name.encode())


def read_rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def filtered(sound, filters):
    raw = f"-f f32le -ar {RATE} -ac 1"
    command = f"ffmpeg -v error {raw} -i - -af {filters} {raw} -".split()
    return np.frombuffer(subprocess.check_output(command, input=sound.astype("f4").tobytes()), "f4")


def sound_of(path):
    command = ["ffmpeg", "-v", "error", "-i", path, *f"-vn -f f32le -ar {RATE} -ac 1 -".split()]
    return np.frombuffer(subprocess.check_output(command, stdin=subprocess.DEVNULL), "f4")


def levels(sound):
    """Decibels for each HOP."""
    return 10 * np.log10(np.mean(sound[: len(sound) // HOP * HOP].reshape(-1, HOP) ** 2, axis=1) + 1e-12)


def at_level(sound, decibels):
    """Gaps do not count, as in a measurement of loudness."""
    level = levels(sound)
    power = np.mean(10 ** (level[level > level.max() - 30] / 10))
    return sound * 10 ** (decibels / 20) / np.sqrt(power)


def trimmed(sound, floor_db=-np.inf):
    """Without its silent ends, so that the truth is tight, and faded, so that no click marks them."""
    level = levels(sound)
    loud = np.flatnonzero(level > max(level.max() - 38, floor_db))
    sound = sound[loud[0] * HOP : (loud[-1] + 1) * HOP]
    place = np.arange(len(sound))
    return sound * np.minimum(1, np.minimum(place, place[::-1]) / (HOP / 2))


def tool_noise(length, rng):
    """Scraping strokes or taps."""
    time = np.arange(length) / RATE
    stroke = (time * rng.uniform(0.8, 2) + 0.3 * np.sin(1.7 * time)) % 1
    swell = np.sin(np.pi * stroke) ** 4 if rng.random() < 0.5 else np.exp(-25 * stroke)
    low = rng.uniform(300, 1500)
    hiss = signal.sosfilt(signal.butter(2, [low, 4 * low], "bandpass", fs=RATE, output="sos"), rng.normal(size=length))
    return at_level(hiss * swell, TOOL_DB)


def pictures(moving, rng):
    """A bench with two hands, which stay where they are in the frames that are not `moving`."""
    grain = ndimage.gaussian_filter(rng.normal(size=(HEIGHT, WIDTH)), (1, 7))
    bench = rng.uniform(60, 120, 3) + 16 * (grain / grain.std())[..., None]
    for _ in range(8):
        top, left, height, width = rng.integers([0, 0, 10, 10], [HEIGHT - 30, WIDTH - 40, 40, 60])
        bench[top : top + height, left : left + width] += rng.uniform(-50, 70, 3)
    bench = bench.clip(0, 255).astype(np.uint8)
    down, across = np.mgrid[-30:30, -22:22]
    palm = (across / 21) ** 2 + ((down - 9) / 20) ** 2 < 1
    hand = palm | ((down < 5) & (abs(across) < 19) & (across % 10 < 7))
    skin = (np.array([222, 170, 138]) - 0.8 * np.hypot(down, across)[..., None]).astype(np.uint8)[hand]
    for time in np.cumsum(moving) / FPS:
        frame = bench.copy()
        for centre, pace in ((85, 2.9), (190, 3.7)):
            left, top = round(centre + 38 * np.sin(pace * time)), round(70 + 28 * np.cos(0.8 * pace * time))
            frame[top : top + 60, left : left + 44][hand] = skin
        yield frame


class Take:
    """Rows, laid out one after another."""

    def __init__(self, name):
        self.name, self.rng = name, np.random.default_rng(seed_of(name))
        self.sounds, self.rows, self.moves, self.seconds = [], [], [], 0.0

    def pause(self, seconds):
        self.sounds.append(np.zeros(round(seconds * RATE)))
        self.seconds += len(self.sounds[-1]) / RATE

    def add(self, kind, sound, text=""):
        begin, self.seconds = self.seconds, self.seconds + len(sound) / RATE
        self.sounds.append(sound)
        self.rows.append((kind, f"{begin:.3f}", f"{self.seconds:.3f}", text))
        if kind == "work" or (kind == "good" and self.rng.random() < 0.5):
            self.moves.append((begin, self.seconds))

    def add_wordless(self, kind, seconds):
        length = round(seconds * RATE)
        noisy = kind == "work" and self.rng.random() < 0.5
        self.add(kind, tool_noise(length, self.rng) if noisy else np.zeros(length))

    def write(self, folder):
        self.pause(2)
        sound = np.concatenate(self.sounds)
        sound += at_level(signal.lfilter([1], [1, -0.9], self.rng.normal(size=len(sound))), ROOM_DB)
        times = np.arange(int(self.seconds * FPS)) / FPS
        moving = np.any([(begin <= times) & (times < end) for begin, end in self.moves], axis=0)
        video = Path(folder, f"{self.name}.mp4")
        video.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile() as samples:
            sound.astype("f4").tofile(samples.name)
            inputs = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {FPS} -i - -f f32le -ar {RATE} -ac 1 -i"
            coding = "-vf format=yuv420p,noise=c0s=5:c0f=t -c:v libx264 -preset veryfast -crf 22 -b:a 64k -threads 1"
            command = ["ffmpeg", "-v", "error", "-y", "-filter_threads", "1", *inputs.split(), samples.name]
            with subprocess.Popen([*command, *coding.split(), video], stdin=subprocess.PIPE) as coder:
                coder.stdin.writelines(frame.tobytes() for frame in pictures(moving, self.rng))
        if coder.returncode:
            raise subprocess.CalledProcessError(coder.returncode, coder.args)
        # Last, because it marks the take as complete.
        with video.with_suffix(".truth.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows([("kind", "begin_s", "end_s", "text"), *self.rows])
        return video


def is_made(video):
    return video.exists() and video.with_suffix(".truth.csv").exists()


def speaker(craft):
    """A function from text to sound. Piper's noise stays on, so that a line said twice differs, but it is seeded."""
    import onnx  # Scoring needs none of these.
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice, SynthesisConfig
    from piper.patch_voice_with_alignment import add_alignment_output

    name = next((voice for voice, crafts in VOICES.items() if craft in crafts.split()), next(iter(VOICES)))
    model, config = (hf_hub_download("rhasspy/piper-voices", name + suffix) for suffix in (".onnx", ".onnx.json"))
    onnxruntime.set_seed(seed_of(craft) % 2**31)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    add_alignment_output(graph := onnx.load(model))
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options, providers=["CPUExecutionProvider"])
    voice = PiperVoice(session=session, config=PiperConfig.from_dict(json.loads(Path(config).read_text("utf-8"))))

    def say(text, slowness):
        # Piper closes every line, whatever its punctuation, so one that breaks off is cut from a longer one.
        broken = text[-1].isalnum()
        whole = f"{text} {UNSAID}" if broken else text
        chunks = list(voice.synthesize(whole, SynthesisConfig(length_scale=slowness), include_alignments=True))
        sounds = [chunk.audio_float_array for chunk in chunks]
        if broken:
            unsaid = chunks[-1].phoneme_alignments[-len(voice.phonemize(UNSAID)[0]) - 1 :]
            level = levels(sounds[-1][: -sum(phoneme.num_samples for phoneme in unsaid)])
            # The alignment is a little late: the gap lies before it.
            sounds[-1] = sounds[-1][: (len(level) - 8 + np.argmin(level[-8:])) * HOP]
        return trimmed(np.concatenate([part for sound in sounds for part in (trimmed(sound), np.zeros(RATE // 4))]))

    return say


def spoken_take(script_path, folder):
    """Makes a script's video and truth in `folder`, and returns the video's path."""
    take = Take(Path(script_path).stem)
    if is_made(video := Path(folder, f"{take.name}.mp4")):
        return video
    say = speaker(take.name)
    for row in read_rows(script_path):
        kind, text = row["kind"], row["text"]
        if kind in ("wait", "work"):
            take.add_wordless(kind, float(row["pause_s"]))
            continue
        take.pause(float(row["pause_s"]))
        if kind == "filler":
            sound = at_level(say(FILLERS[text], take.rng.uniform(1.2, 1.6)), SPEECH_DB - 3)
        else:
            sound = at_level(say(text, take.rng.uniform(0.95, 1.05)), SPEECH_DB + take.rng.uniform(-1.5, 1.5))
        take.add(kind, sound, text)
    return take.write(folder)


@dataclass
class Sentence:
    """Real speech. `cuts` are the samples at which its words begin, and at which the last one ends."""

    clip: np.ndarray
    floor_db: float
    words: list[str]
    cuts: list[int]

    def first(self, count):
        """The sound and the text of so many words."""
        return trimmed(self.clip[self.cuts[0] : self.cuts[count]], self.floor_db), " ".join(self.words[:count])


def sentences_of(path):
    """The whole sentences of a clip. There are none if music plays, whose stopping would give the joins away."""
    segments = json.loads(path.with_suffix(".json").read_text("utf-8"))["segments"]
    words = [word for segment in segments for word in segment["words"]]
    clip = at_level(sound_of(path), SPEECH_DB)
    level = ndimage.uniform_filter1d(levels(clip), 3)
    floor_db = np.percentile(level, 5)
    if not words or floor_db > SPEECH_DB - 20:
        return []

    def quietest(begin_s, end_s):
        """Whisper's times are only near the gaps between words."""
        begin, end = np.clip([round(begin_s * RATE / HOP), round(end_s * RATE / HOP)], 0, len(level) - 1)
        return begin + np.argmin(level[begin : max(begin, end) + 1])

    sentences = []
    ends = [index + 1 for index, word in enumerate(words) if word["word"].endswith((".", "?", "!"))]
    for begin, end in itertools.pairwise([0, *ends]):
        own = words[begin:end]
        texts = [word["word"].strip() for word in own]
        before = words[begin - 1]["end"] if begin else 0
        after = words[end]["start"] if end < len(words) else np.inf
        start, stop = own[0]["start"], own[-1]["end"]
        cuts = [
            quietest(max(before, start - 0.25), start + 0.05),
            *(quietest(word["end"] - 0.03, following["start"] + 0.09) for word, following in itertools.pairwise(own)),
            quietest(stop, min(after + 0.1, stop + 0.35)),
        ]
        # Loud ends mean a word cut in two; a speaker's own filler or long pause would make `good` untrue.
        whole = texts[0][0].isupper() and max(level[cuts[0]], level[cuts[-1]]) < SPEECH_DB - 14
        gaps = [following["start"] - word["end"] for word, following in itertools.pairwise(own)]
        fluent = max(gaps, default=0) < 1 and not re.search(r"\b(um+|uh+|er)\b|\.\.\.", " ".join(texts), re.IGNORECASE)
        if whole and fluent and len(own) >= 3 and 0.7 < stop - start < 14:
            sentences.append(Sentence(clip, min(floor_db + 6, SPEECH_DB - 20), texts, [cut * HOP for cut in cuts]))
    return sentences


def plant_faults(take, sentences):
    """Fills a take from an iterator of sentences."""
    rng = take.rng
    take.add_wordless("wait", rng.uniform(4, 8))
    faults = []
    for sentence in sentences:
        count = len(sentence.words)
        # Dealt from a pack, so that every take has every fault.
        faults = faults or list(rng.permutation(["false_start", "retake"] * 2 + ["wait"] + ["none"] * 3))
        fault = faults.pop() if count >= 6 else "none"
        if take.rows[-1][0] == "good":
            if fault == "wait":
                take.add_wordless("wait", rng.uniform(4, 15))
            else:
                take.pause(rng.uniform(0.3, 0.9))
        if fault == "false_start":
            lengths = [n for n in range(2, min(5, count - 3) + 1) if sentence.cuts[n] - sentence.cuts[0] > 0.4 * RATE]
            take.add(fault, *sentence.first(rng.choice(lengths or [min(5, count - 3)])))
            take.pause(rng.uniform(0.4, 1.3))
        elif fault == "retake":
            sound, text = sentence.first(count - (rng.integers(1, count // 4 + 1) if rng.random() < 0.4 else 0))
            pitch, tempo = 1 + rng.choice([-1, 1], 2) * rng.uniform([0.02, 0.04], [0.05, 0.1])
            filters = f"asetrate={round(RATE * pitch)},aresample={RATE},atempo={tempo / pitch:.4f}"
            take.add(fault, trimmed(filtered(sound, filters)), text)
            take.pause(rng.uniform(0.8, 2.5))
        take.add("good", *sentence.first(count))
        if take.seconds > REAL_TAKE_S:
            return
    raise ValueError(f"too few clean sentences for {take.name}")


def real_takes(data_folder, folder):
    """Makes takes of real speech in `folder`/tuning and `folder`/unseen, and returns the videos' paths."""
    clips, videos = sorted(Path(data_folder, "vlogs").glob("s*.mp4")), []
    for part, count in REAL_TAKES.items():
        # The number is the source's, so no source is in both sets.
        own = [clip for clip in clips if (int(clip.stem[1:4]) % 3 == 0) == (part == "unseen")]
        paths = [Path(folder, part, f"real_{part}_{index + 1}.mp4") for index in range(count)]
        videos += paths
        if all(map(is_made, paths)):
            continue
        # Clips of one source may overlap, which would be a retake that the truth lacks.
        sentences = iter({" ".join(s.words): s for clip in own for s in sentences_of(clip)}.values())
        for path in paths:
            plant_faults(take := Take(path.stem), sentences)
            if not is_made(path):
                take.write(path.parent)
    return videos


@dataclass
class Row:
    kind: str
    begin_s: float
    end_s: float
    text: str
    kept_s: float

    @property
    def share(self):
        return self.kept_s / (self.end_s - self.begin_s)

    @property
    def right(self):
        """Whole if it should stay, and gone if it should not."""
        if self.kind == "good":
            return round(self.end_s - self.begin_s - self.kept_s, 6) <= 0.04
        if self.kind == "wait":
            return round(self.kept_s, 6) <= 1.5
        return round(self.share, 6) >= 0.9 if self.kind == "work" else round(self.share, 6) <= 0.1


def summarise(rows):
    """For each kind, how many rows went right and how many there are."""
    by_kind = {kind: [row.right for row in rows if row.kind == kind] for kind in KINDS}
    return {kind: (sum(rights), len(rights)) for kind, rights in by_kind.items()}


def score(truth_csv, edit_json, show_wrong=False):
    """The rows, each with what the edit file keeps of it, and their summary."""
    edit = json.loads(Path(edit_json).read_text("utf-8"))
    rate, kept, reached = Fraction(edit["rate"]), [], -np.inf
    for begin, end in sorted((float(shot["begin"] / rate), float(shot["end"] / rate)) for shot in edit["shots"]):
        kept.append((max(begin, reached), end))  # Time that is shown twice counts once.
        reached = max(reached, end)
    rows = []
    for truth in read_rows(truth_csv):
        begin, end = float(truth["begin_s"]), float(truth["end_s"])
        seconds = sum(max(0, min(end, stop) - max(begin, start)) for start, stop in kept)
        rows.append(row := Row(truth["kind"], begin, end, truth["text"], seconds))
        if show_wrong and not row.right:
            print(f"{row.kind:11} {begin:7.2f} {end:7.2f}  {row.share:4.0%} kept  {row.text}")
    return rows, summarise(rows)


def main():
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, description=__doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", type=Path, nargs="?")
    arguments = parser.parse_args()
    for script in sorted(SCRIPTS.glob("*/*.csv")):
        print(spoken_take(script, arguments.folder / script.parent.name), flush=True)
    if arguments.data:
        print(*real_takes(arguments.data, arguments.folder), sep="\n")


if __name__ == "__main__":
    main()
