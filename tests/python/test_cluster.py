"""Shards, and ranks under mpirun and Slurm, on generated videos that cut between two test patterns."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from safetensors.numpy import load_file
from slurm import one_node_slurm
from support import ROOT, log_of, read_rows, slow

# Two layers, dropout, and a batch that neither the ranks nor the micro-batch divide.
TRAINING = ["--config=tiny", "--set=model.layers=2", "--set=train.batch=17", "--set=train.micro_batch=5"]
TRAINING += ["--set=train.validation_share=0.4", "--set=train.patience=1000", "--device=cpu"]


def labelling(site):
    return [site / "videos", "--classifier", site / "cheap", "-o", "corpus"]


def contents(corpus):
    files = [*Path(corpus).glob("*/*.safetensors"), Path(corpus, "corpus.json")]
    return {file.relative_to(corpus): file.read_bytes() for file in files if file.parent.name != "index"}


def test_shards_at_once_and_a_killed_one_again_give_the_whole_corpus(sav, bin_dir, site):
    command = [bin_dir / "sav-pseudolabel", *labelling(site)]
    with subprocess.Popen([*command, "--shard", "0/3"]) as doomed:
        while doomed.poll() is None and not list(Path().glob("corpus/videos/*.safetensors")):
            time.sleep(0.002)
        doomed.kill()
    array = {"SLURM_ARRAY_TASK_MIN": "1", "SLURM_ARRAY_TASK_MAX": "3", "SLURM_ARRAY_TASK_COUNT": "3"}
    tasks = [
        subprocess.Popen([*command, "--csv", f"{i}.csv"], env=os.environ | array | {"SLURM_ARRAY_TASK_ID": str(i + 1)})
        for i in range(3)
    ]
    assert [task.wait() for task in tasks] == [0, 0, 0]
    shares = [{row["video"] for row in read_rows(Path(f"{i}.csv"))} for i in range(3)]
    assert all(shares)
    assert sum(map(len, shares)) == len(list(site.glob("videos/*")))
    assert contents("corpus") == contents(site / "corpus")
    assert not Path("corpus/shots.html").exists()
    sav("pseudolabel", *labelling(site), "--shard", "1/3", "--csv", "again.csv")
    assert Path("again.csv").read_text() == Path("1.csv").read_text()


def test_an_empty_shard_succeeds_and_a_doubtful_one_is_refused(sav, site):
    assert "has 0 of 8" in sav("pseudolabel", *labelling(site), "--shard", "5/100000").stderr
    for shard in ("3/3", "-1/3", "0/0", "3", "1/3x", ""):
        assert "I from 0 to N - 1" in sav("pseudolabel", *labelling(site), "--shard", shard, code=2).stderr
    rerun = {
        f"SLURM_ARRAY_TASK_{name}": value for name, value in {"ID": "5", "MIN": "5", "MAX": "6", "COUNT": "2"}.items()
    }
    assert "--shard" in sav("pseudolabel", *labelling(site), env=rerun, code=2).stderr
    assert not Path("corpus").exists()


def test_the_index_follows_the_corpus(sav, site):
    shutil.copytree(site / "corpus", "corpus", ignore=shutil.ignore_patterns("index"))

    def train():
        run = sav("train", "detector", "corpus", *TRAINING, "--set=train.max_steps=1", "-o", "model", "--force")
        return next(line for line in run.stderr.splitlines() if line.startswith("Training on"))

    before = train()
    first, *others = sorted(Path("corpus/videos").iterdir())
    for other in others:  # Two videos alone may give the same counts.
        shutil.copy(first, other)
    indexed = train()
    next(Path("corpus/index").iterdir()).write_bytes(b"damaged")
    assert train() == indexed != before


@pytest.fixture
def ranks(bin_dir, tmp_path, monkeypatch):
    """Starts a tool under mpirun. Whatever is left of it is killed afterwards."""
    monkeypatch.chdir(tmp_path)
    started = []

    def start(count, tool, *arguments, env=None):
        command = ["mpirun", "-n", str(count), bin_dir / f"sav-{tool}", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        started.append(subprocess.Popen(command, env=os.environ | (env or {}), **options))
        return started[-1]

    yield start
    for job in started:
        for rank in processes_of(job) if job.poll() is None else []:
            os.kill(rank, signal.SIGKILL)
        job.communicate()


def processes_of(job):
    """The ranks, in order: the children of the launcher's proxy."""

    def children(pid):
        return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    return [rank for proxy in children(job.pid) for rank in children(proxy)]


def finish(job, code=0):
    output = job.communicate(timeout=120)[0]
    assert (job.returncode != 0) if code is None else (job.returncode == code), output
    return output


