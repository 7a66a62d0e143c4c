"""No tool loses a file or mixes two up: the places of outputs, runs at once, and the media of a saved edit."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from material import ffmpeg
from support import ROOT, TINY_WITH_REAL_ENCODERS, Edit

STORED = ROOT / "tests/stored/v1"
QUICK = "--no-transcribe --set=starter.words_weight=0"
TINY = " ".join([*TINY_WITH_REAL_ENCODERS, "--set=frames.per_second=1", "--set=precision=fp32"])


def snapshot():
    return {str(path): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def run(sav):
    """Runs a command among copies of the stored samples. A refusal must give `cause` and change nothing."""
    shutil.copytree(STORED, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("expected"))

    def command(line, cause=None):
        before = snapshot()
        result = sav(*line.split(), code=2 if cause else 0)
        if cause:
            assert cause in result.stderr.splitlines()[-1], line
            assert snapshot() == before, line
        return result

    return command


def move(folder, *names):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.move(name, folder)


def media_of(path):
    return [os.path.relpath(clip["path"]) for camera in Edit(path).json["cameras"] for clip in camera["clips"]]


def test_no_tool_replaces_an_input(run):
    Path("p.csv").write_text("view,previous_view,p_ego\nego,exo,0.9\nexo,exo,0.2\n")
    Path("here").symlink_to(".")
    os.link("head.mp4", "hard.mp4")
    for line in (
        "select head.mp4 wide.mp4 -o fresh/cut.otio -o new/../head.mp4",
        "select here/head.mp4 -o hard.mp4",
        "select --edit edit.json -o here/wide.mp4",
        "select --edit edit.json -o new/../edit.json",
        "summarize head.mp4 --keep 4s -o new/newer/../../head.mp4",
        f"pseudolabel head.mp4 -o fresh --csv new/../head.srt {TINY}",
        f"pseudolabel head.mp4 -o corpus --csv here/corpus/corpus.json {TINY}",
        "eval --predictions p.csv --json new/../p.csv",
        "eval --corpus corpus --model detector --json detector/last.safetensors",
        f"eval --corpus corpus --model detector --json {min(Path('corpus/videos').iterdir())}",
        "eval --highlights marks.csv --json here/marks.csv",
        "annotate merge view-pages view-votes.json --min-votes 1 -o new/../view-votes.json",
        "annotate merge highlights-pages highlights-votes.json --min-votes 1 -o highlights-pages/key.json",
        "train detector corpus --classifier detector -o new/../detector",
        "train starter p.csv --classifier detector -o here/detector",
        "finetune --edit edit.json --detector detector -o new/../detector",
    ):
        run(f"{line} --force", "also an input")
    run("eval --predictions p.csv --json wide.mp4 --force", "recording")
    run("eval --predictions p.csv --json new/a --save-predictions here/new/a --force", "two outputs")
    run(f"pseudolabel head.mp4 -o fresh --csv here/fresh {TINY}", "two outputs")
    run(f"pseudolabel head.srt -o fresh {TINY}", "no video could be labelled")


def test_no_tool_replaces_a_file_unasked(run):
    for name, line in {
        "cut.otio": "select --edit edit.json -o new/../mine/cut.otio",
        "log.jsonl": f"train detector corpus -o new/../mine {TINY}",
        "agreement.json": "finetune --edit edit.json --from-scratch -o mine",
        "page-002.html": "annotate highlights head.mp4 wide.mp4 -o new/../mine",
        "shots.html": f"pseudolabel head.mp4 -o new/../mine {TINY}",
        "scores.csv": "eval --highlights marks.csv --variants -o mine",
    }.items():
        Path("mine/models").mkdir(parents=True)
        Path("mine", name).write_text("mine")
        run(line, f"{name}: already exists")
        shutil.rmtree("mine")


def test_the_demo_draws_over_nothing(run, bin_dir):
    before = snapshot()
    result = subprocess.run([bin_dir / "sav-demo-shoot", "new/.."], capture_output=True, text=True, check=False)
    assert (result.returncode, snapshot()) == (2, before)
    assert "wide.mp4: already exists" in result.stderr


def test_nothing_that_a_camera_wrote_on_a_card_is_replaced(run):
    move("card/M4ROOT/CLIP", "head.mp4")
    others = ["CLIP/skipped.MP4", "SUB/C0001S03.MP4", "CLIP/.hidden.mp4", "CLIP/C0001M01.XML"]
    for path in (Path("card/M4ROOT", name) for name in others):
        path.parent.mkdir(exist_ok=True)
        path.write_text("from the camera")
    for name in others:
        run(f"select card --skip skipped.MP4 {QUICK} -o card/M4ROOT/{name} --force", "also an input")
    for _ in range(2):
        run(f"select card --skip skipped.MP4 {QUICK} -o card/cut.xml -o card/cut.json --force")


def test_an_earlier_render_is_replaced_only_if_it_is_not_footage(run):
    move("card", "head.mp4")
    for _ in range(2):
        run(f"select card {QUICK} -o card/cut.mp4 --force")
    run(f"summarize card/cut.mp4 --keep 4s {QUICK} -o card/cut.mp4 --force", "also an input")


def test_a_name_that_is_too_long_is_refused_before_the_footage_is_opened(run):
    run(f"select absent.mp4 -o new/cut.otio -o new/{'x' * 260}.edl", "too long")


def test_the_second_run_on_an_output_is_refused_and_others_go_on(run, bin_dir, tmp_path_factory):
    slow = tmp_path_factory.mktemp("slow")
    ffmpeg("-f lavfi -i testsrc2=s=64x36:r=2:d=600", slow / "long.mp4")
    command = [bin_dir / "sav-select", slow / "long.mp4", "--cache", slow, "-o", "out/cut.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        try:
            next(line for line in first.stderr if line.startswith("Analysing"))
            first.send_signal(signal.SIGSTOP)
            run("select --edit edit.json -o out/cut.json", "another run")
            run("select --edit edit.json -o out/other.json")
            run("select --edit edit.json -o out/cut.json", "another run")
        finally:
            first.kill()
    run("select --edit edit.json -o out/cut.json")


def test_of_runs_at_once_one_gets_an_output_and_all_share_the_proxies(run, bin_dir):
    names = ["same", "same", "same", "own", "other"]
    command = [bin_dir / "sav-select", "--edit", "edit.json", "-q", "-o"]
    runs = [subprocess.Popen([*command, f"out/{name}.html"], stderr=subprocess.DEVNULL) for name in names]
    codes = [process.wait() for process in runs]
    assert (sorted(codes[:3]), codes[3:]) == ([0, 2, 2], [0, 0])
    assert len(list(Path("out/sav-proxies").iterdir())) == 2


def test_the_parts_of_an_earlier_edl_go_with_it(run):
    edit = Edit("edit.json").json
    edit["shots"] = [{"camera": "wide", "begin": 0, "end": 10}] * 2100
    Path("long.json").write_text(json.dumps(edit))
    run("select --edit long.json -o cut.edl -o cut.2.edl", "two outputs")
    run("select --edit long.json -o cut.edl")
    Path("cut.4.edl").write_text("TITLE: my fourth try\n")
    assert sorted(path.name for path in Path().glob("*.edl")) == ["cut.2.edl", "cut.3.edl", "cut.4.edl", "cut.edl"]
    Path("cut.edl").unlink()
    run("select --edit edit.json -o cut.edl", "already exists")
    run("select --edit edit.json -o cut.edl --force")
    assert sorted(path.name for path in Path().glob("*.edl")) == ["cut.4.edl", "cut.edl"]


@pytest.fixture
def saved(run):
    """old/edits/cut.json, of two cameras with equal file names and formats, by their full paths."""
    edit = Edit("edit.json").json
    for camera in edit["cameras"]:
        path = Path("old/cards", camera["name"], "C0001.MP4").absolute()
        path.parent.mkdir(parents=True)
        Path(camera["clips"][0]["path"]).rename(path)
        camera["clips"][0]["path"] = str(path)
    Path("old/edits").mkdir()
    Path("old/edits/cut.json").write_text(json.dumps(edit))


@pytest.mark.usefixtures("saved")
def test_media_is_found_beside_the_edit(run):
    Path("old").rename("new")
    run("select --edit new/edits/cut.json -o a.json -o a.mp4")
    assert media_of("a.json") == ["new/cards/head/C0001.MP4", "new/cards/wide/C0001.MP4"]
    move("new/edits/media/day 1", "new/cards/head", "new/cards/wide")
    run("select --edit new/edits/cut.json -o b.json")
    assert media_of("b.json") == [f"new/edits/media/day 1/{name}/C0001.MP4" for name in ("head", "wide")]
    run("select --edit new/edits/cut.json -o new/edits/../edits/cut.json --force", "also an input")

    Path("new/edits/media/day 1").rename("new/edits/media/1")
    run("select --edit new/edits/cut.json -o new/edits/media/1/head/C0001.MP4 --force", "also an input")
    shutil.copytree("new/edits/media/1", "new/edits/media/2")
    run("select --edit new/edits/cut.json -o c.json", "could be")
    shutil.rmtree("new/edits/media/2")
    # The other camera's file has the same name and length, and must not stand in.
    shutil.rmtree("new/edits/media/1/head")
    run("select --edit new/edits/cut.json -o c.json", "head/C0001.MP4: no such file")


@pytest.mark.usefixtures("saved")
def test_media_is_found_through_a_map_or_named_for_another_machine(run):
    export, old = "select --edit old/edits/cut.json", Path("old/cards").absolute()
    move("drive", old)
    run(f"{export} -o new/a.otio", "--remap")
    for mistyped in ("drive", "drive/card"):
        run(f"{export} -o a.otio --remap {old}={Path(mistyped).absolute()}", "nor is there")
    result = run(f"{export} -o a.json -o a.mp4 -o a.edl --remap {old}={Path('drive/cards').absolute()}")
    assert "warning: --remap" not in result.stderr
    assert media_of("a.json") == ["drive/cards/head/C0001.MP4", "drive/cards/wide/C0001.MP4"]
    assert str(Path("drive/cards/head/C0001.MP4").absolute()) in Path("a.edl").read_text()

    run(f"{export} -o b.mp4 --remap {old}=D:\\Shoot", "no such file")
    run(f"{export} -o absent.edl --remap {old}=D:\\Shoot")
    move("old/edits", "drive/cards")
    run(f"{export} -o present.edl --remap {old}=D:\\Shoot")
    for name in ("absent.edl", "present.edl"):
        assert "D:\\Shoot\\head\\C0001.MP4" in Path(name).read_text()


def test_other_footage_under_the_same_name_is_refused(run):
    Path("head.mp4").rename("original.mp4")
    for source, cause in {"64x36:r=10:d=14": "lasts", "96x54:r=10:d=12": "96x54", "64x36:r=25:d=12": "25 fps"}.items():
        ffmpeg(f"-f lavfi -i testsrc2=s={source} -pix_fmt yuv420p head.mp4")
        run("select --edit edit.json -o cut.otio", cause)
    Path("copy").mkdir()
    Path("original.mp4").rename("copy/head.mp4")
    run("select --edit edit.json -o cut.json")
    assert media_of("cut.json") == ["copy/head.mp4", "wide.mp4"]


def test_a_fingerprint_tells_footage_of_the_same_length_and_format(run):
    run(f"select --exo head.mp4 {QUICK} -o cut.json")
    Path("wide.mp4").replace("head.mp4")
    run("select --edit cut.json -o cut.otio", "another recording")


def test_finetuning_checks_the_media_of_its_edits(run):
    edit = Edit("edit.json").json
    for camera in edit["cameras"]:
        camera["clips"][0]["duration_s"] = 40
    edit["shots"][-1]["end"] = 400
    Path("final.json").write_text(json.dumps(edit))
    run("finetune --edit final.json --from-scratch -o model", "head.mp4: is other footage")
