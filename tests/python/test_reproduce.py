"""The commands of docs/reproduce.md, from miniature downloads to the report. This shows that they work, and no more."""

import base64
import functools
import json
import random
import re
import shlex
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import generated_models
import miniatures
import numpy as np
import pytest
from lxml import html
from material import ffmpeg
from miniatures import view_at
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score
from support import ROOT, log_of, page_data, read_rows

GUIDE = (ROOT / "docs/reproduce.md").read_text()
PEOPLE = 9


@functools.cache
def colour_of(url):
    """The view that a page's clip shows for the most part."""
    video = base64.b64decode(url.split(",")[1])
    pixels = np.frombuffer(ffmpeg("-i - -s 1x1 -pix_fmt rgb24 -f rawvideo -", stdin=video), np.uint8)
    return ["ego", "other", "exo"][pixels.reshape(-1, 3).mean(0).argmax()]


def right_answers(data):
    """From the page alone, as a person would give them."""
    answers = []
    for question in data["questions"]:
        wanted = question["description"].split()[2] if question["description"] else "ego"
        answers.append("first" if colour_of(question["clips"][0]) == wanted else "second")
    return answers


def votes_file(data, name, answers, saved_ms=0):
    fields = {"plan": data["plan"], "page": data["page"], "name": name, "saved_ms": saved_ms, "answers": answers}
    return json.dumps({"format": "sav-votes", "version": 1} | fields)


def answer_pages(pages, returned):
    """Simulated voters, each of whom slips now and then."""
    returned.mkdir(parents=True)
    chance = random.Random(0)
    for page in sorted(pages.glob("*.html")):
        data = page_data(page)
        right = right_answers(data)
        for person in range(PEOPLE):
            answers = [chance.choice(["first", "second", "unsure"]) if chance.random() < 0.2 else a for a in right]
            (returned / f"{page.stem}-{person}.json").write_text(votes_file(data, f"voter {person}", answers))


class Workspace:
    def __init__(self, folder, bin_dir):
        self.folder, self.bin_dir, self.logs = folder, bin_dir, {}

    def run(self, command, code=0, launcher=()):
        tool, *arguments = shlex.split(command.replace("--config paper", "--config miniature.json"))
        words = [*launcher, self.bin_dir / tool, *arguments, "--cache", "cache"]
        result = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        assert result.returncode == code, f"{command}\n{result.stderr}"
        return result.stdout + result.stderr

    def log_of(self, words):
        (log,) = [log for command, log in self.logs.items() if words in command]
        return log


@pytest.fixture(scope="module")
def work(bin_dir, tmp_path_factory):
    work = Workspace(folder := tmp_path_factory.mktemp("reproduce"), bin_dir)
    for write in (miniatures.howto100m, miniatures.egoexo4d, miniatures.charades_ego):
        write(folder / "data" / write.__name__.replace("_", "-"))
    (folder / "miniature.json").write_text(json.dumps(generated_models.paper_in_miniature(folder)))
    plan = json.loads(re.search(r"```json\n(.*?)```", GUIDE, re.DOTALL)[1])
    (folder / "study.json").write_text(
        json.dumps(plan | {"label_counts": [8, 16], "frame_spans_s": [2], "narration_spans_s": [4]})
    )
    for command in re.findall(r"^    scripts/run (.+)$", GUIDE, re.MULTILINE):
        if merging := re.match(r"sav-annotate merge (\S+) (\S+)", command):
            answer_pages(folder / merging[1], folder / merging[2])
        work.logs[command] = work.run(command + (" --clips 60" if "pages test-corpus" in command else ""))
    return work


@pytest.mark.parametrize(
    ("dataset", "counts"),
    [("howto100m", (15, 2, 15, 13)), ("egoexo4d", (6, 1, 6, 6)), ("charades-ego", (17, 1, 17, 0))],
)
def test_a_dry_run_counts_what_is_there(work, dataset, counts):
    work.run(f"sav-pseudolabel --dataset {dataset} data/{dataset} --config paper --dry-run --json {dataset}.json")
    survey = json.loads((work.folder / f"{dataset}.json").read_text())
    assert tuple(survey[f"videos_{kind}"] for kind in ("found", "missing", "selected", "narrated")) == counts


def test_a_dry_run_foresees_the_size_of_the_corpus(work):
    options = "--config paper --dry-run --force --json size.json"
    work.run(f"sav-pseudolabel --dataset howto100m data/howto100m {options}")
    survey = json.loads((work.folder / "size.json").read_text())
    made = sum(file.stat().st_size for file in work.folder.glob("*corpus/*-*/*.safetensors"))
    assert survey["feature_gigabytes"] * 1e9 == pytest.approx(made, rel=0.3)
    assert survey["least_hours"] > 0
    work.run(f"sav-pseudolabel --dataset howto100m data/howto100m {options} --set dataset.per_category=3")
    assert json.loads((work.folder / "size.json").read_text())["videos_selected"] == 6


