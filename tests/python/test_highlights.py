"""Highlight labels, training and evaluation, through the commands."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from miniatures import film
from peer_highlights import C3D
from safetensors.torch import load_file
from scipy import io, stats
from sklearn import metrics
from support import ROOT, TINY_WITH_REAL_ENCODERS, Edit, log_of, read_frames, read_rows

TINY = (*TINY_WITH_REAL_ENCODERS, "--set", "frames.patches=4", "--set", "frames.per_second=1")
SECONDS, FRAMES = 28, 140


def sets_of(path="scores.json"):
    return json.loads(Path(path).read_text())["sets"]


def marks_of(path, start):
    """Films a blue video with 4 s of red, and gives three people's marks on it, [frames, people]."""
    film(path, [("exo", start), ("ego", 4), ("exo", SECONDS - 4 - start)])
    times = (np.arange(FRAMES) + 0.5) * SECONDS / FRAMES
    return np.stack([(start - early < times) & (times < start + 4) for early in (0, 0.4, 3)], 1).astype(np.uint8)


def save_structs(path, name, rows):
    io.savemat(path, {name: np.array([tuple(row.values()) for row in rows], [(key, "O") for key in rows[0]])})


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """FPVSum, SumMe and TVSum in miniature, with their traps."""
    root = tmp_path_factory.mktemp("downloads")
    merged, raw, listed = [], [], ["video_name,youtube_id,category,split"]
    for index in range(5):
        # The list spells a name otherwise than the labels do, and one file goes by its id.
        marks = marks_of(root / "fpvsum/videos" / (f"Ski__{index}.mp4" if index else "id0.mkv"), 4 + 4 * index)
        merged.append({"Name": f"Ski_{index}", "Score": marks.mean(1, keepdims=True)})
        raw += [{"Name": f"Ski_{index}", "Label": person[:, None]} for person in marks.T]
        listed.append(f"Ski__{index},id{index},Ski,labeled")
    marks_of(root / "fpvsum/videos/Surf_5.mp4", 2)
    listed += ["Surf_5,id5,Surf,unlabeled", "Surf_gone,id6,Surf,unlabeled"]
    (root / "fpvsum/FPVSum_videolist.csv").write_text("\n".join(listed))
    save_structs(root / "fpvsum/gt_data.mat", "gt_data", merged)
    save_structs(root / "fpvsum/raw_data.mat", "raw_data", raw)

    (root / "SumMe/GT").mkdir(parents=True)
    for name, start in (("Bike Polo", 6), ("Cooking", 10)):
        marks = marks_of(root / f"SumMe/videos/{name.replace(' ', '_')}.mp4", start)
        io.savemat(root / f"SumMe/GT/{name}.mat", {"user_score": 2.0 * marks, "gt_score": marks.mean(1, keepdims=True)})
    grades = 1 + 3 * marks_of(root / "tvsum/video/-abc.mp4", 14) + np.arange(FRAMES)[:, None] // 20 % 2
    rows = [f"-abc\tVT\t{','.join(map(str, person))}\r\n" for person in grades.T]
    (root / "tvsum/ydata-tvsum50-anno.tsv").write_text("".join(rows))
    return root


def test_the_real_labels_give_the_published_figures(sav, shared_data):
    printed = sav("eval", "--highlights", shared_data / "highlights", "--json", "scores.json").stdout
    fpvsum, tvsum = sets_of()["FPVSum"], sets_of()["TVSum"]
    expected = read_rows(shared_data / "highlights/fpvsum/expected_values.csv")
    assert len(expected) == len(fpvsum["videos"]) == 56
    renamed = {"annotators": "people", "fmeasure": "pairwise_f"}
    for row in expected:
        video = fpvsum["videos"][row.pop("name")]
        for column, value in row.items():
            assert video[renamed.get(column, column)] == pytest.approx(float(value), abs=1e-6), column
    # Equal thresholds and counts leave the binary labels no freedom, if the file follows the same rule.
    for video in io.loadmat(shared_data / "highlights/fpvsum/gt_data.mat", simplify_cells=True)["gt_data"]:
        assert np.array_equal(video["Score"] >= fpvsum["videos"][video["Name"]]["threshold"], video["Binary_score"])
    assert [video["split"] for video in fpvsum["videos"].values()].count("test") == 11
    assert len(tvsum["videos"]) == 50
    assert "tau 0.177 and rho 0.204" in printed


def test_labels_are_not_stretched_over_a_trimmed_copy(sav, downloads):
    shutil.copytree(downloads / "SumMe", "SumMe")
    film(Path("SumMe/videos/Cooking.mp4"), [("exo", 9), ("ego", 4), ("exo", 12)])
    run = sav("eval", "--highlights", "SumMe", "--split", "all", *TINY, "--json", "scores.json")
    assert "Cooking.mp4: lasts 0:25.0" in run.stderr
    assert sets_of()["SumMe"]["videos_tested"] == 1


