"""Edited videos and two-camera takes that follow a known, noisy editing rule, and an oracle that knows the rule.

Time is cut into 2 s slots, each with one sentence. Three fair coins set the log-odds that a slot is a close-up:

- frames: whether a chequered mark was in the picture during the slot before;
- past_words: whether the sentence before was about the kitchen or the workshop;
- next_words: whether the slot's own sentence is an instruction or chat.

Each coin acts on one slot only. The previous view therefore says nothing about the next, and no input can stand in for
another. All sets share their pictures and sentences: what is new in a test video is the edit.
"""

import csv
import itertools
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.metrics import roc_auc_score

Frames = NDArray[np.uint8]  # [frames, HEIGHT, WIDTH, RGB]
Flags = NDArray[np.bool_]  # [slots]

SLOT_S = 2
WEIGHTS = {"frames": 1.6, "past_words": 1.4, "next_words": 1.8}  # Log-odds, added or taken away.
VIEWS = ("exo", "ego")

WIDTH, HEIGHT, FPS = 224, 126, 4
MARK_SIDE, MARK_CELL = 56, 7  # A ninth of the picture: plain to an encoder, yet too small to pass for a cut.
STILLS_PER_VIEW, CLIPS_PER_VIEW = 12, 4
ORIGINS = {"Ego4D", "Stanford-40", "MSR-VTT", "Panda-70M"}  # Those whose views the classifier tells best.
MIN_BRIGHTNESS = 80  # Of 255. The director shuns a dark camera.
MAX_MOTION, MIN_CUT = 10, 40  # In the units of change(), either side of a content detector's threshold of 27.

# By (about the kitchen, an instruction).
SENTENCES = {
    (True, True): ("Now chop the onion.", "Now stir the soup.", "Next slice the bread.", "Next whisk the eggs."),
    (True, False): ("I really love onions.", "My mother made soup.", "I always liked bread.", "My kids adore eggs."),
    (False, True): ("Now tighten the bolt.", "Now drill the hole.", "Next sand the plank.", "Next oil the chain."),
    (False, False): ("I really love tools.", "My father owned drills.", "I always liked wood.", "My kids adore bikes."),
}


@dataclass(frozen=True)
class Script:
    """What happens in each slot of one video."""

    marked: Flags
    kitchen: Flags
    instruction: Flags
    noise: NDArray[np.float64]
    style: int  # 1, or -1 for the opposite rule.

    @classmethod
    def draw(cls, random: np.random.Generator, slots: int, style: int = 1) -> "Script":
        marked, kitchen, instruction = random.random((3, slots)) < 0.5
        return cls(marked, kitchen, instruction, random.logistic(size=slots), style)

    def log_odds(self, without: str | None = None) -> NDArray[np.float64]:
        def sign(flags: Flags) -> NDArray[np.float64]:
            return np.where(flags, 1.0, -1.0)

        def delayed(flags: Flags) -> NDArray[np.float64]:
            return np.concatenate([[0.0], sign(flags)[:-1]])

        cues = {
            "frames": delayed(self.marked),
            "past_words": delayed(self.kitchen),
            "next_words": sign(self.instruction),
        }
        terms = [self.style * WEIGHTS[name] * cue for name, cue in cues.items() if name != without]
        return np.asarray(np.sum(terms, axis=0), np.float64)

    @property
    def ego(self) -> Flags:
        return self.log_odds() + self.noise > 0

    def shots(self) -> Iterator[tuple[range, str]]:
        """The slots and the view of each."""
        begin = 0
        for ego, run in itertools.groupby(self.ego.tolist()):
            end = begin + len(list(run))
            yield range(begin, end), VIEWS[ego]
            begin = end


def oracle_auc(scripts: Sequence[Script], without: str | None = None) -> float:
    """The mean AUC of same-view and switch samples, in percent, over every slot that has one before it."""
    score = np.concatenate([script.log_odds(without)[1:] for script in scripts])
    ego = np.concatenate([script.ego[1:] for script in scripts])
    switch = ego != np.concatenate([script.ego[:-1] for script in scripts])
    return 100 * float(np.mean([roc_auc_score(ego[subset], score[subset]) for subset in (switch, ~switch)]))


def cuts_per_minute(scripts: Sequence[Script]) -> float:
    cuts = sum(len(list(script.shots())) - 1 for script in scripts)
    return 60 * cuts / (SLOT_S * sum(len(script.ego) for script in scripts))


def change(before: Frames, after: Frames) -> float:
    """The mean difference in hue (0-180), saturation and value between two frames, as a content detector sees it."""
    first, second = (np.asarray(Image.fromarray(frame).convert("HSV"), float) for frame in (before, after))
    return float((np.abs(first - second) * [180 / 255, 1, 1]).mean())


def decode(path: Path) -> Frames:
    fill = f"scale={WIDTH}:{HEIGHT}:force_original_aspect_ratio=increase,format=rgb24,crop={WIDTH}:{HEIGHT}"
    command = ["ffmpeg", "-v", "error", "-i", str(path), "-vf", fill, "-f", "rawvideo", "-"]
    pixels = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout
    return np.frombuffer(pixels, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)


