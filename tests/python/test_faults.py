"""Killed runs, full disks, read-only folders, runs at once and damaged files.

SAV_KILLS is how many times each of the four jobs is killed in the slow test.
"""

import hashlib
import os
import random
import resource
import shutil
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from loopback_hub import serve
from material import FRAME_MODEL, model_folder
from safetensors.numpy import load_file
from support import cut_between_cameras

KILLS = int(os.environ.get("SAV_KILLS", "2"))
TINY = "--config=tiny --set=frames.per_second=1"
# Root writes everywhere, unless it gives that up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []


def contents(folder):
    """Without what is only a note to a later run, and so may or may not have been written."""
    notes = {"hashes", ".locks", ".no_exist"}
    files = (path for path in Path(folder).rglob("*") if path.is_file() and not notes & set(path.parts))
    return {str(path.relative_to(folder)): hashlib.sha1(path.read_bytes()).hexdigest() for path in files}


@dataclass
class Job:
    """A command that writes to out/, in which an earlier one has left something."""

    bin_dir: Path
    command: str
    earlier: str
    env: dict = field(default_factory=dict)

    def start(self, command=None, before=(), **options):
        tool, *arguments = (command or self.command).split()
        words = [*before, self.bin_dir / f"sav-{tool}", *arguments, "--quiet"]
        return subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=os.environ | self.env, **options)

    def run(self, command=None, **options):
        with self.start(command, **options) as process:
            self.errors = process.stderr.read()
        return process.returncode

    def rehearse(self):
        assert self.run(self.earlier) == 0, self.errors
        shutil.copytree("out", "earlier", symlinks=True)
        began = time.monotonic()
        assert self.run() == 0, self.errors
        self.seconds, self.before, self.after = time.monotonic() - began, contents("earlier"), contents("out")
        assert self.before != self.after
        self.reset()

    def reset(self):
        shutil.rmtree("out")
        shutil.copytree("earlier", "out", symlinks=True)

    def check_recovery(self):
        """Every file is the earlier one or the finished one, and a rerun finishes."""
        found = contents("out")
        assert found.keys() >= self.before.keys()
        for name, digest in found.items():
            if name.endswith((".partial", ".incomplete")) or digest in (self.before.get(name), self.after.get(name)):
                continue
            # Only training has results on the way.
            assert self.command.startswith("train"), name
            assert not name.endswith(".safetensors") or load_file(Path("out", name))
        assert self.run() == 0, self.errors
        assert contents("out") == self.after
        self.reset()


@pytest.fixture(scope="module")
def footage(bin_dir, tiny_starter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    (folder / "starter").symlink_to(tiny_starter)
    for index in range(4):
        cut_between_cameras(folder / f"videos/{index}.mp4", index, 17)
    (folder / "videos/0.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nLook closely.\n")
    select = "select --model=starter --ego videos/1.mp4 --exo videos/2.mp4"
    for command in (
        f"pseudolabel videos -o corpus --classifier=starter {TINY}",
        f"train detector corpus -o detector --classifier=starter {TINY} --set=train.max_steps=2 --cache=cache",
        f"{select} --pin 1@0-5 --pin 2@5-9 -o new.json --cache=cache",
        f"{select} --pin 2 -o old.json --cache=cache",
    ):
        job = Job(bin_dir, command, "")
        assert job.run(cwd=folder) == 0, job.errors
    return folder


@pytest.fixture(params=["label", "train", "download", "export"])
def job(request, bin_dir, footage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    label = f"pseudolabel --classifier={footage}/starter -o out {TINY}"
    train = f"train detector {footage}/corpus -o out {TINY} --cache=cache --set=train.validate_every=5"
    export = "-o out/cut.mp4 -o out/cut.otio -o out/cut.edl -o out/cut.html --force"
    fetch = f"summarize {footage}/videos/1.mp4 --keep=4s -o cut.json --force --cache=cache"
    fetch += " --set=frames.per_second=1 --set=frames.encoder"
    commands = {
        "label": [f"{label} {footage}/videos/{files}" for files in ("", "3.mp4")],
        "train": [f"{train} --set=train.patience=99 --set=train.max_steps={steps}" for steps in (100, 5)],
        "download": [f"{fetch}=acme/new", f"{fetch}=acme/old"],
        "export": [f"select --edit {footage}/{edit}.json {export}" for edit in ("new", "old")],
    }
    job = Job(bin_dir, *commands[request.param])
    if request.param != "download":
        job.rehearse()
        yield job
        return
    with serve(model_folder(FRAME_MODEL)) as address:
        job.env = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path / "out"), "HF_TOKEN": "none"}
        job.env |= {"HF_HUB_OFFLINE": "0", "no_proxy": "127.0.0.1"}
        job.rehearse()
        yield job


def kill_and_recover(job, times, chance):
    while times:
        with job.start() as process:
            time.sleep(chance.uniform(0.1, 1) * job.seconds)
            process.kill()
        times -= process.returncode == -9
        job.check_recovery()


@pytest.mark.slow
def test_a_job_survives_many_kills(job):
    kill_and_recover(job, KILLS, random.Random(1))