def assert_same_training(a, b):
    for ours, theirs in zip(log_of(a), log_of(b), strict=True):
        for figure in ("step", "loss", "validation_loss"):
            assert ours.get(figure) == pytest.approx(theirs.get(figure), abs=1e-4)
    first, second = (load_file(Path(folder, "last.safetensors")) for folder in (a, b))
    # Adam magnifies the rounding of a gradient that is truly zero, as a key's bias has.
    for name in (name for name in first if name.startswith("parameter.") and name.endswith(".weight")):
        assert first[name] == pytest.approx(second[name], abs=1e-3), name


def test_two_ranks_train_and_evaluate_as_one_does(sav, ranks, site):
    sav("train", "detector", site / "corpus", *TRAINING, "-o", "one")
    output = finish(ranks(2, "train", "detector", site / "corpus", *TRAINING, "-o", "two"))
    assert output.count("Step 60") == output.count("Wrote") == 1
    assert log_of("one")[-1]["loss"] < log_of("one")[1]["loss"]
    assert_same_training("one", "two")

    evaluation = ["--corpus", site / "corpus", "--model", "one", "--device=cpu"]
    table = sav("eval", *evaluation, "--json", "one.json", "--quiet").stdout
    assert finish(ranks(2, "eval", *evaluation, "--json", "two.json", "--quiet")) == table
    assert json.loads(Path("one.json").read_text())["auc"] == json.loads(Path("two.json").read_text())["auc"]


@pytest.mark.parametrize(
    ("fate", "message"),
    [(signal.SIGKILL, "BAD TERMINATION"), slow(signal.SIGSTOP, "has been silent"), (signal.SIGTERM, "Saved at step")],
)
def test_a_lost_rank_ends_the_job_which_goes_on_with_other_ranks(sav, ranks, site, fate, message):
    command = ["detector", site / "corpus", *TRAINING]
    job = ranks(2, "train", *command, "--set=train.max_steps=100000", "-o", "broken", env={"SAV_RANK_TIMEOUT": "3"})
    next(line for line in job.stdout if line.startswith("Step 40"))
    os.kill(processes_of(job)[1], fate)
    assert message in finish(job, code=None)
    end = f"--set=train.max_steps={log_of('broken')[-1]['step'] + 40}"
    assert "Going on from step" in finish(
        ranks(3 if fate == signal.SIGKILL else 1, "train", *command, end, "-o", "broken")
    )
    sav("train", *command, end, "-o", "unbroken")
    assert_same_training("broken", "unbroken")


@pytest.mark.parametrize(("launcher", "code"), [([], -signal.SIGHUP), (["nohup"], 1)])
def test_a_hangup_ends_training_unless_it_is_under_nohup(bin_dir, site, tmp_path, launcher, code):
    endless = [bin_dir / "sav-train", "detector", site / "corpus", *TRAINING, "--set=train.max_steps=100000"]
    command = ["env", "--default-signal=HUP", *launcher, *endless, "-o", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if line.startswith("Step"))
        run.send_signal(signal.SIGHUP)
        run.send_signal(signal.SIGTERM)
        run.communicate()
    assert run.returncode == code


def test_ranks_that_cannot_work_together_say_so(sav, ranks, site):
    assert "runs in one process" in finish(ranks(2, "train", "starter", "sentences.csv", "-o", "model"), code=2)
    apart = sav("train", "detector", site / "corpus", "-o", "model", env={"SLURM_STEP_NUM_TASKS": "2"}, code=2)
    assert "--mpi=pmi2" in apart.stderr


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """Submits a template to a private one-node Slurm, on its CPUs, and waits for it."""
    if os.geteuid() != 0 or not all(map(shutil.which, ("slurmctld", "slurmd", "munged"))):
        pytest.skip("this needs Debian's slurm-wlm, and root to start it")
    monkeypatch.chdir(tmp_path)
    with one_node_slurm(tmp_path / "slurm") as environment:

        def submit(template, options, *arguments, env=None):
            small = ["--wait", "--gres=none", "--cpus-per-task=1", "--mem=1G", *options.split()]
            command = ["sbatch", *small, ROOT / "scripts/slurm" / template, *arguments]
            variables = environment | {"SAV_CHECKOUT": str(ROOT)} | (env or {})
            result = subprocess.run(command, env=variables, timeout=180, check=False)
            assert result.returncode == 0, [log.read_text() for log in Path().glob("**/*.log")]

        yield submit


def test_the_slurm_templates_label_and_train(sav, slurm, site):
    slurm("label.sbatch", "--array=0-2", *labelling(site))
    assert contents("corpus") == contents(site / "corpus")
    shutil.rmtree("corpus/videos")
    slurm("label.sbatch", "--array=1", *labelling(site), env={"SHARDS": "3"})
    assert 0 < len(list(Path("corpus/videos").iterdir())) < len(list(site.glob("videos/*")))

    slurm("ranks.sbatch", "--ntasks-per-node=2", "sav-train", "detector", site / "corpus", *TRAINING, "-o", "two")
    assert next(Path().glob("sav-ranks-*.log")).read_text().count("Step 60") == 1
    sav("train", "detector", site / "corpus", *TRAINING, "-o", "one")
    assert_same_training("one", "two")
