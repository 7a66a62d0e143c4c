"""Plants an editing rule in generated videos (see planted.py) and checks that the real commands learn it.

Results go to OUT/SIZE/results.md and results.json; the exit code is 1 if a claim fails. A rerun skips the finished
steps. To train again on the same features, remove OUT/SIZE/runs.
"""

import argparse
import csv
import json
import shlex
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path
from statistics import fmean

import numpy as np
import planted
from planted import SLOT_S, Flags, Script

ENCODING = ("frames.per_second=1",)  # Encoding is most of the cost, and a slot's frames are alike.
ONE_SAMPLE_PER_SLOT = f"sample.stride_s={SLOT_S}"
MIN_PSEUDO_LABEL_AGREEMENT = 95
MIN_TEACHING_GAIN = 10  # In percent of the shoot.
CUT_RATE_TOLERANCE = 0.25
TICKS_PER_SLOT = 8  # How finely views are compared over time.


@dataclass(frozen=True)
class Size:
    sets: dict[str, tuple[int, int]]  # Videos, and slots in each.
    history: tuple[str, ...]  # Settings for what a sample holds.
    steps: int
    short_steps: int  # For shuffled labels and fine-tuning.
    labels: int
    seeds: int
    detector_seeds: int  # For the detector and its ablations.
    # Thresholds, in AUC points.
    oracle_gap: float
    ablation_tolerance: float
    chance_tolerance: float
    pretraining_gain: float
    edit_share: float  # In percent of the shoot; chance is 50.


SIZES = {
    "full": Size(
        sets={"train": (22, 75), "test": (6, 75), "opposite": (8, 40), "train_takes": (4, 20), "test_takes": (3, 60)},
        history=(),
        steps=800,
        short_steps=100,
        labels=40,
        seeds=3,
        detector_seeds=1,
        oracle_gap=5,
        ablation_tolerance=4,
        chance_tolerance=7,
        pretraining_gain=5,
        edit_share=65,
    ),
    # Too few samples to learn which of eight sentences matters, so the history is one slot.
    "small": Size(
        sets={"train": (24, 45), "test": (4, 60), "opposite": (6, 20), "train_takes": (4, 10), "test_takes": (2, 40)},
        history=(f"sample.frames_s={SLOT_S}", "sample.past_rows=1"),
        steps=200,
        short_steps=40,
        labels=24,
        seeds=2,
        detector_seeds=3,
        oracle_gap=8,
        ablation_tolerance=6,
        chance_tolerance=13,
        pretraining_gain=1,
        edit_share=60,
    ),
}


@dataclass(frozen=True)
class Claim:
    name: str
    measured: str
    required: str
    passed: bool


def draw_scripts(size: Size) -> dict[str, list[Script]]:
    scripts = {}
    for seed, (name, (videos, slots)) in enumerate(size.sets.items()):
        random = np.random.default_rng([seed, videos, slots])
        scripts[name] = [Script.draw(random, slots, style=-1 if name == "opposite" else 1) for _ in range(videos)]
    return scripts


def set_options(*settings: str) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def ego_ticks(spans: Iterable[tuple[float, float, str]], slots: int) -> Flags:
    """Whether each tick lies in an ego span. Spans are (start, end, view), in seconds."""
    times = (np.arange(slots * TICKS_PER_SLOT) + 0.5) * SLOT_S / TICKS_PER_SLOT
    ego = np.zeros(len(times), bool)
    for start, end, view in spans:
        ego[(start <= times) & (times < end)] = view == "ego"
    return ego


def percent_equal(first: Flags, second: Flags) -> float:
    return 100 * float(np.mean(first == second))