@pytest.mark.slow
def test_a_gigabyte_of_captions_is_read_in_little_memory(bin_dir, tmp_path):
    miniatures.film(tmp_path / "wanted.mp4", [("ego", 2)])
    (tmp_path / "HowTo100M_v1.csv").write_text("video_id,category_1,category_2\nwanted,a,b\n")
    entry = json.dumps({"start": [*range(80)], "end": [*range(1, 81)], "text": miniatures.SENTENCES[:80]})
    with (tmp_path / "raw_caption.json").open("w") as file:
        file.write("{")
        file.writelines(f'"video{i}": {entry}, ' for i in range(2**30 // len(entry)))
        file.write(f'"wanted": {entry}}}')
    # Through a small process, since a child's peak starts from its parent's.
    peak = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    command = [sys.executable, "-c", peak, bin_dir / "sav-pseudolabel", "--dataset", "howto100m", tmp_path, "--dry-run"]
    output = subprocess.check_output(command, text=True)
    (tmp_path / "raw_caption.json").unlink()
    print(output)
    assert "1 selected, 1 with narration" in output
    assert int(output.split()[-1]) < 300_000


def test_slow_r50_is_fine_tuned_and_labels_the_shots(work):
    assert re.search(r"^test +2 +2 +100.0% +100.0%", work.log_of("sav-train classifier"), re.MULTILINE)
    assert "left out" in work.log_of("sav-train classifier")
    log = work.run(
        "sav-pseudolabel --dataset howto100m data/howto100m --split train --config paper -o corpus "
        "--classifier slow-r50 --csv shots.csv"
    )
    assert "(0 new" in log
    assert "stop words" not in log
    shots = read_rows(work.folder / "shots.csv")
    assert len(shots) > 50
    assert all(shot["view"] == view_at(Path(shot["video"]).stem, float(shot["start_s"]) + 1) for shot in shots)
    assert "--classifier" in work.run("sav-pseudolabel data/howto100m --config paper -o other", code=2)


@pytest.mark.parametrize(
    "command",
    [
        "sav-train classifier --dataset charades-ego data/charades-ego --weights SLOW_8x8_R50.pyth",
        "sav-finetune train-views.csv --takes data/egoexo4d --detector report/models/detector",
    ],
)
@pytest.mark.slow
def test_two_ranks_fine_tune_as_one_does(work, command):
    logs = []
    for launcher in ((), ("mpirun", "-n", "2")):
        few_steps = "--config paper --device cpu --set precision=fp32 --set train.max_steps=2"
        work.run(f"{command} {few_steps} -o ranks --force", launcher=launcher)
        last = log_of(work.folder / "ranks")[-1]
        logs.append([last["loss"], last["validation_loss"]])
    assert logs[0] == pytest.approx(logs[1], abs=1e-4)


def test_merged_labels_are_the_true_views_whichever_side_they_were_on(work):
    rows = read_rows(work.folder / "howto100m-labels.csv")
    assert 35 < len(rows) < 60
    assert sum(row["view"] != row["previous_view"] for row in rows) > len(rows) / 3
    for row in rows:
        name, start = Path(row["file"]).stem, float(row["start_s"])
        assert row["view"] in (view_at(name, start), view_at(name, start + 1.9))
        assert row["previous_view"] in (view_at(name, start - 2), view_at(name, start - 0.1))

    rows = read_rows(work.folder / "test-views.csv") + read_rows(work.folder / "train-views.csv")
    assert {(row["take"], row["best_exo"]) for row in rows} == {(f"take_{i}", "gp02") for i in range(6)}
    assert all(row["view"] == view_at(row["take"], float(row["start_s"]) + 1) for row in rows)
    assert all(2 <= float(row["start_s"]) <= 18 for row in rows if row["take"] == "take_0")
    sides = [
        question["ego_first"] for question in json.loads((work.folder / "test-pairs/key.json").read_text())["pages"][0]
    ]
    assert 0.3 < np.mean(sides) < 0.7


def test_kappa_and_the_rule_of_agreement_are_right(work):
    (key,) = json.loads((work.folder / "test-pairs/key.json").read_text())["pages"]
    swapped = {"first": "second", "second": "first", "unsure": "unsure"}
    sheets = [json.loads(file.read_text())["answers"] for file in (work.folder / "returned/test-pairs").iterdir()]
    sheets = [[a if q["ego_first"] else swapped[a] for a, q in zip(sheet, key, strict=True)] for sheet in sheets]
    kappa = np.mean([cohen_kappa_score(*pair) for pair in combinations(sheets, 2)])
    agreed = sum(max(map(votes.count, ("first", "second"))) >= 7 for votes in zip(*sheets, strict=True))
    assert agreed < len(key)
    assert f"kappa is {kappa:.3f}" in work.log_of("merge test-pairs")
    assert len(read_rows(work.folder / "test-views.csv")) == agreed


def test_the_latest_answers_count_and_strange_files_are_named(work, tmp_path):
    data = page_data(work.folder / "test-pairs/page-001.html")
    right = right_answers(data)
    (tmp_path / "a (1).json").write_text(votes_file(data, "Ann ", [*right[:5], *[None] * (len(right) - 5)], 2))
    (tmp_path / "a.json").write_text(votes_file(data, "ann", ["unsure"] * len(right), 1))
    merge = f"sav-annotate merge test-pairs {tmp_path} -o {tmp_path}/labels.csv --force"
    assert "--min-votes" in work.run(merge, code=2)
    assert "Wrote 5 labels" in work.run(f"{merge} --min-votes 1")
    for text, words in (
        (votes_file(data | {"plan": "other"}, "bo", right), "another set of pages"),
        (votes_file(data, "bo", right[1:]), "not as its page saved it"),
        ("[1, 2]", "b.json"),
    ):
        (tmp_path / "b.json").write_text(text)
        assert words in work.run(merge, code=2)
    assert "other questions" in work.run("sav-annotate pages test-corpus --clips 3 -o clips", code=2)


@pytest.mark.parametrize("pages", ["clips", "test-pairs"])
def test_a_page_is_answered_by_keyboard_and_survives_a_reload(work, browser, tmp_path, pages):
    path = Path(shutil.copy(work.folder / pages / "page-001.html", tmp_path))
    right = right_answers(page_data(path))
    page = browser.new_context().new_page()
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.goto(path.as_uri())
    expect(page.locator("#instructions")).to_contain_text("What to do")
    page.keyboard.type("Zoë <1>\n")
    page.wait_for_selector("#instructions", state="hidden")
    while not page.evaluate("[...document.querySelectorAll('video')].every((video) => video.currentTime > 0)"):
        page.wait_for_timeout(50)
    assert page.locator("video").count() == (1 if pages == "clips" else 2)
    assert page.text_content("#description") == page_data(path)["questions"][0]["description"]

    keys = ["1" if answer == "first" else "2" for answer in right]
    for key in ("0", "ArrowLeft", *keys[:7]):
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("#position")).to_have_text("Question 8")
    for key in keys[7:]:
        page.keyboard.press(key)
    expect(page.locator("#end")).to_be_visible()
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert json.loads((tmp_path / "votes-1-Zoë-1-.json").read_text())["answers"] == right
    assert f"{len(right)} votes from 1 name" in work.run(
        f"sav-annotate merge {pages} {tmp_path} --min-votes 1 -o {tmp_path}/a.csv"
    )
    assert errors == []


def results_of(work, table):
    return {
        (row["model"], row["test_set"], row["metric"]): row for row in read_rows(work.folder / f"report/{table}.csv")
    }


def test_the_report_has_every_table_and_figure(work):
    page = html.parse(work.folder / "report/index.html")
    ids = [f"table{i}" for i in range(1, 7)] + ["figure3", "figure4"]
    ids += [f"{kind}-{task}" for task in ("detection", "selection") for kind in ("roc", "precision-recall")]
    assert page.xpath("//section/@id") == [*ids, "figure5-detection", "figure5-selection"]
    assert all((work.folder / "report" / link).stat().st_size > 0 for link in page.xpath("//a/@href"))
    assert {"right", "wrong"} == set(page.xpath("//article/@class"))
    assert any("closely" in words for words in page.xpath("//article//dd/text()"))
    assert "Bike & <Repair>" in page.xpath("//*[@id='figure4']//th/text()")
    assert page.xpath("//dd/b") == []
    assert r"Bike \& \textless{}Repair\textgreater{}" in (work.folder / "report/figure4.tex").read_text()


def test_the_tables_equal_sav_eval_and_mark_the_papers_figures(work):
    table1, table2 = results_of(work, "table1"), results_of(work, "table2")
    for row, arguments in (
        (
            table1["Detector", "Edited videos", "auc"],
            "--corpus test-corpus --truth howto100m-labels.csv --model report/models/detector",
        ),
        (
            table2["Selector", "Multi-camera takes", "auc"],
            "--labels test-views.csv --takes data/egoexo4d --model report/models/selector",
        ),
    ):
        work.run(f"sav-eval {arguments} --force --json scores.json")
        scores = next(iter(json.loads((work.folder / "scores.json").read_text())["scorers"].values()))
        assert float(row["value"]) == pytest.approx(scores["auc"], abs=1e-3)
        # The miniatures have too few videos for an interval.
        assert (row["low"], row["high"], scores["intervals"]["auc"]) == ("", "", None)
    assert table1["Detector", "Edited videos", "auc"]["paper_value"] == "63.8"
    assert table2["Selector, paper's history", "Multi-camera takes", "auc"]["paper_value"] == ""
    # The next sentence gives the view away, and the same sentences recur in the training videos.
    for test_set in ("Edited videos", "Multi-camera takes"):
        assert float(table1["Retrieval-N'", test_set, "auc"]["value"]) > 70
    assert {row["p_value"] for row in table1.values()} == {""}
    assert len({row["value"] for row in results_of(work, "table3").values()}) > 12


@pytest.mark.slow
def test_a_study_goes_on_where_it_stopped(work):
    report = work.folder / "report"
    before = (report / "index.html").read_bytes()
    kept = [*report.glob("predictions/retrieval*"), *report.glob("models/detector/*.safetensors")]
    times = [file.stat().st_mtime_ns for file in kept]
    shutil.rmtree(report / "models/only-f")
    (report / "predictions/selector.takes.csv").write_text("view,previous_view,p_ego\nego,ego,1\n")
    (report / "index.html").unlink()
    work.run("sav-eval --study study.json --config paper -o report")
    assert (report / "index.html").read_bytes() == before
    assert [file.stat().st_mtime_ns for file in kept] == times


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"lables": 3}, 'no key "lables"'),
        ({"labels": "many"}, '"labels" must be a whole number'),
        ({"only": ["table9"]}, "table9"),
        ({"test_corpus": "gone"}, "gone"),
        ({"test_corpus": "corpus"}, "labels no video"),
        ({"train_views": "test-views.csv"}, "keep it in one"),
        ({"train_views": None, "only": ["table2"]}, "needs a selector"),
    ],
)
def test_a_bad_study_is_named_before_any_training(work, change, words):
    (work.folder / "bad.json").write_text(json.dumps(json.loads((work.folder / "study.json").read_text()) | change))
    assert words in work.run("sav-eval --study bad.json --config paper -o bad", code=2)
    assert not (work.folder / "bad").exists()


