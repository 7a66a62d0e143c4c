"""From edited videos to an edit. On minutes of video these are smoke tests: they show that the chain works."""

import json
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from safetensors import safe_open
from support import ROOT, Edit, best_view_agreement, environment_with_cache, log_of, page_data, read_rows

TINY = ["--config", "tiny", "--device", "cpu", "--set", "train.patience=99", "--set", "train.max_steps=200"]


def header_of(model):
    with safe_open(model / "model.safetensors", "np") as file:
        return json.loads(file.metadata()["sav"])


@pytest.fixture(scope="module")
def unbroken(bin_dir, site, tmp_path_factory):
    """A detector whose training was never stopped."""
    folder = tmp_path_factory.mktemp("unbroken") / "detector"
    subprocess.run([bin_dir / "sav-train", "detector", site / "corpus", *TINY, "-o", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def taught(shared_data, cache, tmp_path_factory):
    """The folder in which every command of "Teach it your style" has been run."""
    folder = tmp_path_factory.mktemp("teach")
    (folder / "my-videos").symlink_to(shared_data / "edited")
    (folder / "shoot").symlink_to(shared_data / "multicam/cooking")
    (folder / "takes").symlink_to(shared_data / "multicam")
    (folder / "switch-a-view").symlink_to(cache)
    commands = re.findall(r"^    scripts/run (.+)$", (ROOT / "docs/teach.md").read_text(), re.MULTILINE)
    assert 4 <= len(commands) < 10
    for command in commands:
        if "--edit review.json" in command:  # What Save gives when nothing was changed.
            (folder / "review.json").write_text(page_data(folder / "review.html")["edit"]["file"])
        line = f"{shlex.quote(str(ROOT / 'scripts/run'))} {command}"
        subprocess.run(line, shell=True, cwd=folder, env=environment_with_cache(folder), check=True)
    return folder


@pytest.mark.slow
def test_the_guide_ends_in_edits_a_log_and_a_plot(taught):
    assert (taught / "cut.otio").exists()
    assert (taught / "better.otio").exists()
    assert "before" in json.loads((taught / "my-editor/agreement.json").read_text())["scorers"]
    assert log_of(taught / "my-editor")[-1]["step"] < 2000
    log = log_of(taught / "my-detector")
    assert log[-1]["loss"] < log[1]["loss"]
    assert not any(row["best"] for row in log[-8:])
    assert len(ElementTree.parse(taught / "my-detector/curves.svg").findall(".//{*}polyline")) == 5


@pytest.mark.parametrize("model", ["my-detector", "my-selector"])
@pytest.mark.slow
def test_an_edit_keeps_the_pace_of_the_training_videos(sav, taught, model):
    result = sav("select", *sorted(taught.glob("shoot/*.mp4")), "--model", taught / model, "-o", "cut.json")
    learned = float(re.search(r"the model learned ([\d.]+)", result.stderr)[1])
    sav("pseudolabel", taught / "my-videos", "-o", taught / "my-corpus", "--csv", "shots.csv")
    shots = read_rows(Path("shots.csv"))
    minutes = sum(float(shot["end_s"]) - float(shot["start_s"]) for shot in shots) / 60
    assert learned == pytest.approx((len(shots) - len({shot["video"] for shot in shots})) / minutes, rel=0.15)
    assert (len(Edit("cut.json").shots) - 1) / 0.5 == pytest.approx(learned, rel=0.25)


@pytest.mark.parametrize("take", ["cooking", "bike_repair"])
@pytest.mark.slow
def test_a_model_from_ten_minutes_of_video_does_not_spoil_an_edit(sav, taught, shared_data, take):
    select = ["select", *sorted(shared_data.glob(f"multicam/{take}/*.mp4")), "--model", taught / "my-detector"]
    sav(*select, "-o", "cut.json")
    edit = Edit("cut.json")
    assert best_view_agreement(edit, shared_data, take) >= 0.75
    learned = header_of(taught / "my-detector")["measurements"]["style"]["ego_share"]
    assert edit.seconds("ego") / 30 == pytest.approx(learned, abs=0.15)
    sav(*select, "--close-up-bias=-1.5", "-o", "wider.json")
    assert Edit("wider.json").seconds("ego") < edit.seconds("ego") - 3


def test_evaluation_leaves_out_what_was_trained_on_and_can_be_repeated_from_its_predictions(sav, site, unbroken):
    model = ("--corpus", site / "corpus", "--model", unbroken)
    result = sav("eval", *model, "--json", "a.json", "--save-predictions", "p.csv")
    sav("eval", "--predictions", "p.csv", "--json", "b.json")
    first, second = (json.loads(Path(name).read_text()) for name in ("a.json", "b.json"))
    assert first["auc"] == second["auc"]
    assert "Leaving out the 7 videos" in result.stderr
    assert first["scorers"]["detector"]["held_out"]
    assert "There are no intervals" in result.stdout
    assert list(first["scorers"]) == ["detector", "all-ego", "all-exo", "random", "last-frame"]
    assert first["scorers"]["all-ego"]["accuracy"] == first["scorers"]["last-frame"]["auc"] == 50


def test_a_score_on_the_videos_that_chose_the_best_step_says_so(sav, site):
    options = ["--config=tiny", "--set=teach.test_share=0", "--set=teach.alone=true"]
    sav("train", "detector", site / "corpus", *options, "-o", "model")
    assert "not held out" in sav("eval", "--corpus", site / "corpus", "--model", "model", "--json", "a.json").stdout
    scores = json.loads(Path("a.json").read_text())["scorers"]["detector"]
    assert not scores["held_out"]
    assert scores["auc"] == pytest.approx([row for row in log_of("model") if row["best"]][-1]["auc"], abs=0.1)


def test_folds_score_every_video_and_a_study_agrees(sav, site):
    options = ["--config=tiny"]
    sav("eval", "--corpus", site / "corpus", "--folds", 3, *options, "--json", "a.json", "--save-predictions", "p.csv")
    assert len({row["video"] for row in read_rows(Path("p.csv"))}) == 8
    Path("study.json").write_text(json.dumps({"corpus": str(site / "corpus"), "folds": 3, "only": ["table1"]}))
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "empty"}
    assert (
        "CLIP cannot be fetched" in sav("eval", "--study", "study.json", *options, "-o", "report", env=offline).stderr
    )
    aucs = {row["model"]: row["value"] for row in read_rows(Path("report/table1.csv")) if row["metric"] == "auc"}
    assert float(aucs["Detector"]) == pytest.approx(json.loads(Path("a.json").read_text())["auc"], abs=1e-3)
    assert "Retrieval-F, corpus features" in aucs
    headers = map(header_of, Path("report/models/detector").glob("fold-*"))
    assert sorted(len(header["trained_on"] + header["validated_on"]) for header in headers) == [5, 5, 6]
    assert "1 source" in sav("eval", "--corpus", site / "corpus", "--folds", 2, "--set=teach.source=mp4", code=2).stderr


def test_evaluation_keeps_to_the_sources_that_training_was_given(sav, site):
    sav("train", "detector", site / "corpus", "--config=tiny", "--set=teach.source=mp4$|^[0-5]", "-o", "model")
    assert header_of(Path("model"))["settings"]["teach"]["source"] == "mp4$|^[0-5]"
    # Under this pattern all clips are of one source, so none is unseen.
    evaluate = ("eval", "--corpus", site / "corpus", "--model", "model")
    sav(*evaluate)
    assert "was trained on every video" in sav(*evaluate, "--set=teach.source=mp4", code=2).stderr


def test_a_corpus_without_switches_is_refused(sav, cameras, tiny_starter):
    sav("pseudolabel", *cameras, "--config=tiny", "--classifier", tiny_starter, "--no-transcribe", "-o", "corpus")
    for command in ("train detector corpus -o model", "eval --corpus corpus --folds 2"):
        assert "has no switch" in sav(*command.split(), "--config=tiny", code=2).stderr
    assert not Path("model").exists()


@pytest.mark.slow
def test_the_starter_is_evaluated_on_true_labels_and_on_takes(sav, taught, shared_data):
    corpus = ("eval", "--corpus", taught / "my-corpus", "--save-predictions")
    sav(*corpus, "pseudo.csv")
    sav(*corpus, "true.csv", "--truth", shared_data / "edited/shots.csv")
    pseudo, true = read_rows(Path("pseudo.csv")), read_rows(Path("true.csv"))
    assert [row["view"] for row in true] != [row["view"] for row in pseudo]
    # Few of these videos have words, so only the next-view head can tell their samples apart.
    assert len({row["p_ego"] for row in true}) > len(true) / 2
    result = sav("eval", "--labels", shared_data / "multicam/best_view.csv", "--json", "takes.json")
    assert json.loads(Path("takes.json").read_text())["auc"] > 70
    assert "last-frame, paper's history" in result.stdout


@pytest.mark.slow
def test_a_detector_learns_from_under_an_hour_of_real_vlogs(sav, shared_data):
    sav("pseudolabel", shared_data / "vlogs", "-o", "vlogs")
    result = sav("eval", "--corpus", "vlogs", "--folds", 5, "--set", "teach.source=s[0-9]+", "--json", "a.json")
    print(result.stdout)
    scorers = json.loads(Path("a.json").read_text())["scorers"]
    assert scorers["detector"]["auc"] >= 66
    assert scorers["detector"]["switch"]["auc"] > 50
    assert "the starter goes by the words alone" in result.stderr

    Path("study.json").write_text(json.dumps({"corpus": "vlogs", "folds": 5, "only": ["table1"]}))
    sav("eval", "--study", "study.json", "--set=teach.source=s[0-9]+", "--set=retrieval.encoder=", "-o", "report")
    rows = {row["model"]: row for row in read_rows(Path("report/table1.csv")) if row["metric"] == "auc"}
    assert [float(rows["Detector"][key]) for key in ("value", "low", "high")] == pytest.approx(
        [scorers["detector"]["auc"], *scorers["detector"]["intervals"]["auc"]], abs=1e-3
    )
    assert rows["Detector"]["p_value"] == ""
    assert float(rows["All-ego"]["p_value"]) < 0.05


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_resumed_run_equals_an_unbroken_one(sav, bin_dir, site, unbroken, stop):
    command = ["detector", site / "corpus", *TINY]
    with subprocess.Popen([bin_dir / "sav-train", *command, "-o", "broken"], stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if line.startswith("Step 40"))
        run.send_signal(stop)
        assert ("Saved at step" in run.stderr.read()) == (stop != signal.SIGKILL)
    assert log_of("broken")[-1]["step"] < 200
    assert "Going on from step" in sav("train", *command, "-o", "broken").stderr
    for name in ("last.safetensors", "model.safetensors", "log.jsonl"):
        assert Path("broken", name).read_bytes() == (unbroken / name).read_bytes(), name


def test_a_run_with_other_settings_is_not_resumed(sav, site):
    command = ["detector", site / "corpus", "--config", "tiny", "-o", "model"]
    sav("train", *command)
    assert "--force" in sav("train", *command, "--set", "train.rate=0.01", code=2).stderr
    sav("train", *command, "--set", "train.max_steps=80")
    assert [row["step"] for row in log_of("model")] == [0, 20, 40, 60, 80]


def test_a_loss_that_is_not_finite_keeps_the_last_good_model(sav, site):
    wild = ["--config", "tiny", "--set", "train.rate=1e6"]
    assert "not finite" in sav("train", "detector", site / "corpus", *wild, "-o", "model", code=1).stderr
    sav("eval", "--corpus", site / "corpus", "--model", "model")


@pytest.mark.slow
def test_the_papers_model_takes_steps_at_batch_48(sav, taught):
    quick = ["train.max_steps=2", "train.warmup_steps=0", "train.validation_samples=8"]
    sav("train", "detector", taught / "my-corpus", "--config", "paper", *(f"--set={s}" for s in quick), "-o", "paper")
    before, after = log_of("paper")
    assert (after["step"], after["rate"]) == (2, 1e-6)
    assert after["validation_loss"] != before["validation_loss"]
    assert Path("paper/model.safetensors").stat().st_size > 8 * 12 * 768**2 * 4


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("gone,0,4,ego,", ["gone", "no such folder"]),
        ("cooking,4,2,ego,", ["line 2"]),
        ("cooking,2,50,ego,", ["line 2", "0:08.0"]),
        ("cooking,0,4,ego,cam09", ["line 2", "cam09"]),
        ("cooking,0,4,ego,", ["1 take", "held out"]),
    ],
)
def test_bad_best_view_labels_are_named(sav, cameras, tiny_starter, rows, words):
    shutil.copytree(cameras[0].parent, "cooking")
    Path("labels.csv").write_text(f"take,start_s,end_s,view,best_exo\n{rows}\n")
    arguments = ["labels.csv", "--takes", ".", "--from-scratch", "--classifier", tiny_starter, "-q", "-o", "model"]
    message = sav("finetune", *arguments, code=2).stderr
    assert all(word in message for word in words), message
    assert not Path("model").exists()
