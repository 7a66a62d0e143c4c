"""Tiny downloads of HowTo100M, Ego-Exo4D and Charades-Ego, with their traps.

Close-ups are red and wide shots blue. "closely" is said just before each close-up, and "around" before each wide shot.
"""

import json
import random

import numpy as np
from material import ffmpeg
from support import ROOT, read_rows

FPS, WIDTH, HEIGHT = 4, 64, 48
COLOURS = {"ego": (200, 60, 40), "exo": (30, 90, 130), "other": (40, 200, 40)}
WORDS = {"ego": "now look closely at the {}", "exo": "let me walk around the {}"}
THINGS = ["pan", "wheel", "dough", "chain", "knife", "<b>wall</b>"]
SENTENCES = [row["text"] for row in read_rows(ROOT / "configs/starter/sentences.csv")]


def film(path, shots, take=""):
    """`shots` are (view, seconds). Their textures follow from the names of the file and the take, so that no two files
    are the same. The folder has no part in that, since its name changes from run to run."""
    chance = np.random.default_rng(list((take + path.name).encode()))
    textures = (chance.integers(-25, 25, (6, 8, 1)).repeat(8, 0).repeat(8, 1) for _ in shots)
    pictures = [np.clip(texture + COLOURS[view], 0, 255) for (view, _), texture in zip(shots, textures, strict=True)]
    frames = np.repeat(pictures, [FPS * seconds for _, seconds in shots], 0).astype(np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    ffmpeg(
        f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {FPS} -i - -pix_fmt yuv420p", path, stdin=frames.tobytes()
    )


def script(name, count):
    """Alternating shots as (view, start, seconds, words)."""
    chance = random.Random(name)
    first, start, shots = chance.randrange(2), 0, []
    for index in range(count):
        view, seconds = ("ego", "exo")[(first + index) % 2], chance.choice([4, 5, 6])
        shots.append((view, start, seconds, WORDS[view].format(chance.choice(THINGS))))
        start += seconds
    return shots


def view_at(name, time):
    return next(view for view, start, seconds, _ in script(name, 20) if time < start + seconds)


def howto100m(root):
    """17 videos are listed and 15 are there. One is broken, one has no captions, and one has a CSV of its own."""
    ids = ["-dash_first", "_underscore", *(f"video{i:06}" for i in range(12))]
    captions = {"unlisted": {"start": [0], "end": [1], "text": ["unused"]}}
    for index, name in enumerate(ids):
        shots = script(name, 8)
        film(root / f"videos/{name[:1]}/{name}.{['mp4', 'webm', 'mkv'][index % 3]}", [(s[0], s[2]) for s in shots])
        rows, last = [(0, 0, float("nan")), (0.1, 0.2, 7)], ""
        for _, start, _, words in shots:  # Rolling and overlapping.
            rows += [(start, start + 7, f"{last}\n{words} {start}")]
            last = f"{words} {start}"
        captions[name] = dict(zip(("start", "end", "text"), zip(*rows, strict=True), strict=True))
    own = captions.pop(ids[2])
    del captions[ids[3]]
    (root / "captions").mkdir()
    (root / f"captions/{ids[2]}.csv").write_text(
        "start,end,text\n"
        + "".join(f'{a}.0,{b}.0,"{text}"\n' for a, b, text in list(zip(*own.values(), strict=True))[2:])
    )
    (root / "raw_caption.json").write_text(json.dumps(captions))
    (root / "caption.json").write_text(json.dumps({ids[3]: {"start": [0], "end": [1], "text": ["look closely pan"]}}))
    (root / "videos/broken.mp4").write_text("<html>Video unavailable</html>")
    (root / "videos/empty.mp4").touch()
    categories = ['"Pets, Animals",Dogs', "Food and Entertaining,"]
    listed = [*ids, "broken", "empty", "absent", ids[0]]
    rows = [f"{name},{categories[i % 2]},{i},{4711 + i}\n" for i, name in enumerate(listed)]
    (root / "HowTo100M_v1.csv").write_text("video_id,category_1,category_2,rank,task_id\n" + "".join(rows))


def take_entry(name, cameras, **fields):
    """As in takes.json. The first camera is the Aria; one named gp05 is head-worn too."""
    aria, *others = cameras

    def stream(file):
        return {"relative_path": file and f"frame_aligned_videos/{file}.mp4"}

    videos = {camera: {"0": stream(camera)} for camera in [*others, "collage"]}
    videos |= {aria: {"slam-left": stream(f"{aria}_1201-1"), "rgb": stream(f"{aria}_214-1"), "et": stream(None)}}
    videos |= {"best_exo": {"0": stream("collage")}}
    return {
        **{"take_uid": f"uid-{name}", "take_name": name, "root_dir": f"takes/{name}", "is_narrated": True},
        **{"task_start_sec": None, "task_end_sec": None, "parent_task_name": "Cooking", "frame_aligned_videos": videos},
        "capture": {"cameras": [{"cam_id": camera, "is_ego": camera in (aria, "gp05")} for camera in cameras]},
    } | fields


def write_egoexo4d_index(root, takes, splits, descriptions):
    (root / "annotations").mkdir(parents=True)
    (root / "takes.json").write_text(json.dumps(takes))
    by_uid = {f"uid-{name}": split for name, split in splits.items()}
    (root / "annotations/splits.json").write_text(json.dumps({"take_uid_to_split": by_uid}))
    for split in ("train", "val"):
        works = {f"uid-{name}": work for name, work in descriptions.items() if splits.get(name, "val") == split}
        (root / f"annotations/atomic_descriptions_{split}.json").write_text(
            json.dumps({"ds": "x", "annotations": works})
        )


def egoexo4d(root):
    """Seven narrated takes are listed and six are there. Only the wide camera gp02 is blue; the others are green."""
    names = [f"take_{i}" for i in range(6)]
    takes, descriptions = [], {"not_in_takes_json": [{"rejected": False, "descriptions": []}]}
    for index, name in enumerate(names):
        shots, aria = script(name, 6), f"aria0{index + 1}"
        scenario = ["Cooking", "Bike & <Repair>"][index % 2]
        best = None if index in (1, 4) else "gp02"
        takes.append(take_entry(name, [aria, "cam01", "gp02", "gp05"], best_exo=best, parent_task_name=scenario))
        folder = root / f"takes/{name}/frame_aligned_videos" / ("" if index == 2 else "downscaled/448")
        length = sum(seconds for _, _, seconds, _ in shots)
        for file, view in {f"{aria}_214-1": "ego", "gp02": "exo", "cam01": "other"}.items():
            film(folder / f"{file}.mp4", [(view, length)], name)
        for file in ("gp05", "collage", f"{aria}_1201-1"):
            (folder / f"{file}.mp4").write_text("never opened")
        segments = [
            {"start": start, "end": start + seconds, "text": f" {words}."} for _, start, seconds, words in shots
        ]
        (root / f"takes/{name}/audio").mkdir()
        (root / f"takes/{name}/audio/{aria}_transcriptions.json").write_text(json.dumps({"segments": segments}))
        seen = [
            {"text": f"C wants {view_at(name, time)} <i>", "timestamp": time, "unsure": ["0", False][time % 2]}
            | {"ego_visible": "1", "best_exo": {"cam_id": "gp02"} if time % 3 else None}
            for time in range(length)
        ]
        wrong = [
            {"text": "C naps", "timestamp": time / 2, "best_exo": {"cam_id": "cam01"}} for time in range(2 * length)
        ]
        seen.insert(0, {"text": "C may nap", "timestamp": 1, "unsure": "1"})
        descriptions[name] = [{"rejected": True, "descriptions": wrong}, {"rejected": False, "descriptions": seen}]
    takes[0] |= {"task_start_sec": 1.5, "task_end_sec": 20.2}
    takes += [take_entry("absent", ["aria01", "cam01"], best_exo="cam01")]
    takes += [take_entry("silent", ["aria01", "cam01"], best_exo="cam01", is_narrated=False)]
    splits = {name: "train" if index < 3 else "val" for index, name in enumerate(names)}
    write_egoexo4d_index(root, takes, splits, descriptions)


def charades_ego(root):
    """One pair is split over the two lists, one video is missing, and one is broken."""
    (root / "CharadesEgo").mkdir(parents=True)
    pairs = [f"PAIR{i}" for i in range(8)]
    lists = {
        "train": [*pairs[:7], *(f"{p}EGO" for p in pairs[:6]), "GONE0", "BROKE"],
        "test": [pairs[7], "PAIR6EGO", "PAIR7EGO"],
    }
    for split, ids in lists.items():
        rows = "".join(f'{name},,"A person cooks, then ""eats"".",c001 0.5 4.0;c002 3.0 9.5,3\n' for name in ids)
        (root / f"CharadesEgo/CharadesEgo_v1_{split}.csv").write_text("id,subject,script,actions,length\n" + rows)
    for pair in pairs:
        film(root / f"CharadesEgo_v1_480/{pair}.mp4", [("exo", 3)])
        film(root / f"CharadesEgo_v1_480/{pair}EGO.mp4", [("ego", 3)])
    (root / "CharadesEgo_v1_480/BROKE.mp4").write_text("not a video")