def encode(frames: Frames, path: Path) -> None:
    source = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {FPS} -i -"
    codec = "-c:v libx264 -preset ultrafast -crf 18 -pix_fmt yuv420p -threads 1"
    command = ["ffmpeg", "-v", "error", "-y", *source.split(), *codec.split(), str(path)]
    subprocess.run(command, input=frames.tobytes(), check=True)


def usable_pictures(paths: Iterable[Path]) -> Iterator[Frames]:
    """Those that are bright and calm, and not so tall that filling the frame would turn a wide shot into a close-up."""
    for path in paths:
        if path.suffix != ".mp4":
            with Image.open(path) as still:
                if still.width < still.height:
                    continue
        frames = decode(path)
        calm = all(change(*pair) <= MAX_MOTION for pair in itertools.pairwise(frames))
        if calm and frames.max(axis=-1).mean() >= MIN_BRIGHTNESS:
            yield frames


def load_pictures(views: Path) -> dict[str, list[Frames]]:
    """Some stills and clips of each view, from a folder with labels.csv."""
    with (views / "labels.csv").open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["origin"] in ORIGINS]
    pictures: dict[str, list[Frames]] = {}
    for view in VIEWS:
        paths = [views / row["file"] for row in rows if row["view"] == view]
        stills = usable_pictures(path for path in paths if path.suffix != ".mp4")
        clips = usable_pictures(path for path in paths if path.suffix == ".mp4")
        pictures[view] = [*itertools.islice(stills, STILLS_PER_VIEW), *itertools.islice(clips, CLIPS_PER_VIEW)]
    return pictures


def play(picture: Frames, slots: int) -> Frames:
    """Forwards and backwards, so that a short clip repeats without a jump."""
    loop = np.concatenate([picture, picture[-2:0:-1]])
    return np.take(loop, np.arange(slots * SLOT_S * FPS), axis=0, mode="wrap")


def with_marks(frames: Frames, script: Script) -> Frames:
    cells = np.arange(MARK_SIDE) // MARK_CELL
    mark = ((cells[:, None] + cells) % 2)[..., None] * [255, 220, 0]
    marked = frames.copy()
    marked[np.repeat(script.marked, SLOT_S * FPS), -MARK_SIDE:, :MARK_SIDE] = mark  # Low, clear of faces.
    return marked


def write_narration(script: Script, random: np.random.Generator, path: Path) -> None:
    def stamp(seconds: int, milliseconds: int) -> str:
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{milliseconds:03}"

    cues = []
    for slot, kind in enumerate(zip(script.kitchen.tolist(), script.instruction.tolist(), strict=True)):
        times = f"{stamp(slot * SLOT_S, 200)} --> {stamp((slot + 1) * SLOT_S - 1, 800)}"
        cues.append(f"{slot + 1}\n{times}\n{random.choice(SENTENCES[kind])}\n")
    path.write_text("\n".join(cues), encoding="utf-8")


def write_spans(path: Path, source_column: str, rows: Iterable[tuple[str, range, str]]) -> None:
    lines = [f"{source},{slots.start * SLOT_S},{slots.stop * SLOT_S},{view}\n" for source, slots, view in rows]
    path.write_text(f"{source_column},start_s,end_s,view\n" + "".join(lines), encoding="utf-8")


def name_of(index: int) -> str:
    return f"{index:03}"


def write_edited(scripts: Sequence[Script], pictures: dict[str, list[Frames]], folder: Path, seed: int) -> None:
    """videos/NAME.mp4 with NAME.srt, and the true shots.csv. The picture changes only when the view does."""
    random = np.random.default_rng(seed)
    videos = folder / "videos"
    videos.mkdir(parents=True, exist_ok=True)
    for index, script in enumerate(scripts):
        shots: list[Frames] = []
        for slots, view in script.shots():
            choices = (pictures[view][i] for i in random.permutation(len(pictures[view])))
            picture = next(choice for choice in choices if not shots or change(shots[-1][-1], choice[0]) >= MIN_CUT)
            shots.append(play(picture, len(slots)))
        encode(with_marks(np.concatenate(shots), script), videos / f"{name_of(index)}.mp4")
        write_narration(script, random, videos / f"{name_of(index)}.srt")
    rows = ((f"{name_of(index)}.mp4", *shot) for index, script in enumerate(scripts) for shot in script.shots())
    write_spans(folder / "shots.csv", "file", rows)


def write_takes(scripts: Sequence[Script], pictures: dict[str, list[Frames]], folder: Path, seed: int) -> None:
    """NAME/ego.mp4, exo.mp4 and narration.srt, and labels.csv with each slot's best view. Both cameras see the mark."""
    random = np.random.default_rng(seed)
    for index, script in enumerate(scripts):
        take = folder / name_of(index)
        take.mkdir(parents=True, exist_ok=True)
        for view, choices in pictures.items():
            picture = choices[random.integers(len(choices))]
            encode(with_marks(play(picture, len(script.ego)), script), take / f"{view}.mp4")
        write_narration(script, random, take / "narration.srt")
    rows = (
        (name_of(index), range(slot, slot + 1), VIEWS[ego])
        for index, script in enumerate(scripts)
        for slot, ego in enumerate(script.ego.tolist())
    )
    write_spans(folder / "labels.csv", "take", rows)
