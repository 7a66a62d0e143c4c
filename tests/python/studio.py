"""A shoot with chapters, gaps, drift and mixed rates, in which each frame shows its file and its number as bars."""

import json
import subprocess
from fractions import Fraction

import numpy as np
from material import ffmpeg
from support import read_frames

BITS, BAR, HEIGHT = 16, 8, 72
FILE_SHIFT = 12
RATE = Fraction(30000, 1001)
START = "00:00:55;00"
BEEP_S = 4
# Name, rate, frames, offset in seconds and clock rate. The head camera has chapters and a clock that is far off; the
# phone is held sideways, starts late and stops for a while.
CAMERAS = {
    "wide": [("wide.mp4", RATE, 400, -0.51, 1)],
    "head": [("head1.mp4", 2 * RATE, 300, 0, 1.01), ("head2.mp4", 2 * RATE, 420, 5.05505, 1.01)],
    "phone": [("phone1.mp4", Fraction(25), 100, 2.013, 1), ("phone2.mp4", Fraction(25), 75, 8.5, 1)],
}
FILES = [file for files in CAMERAS.values() for file in files]
SHOTS = [
    {"camera": "wide", "begin": 0, "end": 75, "confidence": 0.9, "reason": "wide opening"},
    {"camera": "head", "begin": 75, "end": 165, "confidence": 0.52, "reason": "close-up view preferred"},
    {"camera": "wide", "begin": 165, "end": 270, "confidence": 0.75, "reason": "head is shaking"},
    {"camera": "phone", "begin": 270, "end": 330, "confidence": 0.4, "reason": "keeps the pace of cuts"},
]
JUMPING_SHOTS = [
    {"camera": "wide", "begin": -10, "end": 20},
    {"camera": "head", "begin": 200, "end": 290},
    {"camera": "phone", "begin": 290, "end": 320},
    {"camera": "wide", "begin": 100, "end": 250},
]
HOSTILE = [
    "</script><script>document.body.remove()</script>",
    '<!--<script> <img src=x onerror="document.body.remove()"> &amp; \'"\\',
    '{{script}} $& $1 ${editor}\u2028  "shots": [',
    "寿司 مرحبا 🍕",
]


def film(folder, index, name, rate, count):
    bars = ((np.arange(count) + (index << FILE_SHIFT))[:, None] >> np.arange(BITS) & 1).astype(np.uint8) * 255
    frames = bars.repeat(BAR, 1)[:, None].repeat(HEIGHT, 1)
    source = f"-f rawvideo -pix_fmt gray -s {BITS * BAR}x{HEIGHT} -r {rate} -i - -pix_fmt yuv420p -preset veryfast"
    if name.startswith("phone"):
        ffmpeg(source, "-vf transpose=clock", folder / "sideways.mp4", stdin=frames.tobytes())
        ffmpeg("-display_rotation 90 -i", folder / "sideways.mp4", "-c copy", folder / name)
    else:
        ffmpeg(source, folder / name, stdin=frames.tobytes())


def read_bars(rows):
    """(file, frame) from rows of pixels [..., width] that cross all the bars."""
    centres = ((np.arange(BITS) + 0.5) / BITS * rows.shape[-1]).astype(int)
    codes = (rows[..., centres] > 127) @ (1 << np.arange(BITS))
    return [(FILES[code >> FILE_SHIFT][0], code % (1 << FILE_SHIFT)) for code in np.atleast_1d(codes).tolist()]