def test_the_downloads_train_a_model_whose_figures_equal_scikit_learn_and_scipy(sav, downloads):
    run = sav("eval", "--highlights", downloads, "--variants", *TINY, "-o", "report", "--json", "scores.json")
    assert "1 first-person and 2 third-person videos with labels, and 4 without" in run.stderr
    assert "0 first-person and 2 third-person videos with labels, and 0 without" in run.stderr
    assert "stretched to fit" in run.stderr
    assert "1 video not on disk, such as Surf_gone" in run.stderr
    summe = sets_of()["SumMe"]
    models = [name + stage for name in ("full", "no-unlabelled", "exo-only") for stage in ("", ", per segment")]
    assert list(summe["scorers"]) == [*models, "training-free", "random", "uniform"]
    assert [tested["videos_tested"] for tested in sets_of().values()] == [1, 1, 0]
    assert summe["scorers"]["full, per segment"]["f_measure"] > 90

    truth = io.loadmat(downloads / "SumMe/GT/Bike Polo.mat")["gt_score"].ravel()
    wanted = truth >= np.sort(truth)[::-1][int(0.15 * FRAMES)]
    rows = [row for row in read_rows(Path("report/scores.csv")) if row["set"] == "SumMe"]
    scorings = {
        name: [float(row["score"]) for row in rows if row["scorer"] == name] for name in [*models, "training-free"]
    }
    for name, scores in (scorings | {"uniform": np.isin(np.arange(14), [3, 10]) * 1.0}).items():
        kept = np.isin(np.arange(14), np.argsort(-np.array(scores), kind="stable")[:2])
        by_frame = np.repeat(scores, 10)
        expected = {
            "f_measure": 100 * metrics.f1_score(wanted, np.repeat(kept, 10)),
            "pr_area": metrics.average_precision_score(wanted, by_frame),
            "tau": stats.kendalltau(by_frame, truth).statistic,
            "rho": stats.spearmanr(by_frame, truth).statistic,
        }
        assert {key: summe["scorers"][name][key] for key in expected} == pytest.approx(expected), name
    assert Path("report/report.html").read_text().count("<img") == 2 * 12

    # TVSum's ranks are against each person.
    sav("eval", "--highlights", downloads / "tvsum", "--split", "all", *TINY, "-o", "tv", "--json", "tv.json")
    by_frame = np.repeat([float(row["score"]) for row in read_rows(Path("tv/scores.csv"))], 10)
    lines = (downloads / "tvsum/ydata-tvsum50-anno.tsv").read_text().splitlines()
    taus = [stats.kendalltau(by_frame, json.loads(f"[{line.split()[2]}]")).statistic for line in lines]
    assert sets_of("tv.json")["TVSum"]["scorers"]["training-free"]["tau"] == pytest.approx(np.mean(taus))

    model = "report/models/full"
    refused = sav("eval", "--highlights", downloads / "tvsum", "--split", "all", "--model", model, code=2)
    assert "was trained on" in refused.stderr
    video = downloads / "SumMe/videos/Bike_Polo.mp4"
    sav("summarize", video, "--model", f"{model}/per-segment", "--view", "ego", "--keep", "4s", "-o", "short.json")
    assert [shot[1:] for shot in Edit("short.json").shots] == [(6, 10)]
    assert "cannot choose views" in sav("select", video, "--model", model, "-o", "cut.json", code=2).stderr


def test_a_longer_run_resumes_and_equals_an_unbroken_one(sav, downloads):
    sav("train", "highlights", downloads, *TINY, "-o", "unbroken")
    sav("train", "highlights", downloads, *TINY, "--set", "highlights.stage2.max_steps=10", "-o", "resumed")
    assert "Going on from step 10" in sav("train", "highlights", downloads, *TINY, "-o", "resumed").stderr
    torch.testing.assert_close(
        load_file("resumed/model.safetensors"), load_file("unbroken/model.safetensors"), atol=0, rtol=0
    )
    changed = sav("train", "highlights", downloads, *TINY, "--set", "highlights.margin=1", "-o", "resumed", code=2)
    assert "other settings or data" in changed.stderr
    faster = sav("train", "highlights", downloads, *TINY, "--set", "frames.per_second=2", "-o", "resumed", code=2)
    assert "other settings or data" in faster.stderr
    sav("train", "highlights", downloads, *TINY, "--set", "highlights.sequential=false", "-o", "resumed", "--force")
    assert not Path("resumed/per-segment/model.safetensors").exists()


def test_held_out_videos_can_be_measured_and_stay_out_of_the_control(sav, downloads):
    first, second = sorted(downloads.glob("SumMe/videos/*"))
    Path("labels.csv").write_text(f"file,start_s,end_s,view,split\n{first},6,10,ego,val\n{second},10,14,exo,\n")
    sav("train", "highlights", "labels.csv", *TINY, "-o", "full")
    sav("eval", "--highlights", "labels.csv", "--split", "val", "--model", "full", *TINY, "--json", "scores.json")
    assert sets_of()["labels.csv"]["videos_tested"] == 1
    sav("train", "highlights", "labels.csv", *TINY, "--exo-only", "-o", "control")
    assert ["f_measure" in log_of(model)[-1] for model in ("full", "control")] == [True, False]
    refused = sav("eval", "--highlights", "labels.csv", "--variants", *TINY, "-o", "report", code=2)
    assert "would train on every video" in refused.stderr


