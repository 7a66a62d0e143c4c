"""The review page in a browser, as its user sees it, and the tool that serves it."""

import io
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from studio import BAR, BITS, CAMERAS, HEIGHT, START, read_bars
from timecode import Timecode

KEPT_WORDS = ":is(.line p > span, .line mark) .word"


class Review:
    def __init__(self, page):
        self.page = page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def settle(self):
        drawn = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        self.page.evaluate(drawn)
        expect(self.page.locator("#angles")).to_have_attribute("aria-busy", "false")
        self.page.evaluate(drawn)

    def frame(self):
        self.settle()
        return Timecode("29.97", self.page.inner_text("#timecode")).frames - Timecode("29.97", START).frames

    def point(self, frame, row="#ruler-head", length=330):
        tracks, head = self.page.locator("#tracks").bounding_box(), self.page.locator(row).bounding_box()
        return tracks["x"] + tracks["width"] * frame / length, head["y"] + head["height"] / 2

    def go_to(self, frame, length=330):
        self.page.mouse.click(*self.point(frame + 0.1, length=length))
        assert self.frame() == frame

    def programme(self):
        """Its grey levels, as they are drawn."""
        self.settle()
        box = self.page.locator("#programme").bounding_box()
        aspect = self.page.eval_on_selector("#programme", "(canvas) => canvas.width / canvas.height")
        width = min(box["width"], box["height"] * aspect)
        height = width / aspect
        left, top = box["x"] + (box["width"] - width) / 2, box["y"] + (box["height"] - height) / 2
        picture = self.page.screenshot(clip={"x": left, "y": top, "width": width, "height": height})
        return Image.open(io.BytesIO(picture)).convert("L")

    def pictures(self):
        """What the screen shows for each camera, or None if it says that it is not rolling; and the programme."""
        self.settle()
        screen = np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("L"))

        def read(locator):
            box = locator.bounding_box()
            width = min(box["width"], box["height"] * BITS * BAR / HEIGHT)
            left = box["x"] + (box["width"] - width) / 2
            return read_bars(screen[round(box["y"] + 0.4 * box["height"]), round(left) : round(left + width)])[0]

        tiles = zip(CAMERAS, self.page.locator(".angle").all(), strict=True)
        angles = {name: None if tile.get_by_text("Not rolling").is_visible() else read(tile) for name, tile in tiles}
        return angles, read(self.page.locator("#programme"))

    def save(self):
        with self.page.expect_download() as download:
            self.press("Control+s")
        return Path(download.value.path()).read_text()

    def shots(self):
        return json.loads(self.save())["shots"]

    def word(self, text):
        return self.page.locator(".word", has_text=re.compile(rf"^{re.escape(text)} ?$"))

    def texts(self, selector):
        self.settle()
        return [text.strip() for text in self.page.locator(selector).all_text_contents()]


def caption_words(path):
    rows = Path(path).read_text().replace("\u2060", "").splitlines()
    return " ".join(row for row in rows if not row.isdigit() and " --> " not in row).split()


class Served:
    """sav-select --serve. It opens no browser, unless `env` gives it a desktop."""

    def __init__(self, bin_dir, folder, *arguments, env=None):
        own = {key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")}
        command = [bin_dir / "sav-select", *arguments, "--serve"]
        self.process = subprocess.Popen(command, cwd=folder, env=own | (env or {}), stdout=subprocess.PIPE, text=True)
        self.url = next(found[0] for line in self.process.stdout if (found := re.search(r"http://\S+", line)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=60)