def test_a_job_survives_a_kill_a_full_disk_and_a_read_only_folder(job):
    kill_and_recover(job, 1, random.Random(0))

    # A limit on a file's size fails a write halfway, as a full disk does, and needs no privilege.
    assert job.run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))) == 1, job.errors
    assert "/out" in job.errors or " out/" in job.errors
    assert "free some space" in job.errors
    assert not list(Path("out").rglob("*.partial"))
    job.check_recovery()

    subprocess.run(["chmod", "-R", "a-w", "out"], check=True)
    assert job.run(before=AS_A_USER) in (1, 2)
    assert "cannot write" in job.errors
    assert "another folder" in job.errors
    assert contents("out") == job.before
    subprocess.run(["chmod", "-R", "u+w", "out"], check=True)


def test_a_read_only_corpus_and_model_can_be_used(sav, bin_dir, footage):
    for name in ("corpus", "detector"):
        shutil.copytree(footage / name, name, ignore=shutil.ignore_patterns("index"))
    subprocess.run(["chmod", "-R", "a-w", "corpus", "detector"], check=True)
    options = f"--classifier={footage}/starter {TINY} --set=train.max_steps=2 --cache=cache"
    job = Job(bin_dir, f"train detector corpus -o new {options}", "")
    assert job.run(before=AS_A_USER) == 0, job.errors
    assert contents("new") == contents("detector")
    subprocess.run(["chmod", "-R", "u+w", "corpus", "detector"], check=True)


def test_runs_at_once_share_a_cache(sav, bin_dir, cameras, tiny_starter):
    job = Job(bin_dir, f"select {cameras[0]} {cameras[1]} --no-transcribe --model={tiny_starter}", "")
    caches = {"first": "shared", "second": "shared", "alone": "own"}
    runs = [job.start(f"{job.command} --cache={cache} -o {name}/cut.json") for name, cache in caches.items()]
    for run in runs:
        errors = run.communicate()[1]
        assert run.returncode == 0, errors
    assert contents("first") == contents("second") == contents("alone")
    assert contents("shared") == contents("own")


def damage(path, how):
    data = bytearray(path.read_bytes())
    if how == "flipped":
        # In JSON, so that it still parses.
        word = {"corpus.json": b'"per_second": 1', "store.json": b"features"}.get(path.name)
        data[data.index(word) + len(word) - 1 if word else -2] ^= 2
    path.write_bytes(data[: len(data) // 2] if how == "cut" else data)


@pytest.mark.parametrize("how", ["cut", "flipped"])
def test_a_damaged_cache_is_made_again(sav, camera_file, how, tiny_starter):
    cameras = [camera_file("a.mp4", 0, 9), camera_file("b.mp4", 1, 9)]
    Path("talk.csv").write_text("start,text\n1,Look closely.\n")
    command = ["select", "--model", tiny_starter, *cameras, "--narration", "talk.csv", "--cache", "cache", "-o"]
    sav(*command, "before/cut.json")
    whole = {name: digest for name, digest in contents("cache").items() if not name.endswith("recipe.json")}
    kinds = {name.partition("/")[0].partition("-")[0] for name in whole}
    assert kinds == {"store.json", "frames", "text", "sound", "speech"}
    for path in [*Path("cache/hashes").glob("*"), *(Path("cache", name) for name in whole)]:
        damage(path, how)
    assert "will be made again" in sav(*command, "after/cut.json").stderr
    assert contents("after") == contents("before")
    assert contents("cache").items() >= whole.items()


@pytest.mark.parametrize("how", ["cut", "flipped"])
def test_a_damaged_model_checkpoint_or_corpus_is_named(sav, footage, how):
    train = f"train detector corpus -o detector --classifier={footage}/starter {TINY} --set=train.max_steps=3".split()
    commands = {
        "detector/model.safetensors": ["select", footage / "videos/1.mp4", "--model", "detector", "-o", "cut.json"],
        "detector/last.safetensors": train,
        **{f"corpus/{files}": train for files in ("corpus.json", "videos/*", "frames-*/*.saf*", "text-*/*.saf*")},
    }
    for name in ("corpus", "detector"):
        shutil.copytree(footage / name, name)
    for pattern, command in commands.items():
        path = min(Path().glob(pattern))
        damage(path, how)
        assert str(path) in sav(*command, code=2).stderr.splitlines()[-1]
        shutil.copy(footage / path, path)


def test_results_that_cannot_be_printed_are_a_failure(sav, bin_dir):
    Path("p.csv").write_text("view,previous_view,p_ego\nego,exo,0.9\nexo,exo,0.2\n")
    with open("/dev/full", "w") as full:
        command = [bin_dir / "sav-eval", "--predictions", "p.csv"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert result.returncode == 1
    assert "standard output" in result.stderr


def test_a_pipe_is_never_replaced(sav, footage):
    os.mkfifo("cut.json")
    assert "is a pipe" in sav("select", "--edit", footage / "new.json", "-o", "cut.json", "--force", code=2).stderr
    assert Path("cut.json").is_fifo()
