"""The demo's raw take is finished in the served page by keyboard alone, in each browser."""

import base64
import contextlib
import io
import json
import shutil
import time
from fractions import Fraction

import numpy as np
import pytest
from lxml import etree
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from PIL import Image
from review_page import KEPT_WORDS, Served, caption_words
from support import Edit, read_frames

pytestmark = pytest.mark.slow

SIZE = (64, 36)
# An index is a property of the page's own, which Firefox hides from other scripts.
INDEXED_WORDS = f"""[...document.querySelectorAll("{KEPT_WORDS}")].map(
    (word) => [(word.wrappedJSObject ?? word).index, word.textContent.trim()])"""


def programme(evaluate):
    png = base64.b64decode(evaluate("document.querySelector('#programme').toDataURL()").partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB").resize(SIZE))


@contextlib.contextmanager
def chromium(request, url):
    page = request.getfixturevalue("browser").new_page(viewport={"width": 1366, "height": 700})
    page.goto(url)
    yield page.keyboard.press, page.evaluate
    page.close()


@contextlib.contextmanager
def firefox(request, url):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("firefox-esr is not installed")
    folder = request.getfixturevalue("tmp_path")
    driver = Marionette(bin=program, headless=True, workspace=str(folder), gecko_log=str(folder / "gecko.log"))
    names = {"Control": Keys.CONTROL, "Enter": Keys.ENTER, "Escape": Keys.ESCAPE, "Delete": Keys.DELETE}
    names |= {"Home": Keys.HOME, "ArrowDown": Keys.DOWN, "ArrowUp": Keys.UP}

    def press(chord):
        keys, actions = [names.get(key, key) for key in chord.split("+")], driver.actions.sequence("key", "keys")
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()

    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=768)
        driver.navigate(url)
        yield press, lambda script: driver.execute_script(f"return {script}")
    finally:
        driver.cleanup()


@pytest.mark.parametrize("opened", [chromium, firefox])
def test_the_demo_is_finished_without_the_terminal(request, opened, bin_dir, demo, tmp_path):
    shutil.copy(demo / "cut.json", tmp_path)
    shutil.copytree(demo / "sav-proxies", tmp_path / "sav-proxies")
    with Served(bin_dir, tmp_path, "--edit", "cut.json") as tool, opened(request, tool.url) as (key, evaluate):

        def press(*chords):
            for chord in chords:
                key(chord)

        def texts(selector):
            return evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => e.textContent.trim())")

        def wait_for(selector, text=""):
            deadline = time.monotonic() + 300
            time.sleep(0.3)
            while not any(text in found for found in texts(selector)):
                assert time.monotonic() < deadline, texts("#notice")
                time.sleep(0.1)

        def find(words):
            press("/", *words, "Escape")

        def export(place, name):
            press("Control+e", *["ArrowDown"] * place, "Enter")
            wait_for("#notice", name)

        find("grandmother")
        press("Control+ArrowDown", "Control+ArrowUp", "Delete")
        find("um")
        press("r")
        find("into the oven")
        press("t", "Home", "3")
        for place, name in ((0, "cut.mp4"), (1, "cut.fcpxml"), (8, "cut.srt")):
            export(place, name)

        rendered, shown, words = read_frames(tmp_path / "cut.mp4", *SIZE).astype(int), {}, {}
        while len(shown) < len(Edit(tmp_path / "cut.json").shots):
            wait_for("#angles[aria-busy=false]")
            _, minutes, seconds, frames = map(int, texts("#timecode")[0].split(":"))
            shown[25 * (60 * minutes + seconds) + frames] = programme(evaluate)
            # Only the lines near sight exist.
            words |= dict(evaluate(INDEXED_WORDS))
            press("ArrowDown")
        duration = texts("#duration")[0]

    assert duration == f"00:00:{len(rendered) // 25:02}:{len(rendered) % 25:02}"
    for frame, picture in shown.items():
        errors = np.abs(rendered - picture).mean((1, 2, 3))
        assert errors[frame] < 8 and (frame == 0 or errors[frame] < errors[frame - 1])
    said = " ".join(caption_words(tmp_path / "cut.srt")).lower()  # A caption after a removal gets a capital.
    assert said == " ".join(text for _, text in sorted(words.items())).lower()
    assert "grandmother" not in said and " um" in said and "cheese into the oven" in said
    assert "cheese into the sauce" not in said and Edit(tmp_path / "cut.json").shots[0][0] == "side"
    sequence = etree.parse(tmp_path / "cut.fcpxml").find(".//project/sequence")
    assert Fraction(sequence.get("duration").rstrip("s")) * 25 == len(rendered)