@pytest.mark.slow
def test_the_real_takes_run_as_a_download_of_egoexo4d(work, sav, shared_data):
    root, takes, descriptions = work.folder / "real", [], {}
    for name, best_exo in (("cooking", "cam04"), ("bike_repair", None)):
        takes.append(miniatures.take_entry(name, ["aria01", "cam01", "cam02", "cam03", "cam04"], best_exo=best_exo))
        folder = root / f"takes/{name}/frame_aligned_videos/downscaled/448"
        folder.mkdir(parents=True)
        for video in (shared_data / "multicam" / name).iterdir():
            (folder / video.name.replace("aria", "aria01_214-1")).symlink_to(video)
        # The starter shuns a wide camera that sees only a back, as bike_repair's cam02 does.
        wide = {"cam_id": "cam02" if name == "cooking" else "cam01"}
        descriptions[name] = [{"descriptions": [{"text": "C works.", "timestamp": 9, "best_exo": wide}]}]
    miniatures.write_egoexo4d_index(root, takes, dict.fromkeys(descriptions, "val"), descriptions)
    labels = shared_data / "multicam/best_view.csv"

    assert "2 found, 0 missing" in sav("pseudolabel", "--dataset", "egoexo4d", root, "--dry-run").stdout
    sav("eval", "--labels", labels, "--takes", root, "--json", "starter.json")
    assert json.loads(Path("starter.json").read_text())["auc"] > 70
    assert "29 questions about 1 take" in work.run(
        "sav-annotate pages --dataset egoexo4d real --hours 0.005 -o real-pairs"
    )
    work.run(f"sav-finetune {labels} --takes real --config paper --detector report/models/detector -o real-selector")
    plan = json.loads((work.folder / "study.json").read_text()) | {"takes": "real", "test_views": str(labels)}
    (work.folder / "real.json").write_text(json.dumps(plan | {"train_views": None, "only": ["table1"]}))
    work.run("sav-eval --study real.json --config paper -o real-report")
    rows = read_rows(work.folder / "real-report/table1.csv")
    assert {row["samples"] for row in rows if row["test_set"] == "Multi-camera takes"} == {"35"}
