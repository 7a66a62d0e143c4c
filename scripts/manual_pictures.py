"""manual_pictures.py DEMO: draws the pictures in docs/ from the folder that scripts/demo filled."""

import base64
import html
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

DOCS = Path(__file__).resolve().parent.parent / "docs"
STILLS = 10
STYLE = """
body { margin: 0; padding: 4px 20px 18px; width: 1200px; background: #17191d; color: #e6e8eb; font: 14px sans-serif; }
h2 { margin: 16px 0 8px; font-size: 16px; } h2 small { color: #9aa1ab; font-weight: normal; }
.strip { display: flex; gap: 2px; margin-bottom: 2px; } .strip img { flex: 1; min-width: 0; }
.take { position: relative; } .gone { position: absolute; top: 0; bottom: 2px; background: #c0282899; }
p { margin: 8px 0 0; color: #9aa1ab; line-height: 1.6; } s { color: #f08080; margin-right: 14px; }
"""


def strip(video: Path, times: list[float]) -> str:
    def still(time: float) -> str:
        command = ["ffmpeg", "-v", "error", "-ss", str(time), "-i", str(video), "-frames:v", "1", "-s", "480x270"]
        jpeg = subprocess.check_output([*command, "-q:v", "2", "-f", "mjpeg", "-"])
        return f'<img src="data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}">'

    return f'<div class="strip">{"".join(map(still, times))}</div>'


def raw_to_finished(demo: Path, edit: dict[str, Any]) -> str:
    rate, raw = float(Fraction(edit["rate"])), edit["cameras"][0]["clips"][0]["duration_s"]
    times = [(index + 0.5) * raw / STILLS for index in range(STILLS)]
    cameras = "".join(strip(demo / camera["clips"][0]["path"], times) for camera in edit["cameras"])
    percent = 100 / rate / raw
    gone = "".join(
        f'<i class="gone" style="left:{part["begin"] * percent}%;width:{(part["end"] - part["begin"]) * percent}%"></i>'
        for part in edit["removed"]
    )
    said = "".join(f"<s>{html.escape(part['text'])}</s> " for part in edit["removed"] if part.get("text"))
    lengths = [(shot["end"] - shot["begin"]) / rate / shot.get("speed", 1) for shot in edit["shots"]]
    middles = [sum(lengths[:index]) + length / 2 for index, length in enumerate(lengths)]
    half = (len(middles) + 1) // 2
    finished = strip(demo / "cut.mp4", middles[:half]) + strip(demo / "cut.mp4", middles[half:])
    return f"""<style>{STYLE}</style><h2>The raw take <small>lasts {raw:.0f} s. The red parts are left out.</small></h2>
        <div class="take">{cameras}{gone}</div><p>{said}</p>
        <h2>The finished video <small>lasts {sum(lengths):.0f} s, in these {len(lengths)} shots.</small></h2>
        {finished}"""


def main(demo: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path="/usr/bin/chromium")
        page = browser.new_page(viewport={"width": 1240, "height": 300})
        page.set_content(raw_to_finished(demo, json.loads((demo / "cut.json").read_text())))
        page.screenshot(path=DOCS / "raw-to-finished.png", full_page=True)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto((demo / "review.html").as_uri())
        for key in ("ArrowDown", "ArrowDown", "Shift+ArrowRight"):
            page.keyboard.press(key)
        page.wait_for_timeout(2000)
        page.screenshot(path=DOCS / "review.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
