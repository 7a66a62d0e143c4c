"""A shoot on paper, and a way to see what a timeline is read to show of it."""

import json
import subprocess


def clip(path, offset=0, **video):
    return {
        "path": path,
        "offset_s": offset,
        "duration_s": 3000,
        "video": {"width": 8, "height": 8, "rate": "25"} | video,
    }


# The files need not exist. `head` starts two seconds late, and both cards call their file C0001.MP4.
SHOOT = {
    **{"format": "sav-edit", "version": 1, "rate": "25", "width": 8, "height": 8},
    "shots": [{"camera": "wide", "begin": 0, "end": 25}],
    "cameras": [
        {"name": "wide", "view": "exo", "clips": [clip("/cards/wide.mov", timecode="01:00:00:00")]},
        {"name": "head", "view": "ego", "clips": [clip("/cards/head.mp4", 2)]},
        {"name": "A", "view": "exo", "clips": [clip("/cards/A/C0001.MP4")]},
        {"name": "B", "view": "exo", "clips": [clip("/cards/B/C0001.MP4")]},
    ],
}


def reader(bin_dir, tmp_path):
    """A fixture. It gives each showing's camera and seconds, or with `code` the message."""

    def run(timeline, edit=SHOOT, code=0):
        (tmp_path / "shoot.json").write_text(json.dumps(edit))
        command = [bin_dir / "print_showings", tmp_path / "shoot.json", timeline]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.returncode == code, result.stderr
        rows = map(str.split, result.stdout.splitlines())
        return result.stderr if code else [(edit["cameras"][int(i)]["name"], float(a), float(b)) for i, a, b in rows]

    return run