class Study:
    """Makes each corpus, model, score and edit when it is first asked for."""

    def __init__(self, bin_dir: Path, folder: Path, size: Size, settings: Sequence[str]) -> None:
        self.bin_dir = bin_dir
        self.folder = folder
        self.runs = folder / "runs"
        self.size = size
        self.settings = settings
        self.scripts = draw_scripts(size)

    def generate(self, data: Path) -> None:
        done = self.folder / "generated"
        if done.exists():
            return
        pictures = planted.load_pictures(data / "views")
        for seed, (name, scripts) in enumerate(self.scripts.items()):
            write = planted.write_takes if name.endswith("takes") else planted.write_edited
            write(scripts, pictures, self.folder / name, seed)
        done.touch()

    def make(self, output: Path, tool: str, *arguments: str | Path) -> Path:
        """Runs a tool whose last argument is `output`. Its log is kept only if it succeeds, and so marks it as done."""
        log = output.with_name(output.name + ".log")
        if log.exists():
            return output
        shared = [] if tool == "pseudolabel" else ["--cache", str(self.folder / "cache"), "--force"]
        command = [str(self.bin_dir / f"sav-{tool}"), *map(str, arguments), str(output), *shared]
        output.parent.mkdir(parents=True, exist_ok=True)
        started = time.monotonic()
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        transcript = f"{shlex.join(command)}\n{result.stdout}"
        if result.returncode != 0:
            sys.exit(transcript)
        log.write_text(transcript, encoding="utf-8")
        print(f"{time.monotonic() - started:6.1f} s  {output.relative_to(self.folder)}", file=sys.stderr)
        return output

    def corpus(self, name: str) -> Path:
        folder = self.folder / name
        options = [*set_options(*ENCODING), "--csv", str(folder / "pseudo_labels.csv")]
        return self.make(folder / "corpus", "pseudolabel", folder / "videos", *options, "-o")

    def training_options(self, steps: int, seed: int) -> list[str]:
        schedule = (
            f"train.max_steps={steps}",
            f"train.validate_every={steps // 10}",
            f"train.warmup_steps={steps // 10}",
            "teach.test_share=0",  # The test videos are a corpus of their own.
        )
        return ["--seed", str(seed), *set_options(ONE_SAMPLE_PER_SLOT, *self.size.history, *schedule, *self.settings)]

    def detector(self, corpus: str = "train", without: str | None = None, seed: int = 0) -> Path:
        options = self.training_options(self.size.steps, seed)
        name = f"detector_{corpus}_{seed}"
        if without:
            options += set_options(f"inputs.{without}=false")
            name += f"_without_{without}"
        return self.make(self.runs / name, "train", "detector", self.corpus(corpus), *options, "-o")

    def shuffled_detector(self, seed: int) -> Path:
        options = ["--shuffle-labels", *self.training_options(self.size.short_steps, seed)]
        return self.make(self.runs / f"shuffled_{seed}", "train", "detector", self.corpus("train"), *options, "-o")

    def selector(self, seed: int, *, pretrained: bool) -> Path:
        start = ["--detector", str(self.detector())] if pretrained else ["--from-scratch", *set_options(*ENCODING)]
        options = [*start, "--samples", str(self.size.labels), *self.training_options(self.size.short_steps, seed)]
        model = self.runs / f"selector_{'pretrained' if pretrained else 'scratch'}_{seed}"
        return self.make(model, "finetune", self.folder / "train_takes/labels.csv", *options, "-o")

    def evaluate(self, model: Path, *samples: str | Path) -> tuple[float, int]:
        """The network's balanced AUC and the number of samples."""
        options = ["--model", str(model), *set_options(ONE_SAMPLE_PER_SLOT, "teach.alone=true")]
        result = json.loads(self.make(model.with_suffix(".json"), "eval", *samples, *options, "--json").read_text())
        return result["auc"], next(iter(result["scorers"].values()))["samples"]

    def detection_auc(self, model: Path) -> float:
        auc, samples = self.evaluate(model, "--corpus", self.corpus("test"), "--truth", self.folder / "test/shots.csv")
        expected = sum(len(script.ego) - 1 for script in self.scripts["test"])
        if samples != expected:
            sys.exit(
                f"{model} was scored on {samples} samples and the oracle on {expected}, so they cannot be compared"
            )
        return auc

    def mean_detection_auc(self, without: str | None = None) -> float:
        return fmean(self.detection_auc(self.detector("train", without, s)) for s in range(self.size.detector_seeds))

    def selection_auc(self, model: Path) -> float:
        return self.evaluate(model, "--labels", self.folder / "test_takes/labels.csv")[0]

    def edit(self, name: str, *options: str | Path) -> list[tuple[float, float, str]]:
        """The shots of the first test take."""
        take = self.folder / "test_takes" / planted.name_of(0)
        shoot = ("--ego", take / "ego.mp4", "--exo", take / "exo.mp4", "--narration", take / "narration.srt")
        path = self.make(self.runs / f"edit_{name}.json", "select", *shoot, *options, "-o")
        edit = json.loads(path.read_text())
        rate = Fraction(edit["rate"])
        views = {camera["name"]: camera["view"] for camera in edit["cameras"]}
        return [(float(s["begin"] / rate), float(s["end"] / rate), views[s["camera"]]) for s in edit["shots"]]