def frames_in(video):
    return read_bars(read_frames(video, BITS * BAR, HEIGHT)[:, HEIGHT // 2, :, 1])


def cuts(shots):
    return [(shot["camera"], shot["begin"], shot["end"]) for shot in shots]


class Studio:
    """A folder with the footage, to which edits of it are exported."""

    def __init__(self, folder, tool):
        self.folder, self.tool = folder, tool
        for index, (name, rate, count, _, _) in enumerate(FILES):
            film(folder, index, name, rate, count)
        # The recorder starts a second early. Its second channel beeps once; its first never stops.
        beep = f"0.8*sin(6000*t)*between(t\\,{BEEP_S + 1}\\,{BEEP_S + 1.2})"
        ffmpeg(f"-f lavfi -i aevalsrc=0.8*sin(2000*t)|{beep}:s=48000:d=14", folder / "recorder.wav")

    def edit(self, shots=SHOTS, **changes):
        def clip(name, rate, count, offset, clock_rate):
            video = {"width": BITS * BAR, "height": HEIGHT, "rate": str(rate)}
            video |= {"rotation": 270} if name.startswith("phone") else {}
            place = {"offset_s": offset, "clock_rate": clock_rate, "duration_s": float(count / rate)}
            return {"path": str(self.folder / name), **place, "video": video}

        audio = {"sample_rate": 48000, "channels": 2}
        return {
            **{"format": "sav-edit", "version": 1, "rate": str(RATE), "start_timecode": START},
            **{"width": BITS * BAR, "height": HEIGHT, "made_with": {"scorer": "typed", "9": "a", "10": "b"}},
            "shots": shots,
            "cameras": [
                {"name": name, "view": "ego" if name == "head" else "exo", "clips": [clip(*file) for file in files]}
                for name, files in CAMERAS.items()
            ],
            "sound": [{"path": str(self.folder / "recorder.wav"), "offset_s": -1, "duration_s": 14, "audio": audio}],
            "transcript": [
                {"begin_s": 0.2, "end_s": 0.6, "text": "Hello."},
                {"begin_s": 1.5, "end_s": 3, "text": "Take the dough."},
                {"begin_s": 7.007, "end_s": 8, "text": "Fold it over."},
            ],
        } | changes

    def raw_edit(self, **changes):
        """Has a line of which an earlier take is left out, and a word every 0.3 s."""

        def line(begin, text):
            times = [[round(begin + 0.3 * i, 2), round(begin + 0.3 * i + 0.25, 2)] for i in range(len(text.split()))]
            return {"begin_s": begin, "end_s": times[-1][1], "text": text, "word_times": times}

        shots = [("wide", 0, 55), ("head", 125, 170), ("wide", 170, 330)]
        return self.edit(
            [{"camera": name, "begin": a, "end": b, "confidence": 0.8, "reason": "suits"} for name, a, b in shots],
            transcript=[
                line(0.2, "Fold it, um, over."),
                line(2.1, "Press the cheese into the oven."),
                line(4.4, "Then wait a bit."),
                line(6.1, "Press the cheese into the sauce."),
                {"begin_s": 9.5, "end_s": 10.5, "text": "Bake it now."},
            ],
            removed=[{"begin": 55, "end": 125, "reason": "earlier take", "text": "Press the cheese into the oven."}],
            **changes,
        )

    def hostile_edit(self):
        """Markup, quotes and other scripts wherever a user's text goes."""
        edit = self.edit(title=HOSTILE[2] + HOSTILE[0])
        names = dict(zip(CAMERAS, [HOSTILE[0], HOSTILE[1], HOSTILE[3]], strict=True))
        for camera in edit["cameras"]:
            camera["name"] = names[camera["name"]]
        edit["shots"] = [
            s | {"camera": names[s["camera"]], "reason": text} for s, text in zip(SHOTS, HOSTILE, strict=True)
        ]
        edit["transcript"] = [{"begin_s": i, "end_s": i + 1, "text": text} for i, text in enumerate(HOSTILE)]
        return edit

    def export(self, edit, *outputs, options=(), code=0):
        (self.folder / "input.json").write_text(json.dumps(edit))
        command = [self.tool, "--edit", "input.json", "--force", *options]
        command += [word for out in outputs for word in ("-o", out)]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        assert result.returncode == code, result.stderr
        return result