def test_signed_matlab_scores_stay_signed(sav):
    save_structs("gt_data.mat", "gt_data", [{"Name": "a", "Score": np.int8([[-3], [1]])}])
    sav("eval", "--highlights", ".", "--json", "scores.json")
    assert sets_of()["FPVSum"]["videos"]["a"]["score_sum"] == -2


def test_the_paper_preset_reads_c3d_features_and_can_tune_them(sav, downloads):
    torch.manual_seed(0)
    c3d = C3D(narrower=32)
    torch.save(c3d.state_dict(), "c3d.pickle")
    for name in "abc":
        film(Path(f"{name}.mp4"), [("exo", 2), ("ego", 2), ("exo", 2)])
    Path("labels.csv").write_text("file,start_s,end_s,split\na.mp4,2,4,train\nb.mp4,2,4,val\nc.mp4,,,\n")
    settings = ["stage1.max_steps=2", "stage1.batch=1", "stage2.max_steps=1", "unlabelled_after=1"]
    command = ["train", "highlights", "labels.csv", "--config=paper", "--set=precision=fp32", "--cache", "store"]
    command += [f"--set=highlights.{setting}" for setting in settings]
    assert "--weights c3d.pickle" in sav(*command, "-o", "frozen", code=2).stderr
    sav(*command, "--weights", "c3d.pickle", "-o", "frozen")
    assert "f_measure" in log_of("frozen")[-1]

    pixels = torch.from_numpy(read_frames(Path("a.mp4"), 149, 112, "fps=8")[:, :, 18:130]).unflatten(0, (3, 16))
    stored = [load_file(path)["fc6"] for path in Path("store").glob("segments-*/*.safetensors")]
    assert min((features - c3d(pixels)).norm() / features.norm() for features in stored) < 0.02

    sav(*command, "--weights", "c3d.pickle", "--set", "highlights.c3d_rate=0.001", "-o", "tuned")
    assert torch.equal(load_file("frozen/model.safetensors")["c3d.conv1.weight"], c3d.conv1.weight)
    assert not torch.equal(
        load_file("tuned/per-segment/last.safetensors")["parameter.c3d.conv1.weight"], c3d.conv1.weight
    )
    Path("c3d.pickle").unlink()
    sav("summarize", "c.mp4", "--model", "tuned", "--keep", "2s", "-o", "short.json")
    assert Edit("short.json").json["made_with"]["highlights"] == "highlighter"


def test_a_table_as_people_save_it_gives_the_same_labels(sav, downloads):
    shutil.copy(downloads / "SumMe/videos/Cooking.mp4", "a.mp4")
    clean = "file,start_s,end_s,marked_by\na.mp4,10,14,ann|bo\na.mp4,6.2,7.5,bo\n"
    messy = "\ufeffMy marks\r\n\r\nMarked_By;End;Start;Video\r\n"
    messy += "Ann;0:14;10;a.mp4\r\n;;;\r\nBO ;14;10;./a.mp4\r\nbo;7,5;6,2;a.mp4"
    for name, text in (("clean.csv", clean), ("messy.csv", messy)):
        Path(name).write_text(text, newline="")
    sav("eval", "--highlights", "clean.csv", "messy.csv", *TINY, "--json", "scores.json")
    assert sets_of()["clean.csv"] == sets_of()["messy.csv"]
    assert sets_of()["clean.csv"]["agreement"]["pairwise_f"] == pytest.approx(2 * 4 / (4 + 5.3))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a.mp4,5,3,\n", "line 2: 0:05.0 to 0:03.0 is no range"),
        ("a.mp4,5,300,\n", "which ends at 0:28.0"),
        ("a.mp4,1,2,train\na.mp4,4,5,test\n", "line 3 gives a.mp4 another view or split"),
        ("b.mp4,1,2,\n", "b.mp4"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(sav, downloads, rows, message):
    shutil.copy(downloads / "SumMe/videos/Cooking.mp4", "a.mp4")
    Path("labels.csv").write_text("file,start_s,end_s,split\n" + rows)
    assert message in sav("eval", "--highlights", "labels.csv", code=2).stderr


@pytest.mark.parametrize("kept_bytes", [60, 200, 3000])
def test_a_cut_matlab_file_is_named(sav, downloads, kept_bytes):
    Path("gt_data.mat").write_bytes((downloads / "fpvsum/gt_data.mat").read_bytes()[:kept_bytes])
    error = sav("eval", "--highlights", ".", code=2).stderr
    assert "gt_data.mat" in error
    assert "download it again" in error


@pytest.mark.slow
def test_first_person_videos_help_on_planted_highlights(bin_dir, tmp_path):
    command = [sys.executable, ROOT / "tests/study/highlight_study.py", bin_dir, tmp_path, "--size", "small"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
