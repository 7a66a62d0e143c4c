"""The manual's commands run as they are written, on miniature footage and models, and its links lead somewhere."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import miniatures
import pytest
from review_page import Served
from simulated_shoot import babble, record
from support import ROOT, cut_between_cameras, page_data
from test_highlights import downloads  # noqa: F401

PAGES = {page.name: page for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))}
RUN_ELSEWHERE = {"teach.md", "reproduce.md"}  # By test_learning.py and test_reproduce.py.
# What a page takes for granted from an earlier one.
BEFORE = {
    "formats.md": "sav-select shoot/ -o cut.json",
    "method.md": "sav-pseudolabel my-videos -o my-corpus",
}


def commands_of(page):
    """Its indented lines, as words."""
    lines = re.findall(r"^    ((?:sav-|scripts/|python|sbatch|PYTHONPATH=).*)", PAGES[page].read_text(), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def tool_commands(page):
    return [words for words in commands_of(page) if words[0].startswith(("sav-", "scripts/run"))]


@pytest.fixture(scope="module")
def material(tmp_path_factory, cameras, downloads):  # noqa: F811
    folder, host, guest = tmp_path_factory.mktemp("manual"), babble(30, 1), babble(30, 2, pitch=200)
    host[len(host) // 2 :] = guest[: len(guest) // 2] = 0
    videos = "shoot/top shoot/wide cards/gopro/GX010001 cards/wide/C0001 take ride host guest top"
    for index, name in enumerate(videos.split()):
        record(f"{folder}/{name}.mp4", host + guest, index / 5, 28, fps=5)
    for name, sound in {"cards/recorder/1": host + guest, "host": host, "guest": guest, "rec": [host, guest]}.items():
        record(f"{folder}/{name}.wav", sound, 0, 30)
    for index in range(10):
        cut_between_cameras(folder / f"my-videos/s{index}.mp4", index, 20)
    shutil.copytree(folder / "my-videos", folder / "my-rides", ignore=shutil.ignore_patterns("*[2-9].mp4"))
    (folder / "said.txt").write_text("0:02 Welcome back.\n0:10 Fold the edges in.\n0:20 Press them flat.\n")
    (folder / "views").mkdir()
    (folder / "views/labels.csv").write_text(f"file,view\n{cameras[0]},ego\n{cameras[1]},exo\n")
    (folder / "sentences.csv").write_text("text,view\nLook closely.,ego\nWelcome back to the workshop.,exo\n")
    miniatures.howto100m(folder / "data/howto100m")
    for download in downloads.iterdir():
        shutil.copytree(download, folder / "data" / download.name.lower())
    return folder


def mark_highlights(pages, returned):
    returned.mkdir()
    for page in pages.glob("*.html"):
        data = page_data(page)
        for name in "abc":
            votes = {"format": "sav-votes", "version": 1, "plan": data["plan"], "page": data["page"], "name": name}
            answers = {"saved_ms": 1, "answers": [[[4, 8]]]}
            (returned / f"{page.stem}{name}.json").write_text(json.dumps(votes | answers))


def in_miniature(words, starter):
    """The options that put generated encoders in the place of the real ones."""
    if "--version" in words:
        return []
    options = ["--config=tiny"]
    if words[0] == "sav-select" and "--model" not in words:
        options += ["--model", starter]
    if words[0] == "sav-pseudolabel" and "--dry-run" not in words:
        options += ["--classifier", starter]
    if words[0] == "sav-select" and not {"--edit", "--check"} & set(words):
        options += ["--narration", "said.txt"]
    return options


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if tool_commands(page) and page not in RUN_ELSEWHERE])
def test_each_command_of_a_tool_runs(page, sav, material, tiny_starter, bin_dir, cache, tmp_path):
    shutil.copytree(material, tmp_path, dirs_exist_ok=True)
    for words in filter(None, [BEFORE.get(page, "").split(), *tool_commands(page)]):
        if words[:2] == ["scripts/run", "-n"]:
            subprocess.run([ROOT / words[0], *words[1:], "--config=tiny", "--cache", cache], check=True)
            continue
        words = words[words[0] == "scripts/run" :]
        arguments = [*words[1:], *in_miniature(words, tiny_starter)]
        if "merge" in words:
            mark_highlights(Path(words[2]), Path(words[3]))
        if "--serve" in words:
            with Served(
                bin_dir, tmp_path, *(word for word in arguments if word != "--serve"), "--cache", cache
            ) as tool:
                assert tool.url.startswith("http://127.0.0.1:")
        else:
            sav(words[0].removeprefix("sav-"), *arguments)


@pytest.mark.parametrize("page", PAGES)
def test_the_scripts_and_links_of_a_page_exist(page):
    for words in commands_of(page):
        assert all((ROOT / word).exists() for word in words if word.startswith(("scripts/", "tests/"))), words
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        file = PAGES[page].parent / (target or page)
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], target
