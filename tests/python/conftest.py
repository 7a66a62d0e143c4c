import fcntl
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from material import ffmpeg
from playwright.sync_api import expect, sync_playwright
from review_page import Review
from support import ROOT, Edit, cut_between_cameras, environment_with_cache

# The workers take whole files in this order and then the rest, so that neither is left alone with a long one.
LONGEST_FIRST = [
    "planted_rule",
    "learning",
    "cpp",
    "reproduce",
    "transcription",
    "shipped_starter",
    "sync",
    "pseudolabel",
    "takes",
    "speakers",
    "real_takes",
    "sound",
    "faults",
    "outputs",
    "review_editing",
    "encoders",
    "highlights",
    "story",
    "select",
    "cluster",
]


def pytest_collection_modifyitems(items):
    ranks = {f"test_{name}": rank for rank, name in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: ranks.get(item.path.stem, len(ranks)))


@pytest.fixture(scope="session")
def bin_dir():
    return Path(os.environ.get("SAV_BIN", ROOT / "build/bin"))


@pytest.fixture(scope="session")
def shared_data():
    path = ROOT.parent / "shared/data"
    if not path.is_dir():
        pytest.skip("the real footage in ../shared/data is absent")
    return path


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """One for all workers, so that the real footage is encoded once."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def sav(bin_dir, cache, tmp_path, monkeypatch):
    """Runs a tool in the test's own folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(tool, *arguments, code=0, env=None):
        command = [bin_dir / f"sav-{tool}", *map(str, arguments)]
        if "--cache" not in arguments:
            command += ["--cache", cache]
        result = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), check=False)
        assert result.returncode == code, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def cameras(tmp_path_factory) -> list[Path]:
    """Two cameras of eight seconds, with sound."""
    folder = tmp_path_factory.mktemp("cameras")
    for name, source in (("close", "testsrc2"), ("wide", "testsrc")):
        ffmpeg(f"-f lavfi -i {source}=s=160x90:r=25:d=8 -f lavfi -i sine=d=8 -pix_fmt yuv420p", folder / f"{name}.mp4")
    return [folder / "close.mp4", folder / "wide.mp4"]


@pytest.fixture(scope="session")
def tiny_starter(bin_dir, cameras, tmp_path_factory):
    """A starter over generated encoders, for --model or --classifier where what the pictures show does not matter."""
    folder = tmp_path_factory.mktemp("starter")
    (folder / "views.csv").write_text(f"file,view\n{cameras[0]},ego\n{cameras[1]},exo\n")
    (folder / "words.csv").write_text("text,view\nLook closely.,ego\nWelcome back to the workshop.,exo\n")
    for command in ("classifier views.csv -o classifier", "starter words.csv --classifier classifier -o starter"):
        subprocess.run(
            [bin_dir / "sav-train", *command.split(), "--config=tiny", "--cache=cache"], cwd=folder, check=True
        )
    return folder / "starter"


@pytest.fixture(scope="session")
def site(bin_dir, cameras, tmp_path_factory):
    """Holds eight videos that cut between the cameras' two patterns, a cheap classifier, and the corpus of both."""
    folder = tmp_path_factory.mktemp("site")
    for index in range(8):
        cut_between_cameras(folder / f"videos/{index}.mp4", index, 30)
    (folder / "labels.csv").write_text(f"file,view\n{cameras[0]},ego\n{cameras[1]},exo\n")
    cheap = ["--set=frames.patches=4", "--set=frames.per_second=1", "--cache=cache"]
    subprocess.run([bin_dir / "sav-train", "classifier", "labels.csv", "-o", "cheap", *cheap], cwd=folder, check=True)
    labelling = [folder / "videos", "--classifier", folder / "cheap", "-o", "corpus"]
    subprocess.run([bin_dir / "sav-pseudolabel", *labelling], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="session")
def demo(cache):
    """The folder that scripts/demo fills. Like the cache, it is made once for all workers."""
    folder = cache.parent / "demo"
    with (cache.parent / "demo.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "cut.json").exists():
            subprocess.run([ROOT / "scripts/demo", folder], env=environment_with_cache(folder), check=True)
    return folder


@pytest.fixture
def place(bin_dir, tmp_path, monkeypatch):
    """Finds and syncs footage with sav-select's options and code, without the analysis of pictures."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        command = [bin_dir / "place_footage", *map(str, arguments), "--cache", "cache"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.returncode == code, result.stderr
        if code:
            return result.stderr.splitlines()[-1]
        Path("placed.json").write_text(result.stdout)
        return Edit("placed.json", log=result.stderr)

    return run


@pytest.fixture
def render(place, sav):
    """Places footage, and renders it as cut.mp4, changing camera about once a second."""

    def run(*arguments):
        edit = place(*arguments, "--shot-frames", 27)
        sav("select", "--edit", "placed.json", "-o", "cut.mp4", "--loudness=off", "--force")
        return edit

    return run


@pytest.fixture(scope="session")
def reference_sound(tmp_path_factory):
    """Ten minutes of noise that swells and never repeats."""
    path = tmp_path_factory.mktemp("sound") / "ref.wav"
    ffmpeg("-f lavfi -i anoisesrc=r=48000:c=pink:seed=7:d=600 -af volume='0.1+abs(sin(t*t/40))':eval=frame", path)
    return path


@pytest.fixture
def camera_file(reference_sound, tmp_path):
    """Makes the file of a camera that rolled for a part of the reference sound."""

    def make(name, start, length, *options, rate=25):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        inputs = f"-f lavfi -i testsrc2=s=64x36:r={rate}:d={length} -ss {start} -t {length} -i"
        ffmpeg(inputs, reference_sound, "-preset ultrafast -aac_coder fast -pix_fmt yuv420p", *options, tmp_path / name)
        return name

    return make


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, studio):
    """Opens a review page in the folder of the module's `studio`, or at an address. At the end it checks that no page
    logged an error or asked for anything outside its own folder."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    errors, requests, folders = [], [], []
    context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("request", lambda request: requests.append(request.url))
    context.on("dialog", lambda dialog: dialog.accept())

    def open_page(name="review.html"):
        url = name if name.startswith("http:") else (studio.folder / name).as_uri()
        folders.append(url[: url.rindex("/") + 1])
        review = Review(context.new_page())
        review.page.goto(url)
        review.settle()
        review.errors = errors
        return review

    yield open_page
    context.close()
    assert errors == []
    assert any(url.endswith(".mp4") for url in requests)
    assert [url for url in requests if not url.startswith((*folders, "blob:", "data:"))] == []