def pseudo_label_claims(study: Study) -> Iterator[Claim]:
    with (study.corpus("train").parent / "pseudo_labels.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    shares = []
    for index, script in enumerate(study.scripts["train"]):
        shots = [row for row in rows if Path(row["video"]).stem == planted.name_of(index)]
        labelled = ego_ticks(((float(s["start_s"]), float(s["end_s"]), s["view"]) for s in shots), len(script.ego))
        shares.append(percent_equal(labelled, script.ego.repeat(TICKS_PER_SLOT)))
    share, least = fmean(shares), MIN_PSEUDO_LABEL_AGREEMENT
    yield Claim("Pseudo-labels are right", f"{share:.1f}% of the time", f"at least {least}%", share >= least)


def detection_claims(study: Study) -> Iterator[Claim]:
    size, test = study.size, study.scripts["test"]
    auc, oracle = study.mean_detection_auc(), planted.oracle_auc(test)
    yield Claim(
        "The detector nears the oracle",
        f"AUC {auc:.1f}",
        f"within {size.oracle_gap} of {oracle:.1f}",
        abs(auc - oracle) <= size.oracle_gap,
    )
    for cue in planted.WEIGHTS:
        cost = auc - study.mean_detection_auc(without=cue)
        expected = oracle - planted.oracle_auc(test, without=cue)
        yield Claim(
            f"Removing {cue} costs what the rule says",
            f"{cost:.1f} points",
            f"above 0 and within {size.ablation_tolerance} of {expected:.1f}",
            cost > 0 and abs(cost - expected) <= size.ablation_tolerance,
        )
    # One such model leans on the cues at random, for better or worse; only the mean is chance.
    shuffled = fmean(study.detection_auc(study.shuffled_detector(seed)) for seed in range(size.seeds))
    yield Claim(
        "Shuffled labels give chance",
        f"AUC {shuffled:.1f}, mean of {size.seeds} seeds",
        f"within {size.chance_tolerance} of 50",
        abs(shuffled - 50) <= size.chance_tolerance,
    )


def selection_claims(study: Study) -> Iterator[Claim]:
    size = study.size
    tuned, scratch = (
        fmean(study.selection_auc(study.selector(seed, pretrained=pretrained)) for seed in range(size.seeds))
        for pretrained in (True, False)
    )
    yield Claim(
        f"With {size.labels} labels, pretraining beats scratch",
        f"AUC {tuned:.1f} against {scratch:.1f}, means of {size.seeds} seeds",
        f"ahead by at least {size.pretraining_gain}",
        tuned - scratch >= size.pretraining_gain,
    )


def editing_claims(study: Study) -> Iterator[Claim]:
    shoot, least = study.scripts["test_takes"][0], study.size.edit_share
    slots = len(shoot.ego)
    # The opposite corpus is too small to earn its network a weight.
    alone = set_options("teach.alone=true")
    edits = {name: study.edit(name, "--model", study.detector(name), *alone) for name in ("train", "opposite")}
    usual, opposite = (ego_ticks(shots, slots) for shots in edits.values())
    likelier = (shoot.log_odds() > 0).repeat(TICKS_PER_SLOT)
    shares = percent_equal(usual, ~opposite), percent_equal(usual, likelier), percent_equal(opposite, ~likelier)
    yield Claim(
        "Opposite styles give opposite edits",
        "they differ {:.0f}% of the time, and follow their rules {:.0f}% and {:.0f}%".format(*shares),
        f"each at least {least}%",
        min(shares) >= least,
    )
    taught, untaught = (
        percent_equal(ego_ticks(study.edit(name, *options), slots), likelier)
        for name, options in (("taught", ["--model", str(study.detector())]), ("starter", set_options(*ENCODING)))
    )
    yield Claim(
        "A network that has earned a weight improves the starter's edit",
        f"it follows the rule {taught:.0f}% of the time, and the starter {untaught:.0f}%",
        f"ahead by at least {MIN_TEACHING_GAIN}",
        taught - untaught >= MIN_TEACHING_GAIN,
    )
    for corpus, shots in edits.items():
        rate, wanted = 60 * (len(shots) - 1) / (slots * SLOT_S), planted.cuts_per_minute(study.scripts[corpus])
        yield Claim(
            f"The edit cuts as often as the {corpus} videos",
            f"{rate:.1f} cuts a minute",
            f"within {CUT_RATE_TOLERANCE:.0%} of {wanted:.1f}",
            abs(rate / wanted - 1) <= CUT_RATE_TOLERANCE,
        )


def to_table(claims: Sequence[Claim]) -> str:
    rows = [f"| {c.name} | {c.measured} | {c.required} | {'pass' if c.passed else 'FAIL'} |\n" for c in claims]
    return "| Claim | Measured | Required | Result |\n|---|---|---|---|\n" + "".join(rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="the folder of the sav-* tools")
    parser.add_argument("data", type=Path, help="the folder that holds views/labels.csv")
    parser.add_argument("out", type=Path)
    parser.add_argument("--size", choices=SIZES, default="full")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting for every training")
    arguments = parser.parse_args()

    study = Study(arguments.bin_dir.resolve(), arguments.out / arguments.size, SIZES[arguments.size], arguments.set)
    study.generate(arguments.data)
    claims = [*pseudo_label_claims(study), *detection_claims(study), *selection_claims(study), *editing_claims(study)]
    table = to_table(claims)
    (study.folder / "results.md").write_text(table, encoding="utf-8")
    (study.folder / "results.json").write_text(json.dumps([asdict(claim) for claim in claims], indent=2) + "\n")
    print(table, end="")
    return 0 if all(claim.passed for claim in claims) else 1


if __name__ == "__main__":
    sys.exit(main())
