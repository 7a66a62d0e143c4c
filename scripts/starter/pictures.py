"""The labelled pictures that teach the people heads."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import av
from PIL import Image

from starter.labels import LABELS, read_rows


@dataclass
class Picture:
    """docs/starter.md defines the labels. An empty one is unknown."""

    file: str
    time_s: float
    source: str  # Pictures of one source are never split between training and testing.
    person: str
    facing: str
    work: str
    shot: str
    image: Image.Image

    @property
    def is_of_take(self) -> bool:
        return self.file.startswith("multicam")


def frames_at(path: Path, times_s: list[float]) -> Iterator[Image.Image]:
    with av.open(path) as container:
        frames = container.decode(video=0)
        for time_s in times_s:
            yield next(frame for frame in frames if (frame.time or 0) >= time_s - 1e-3).to_image()


def source_of(file: str, view_groups: dict[str, str]) -> str:
    folder, name = file.split("/", 1)
    if folder.startswith("multicam"):
        return name.split("/")[0].removesuffix("_1").removesuffix("_2")
    # The vlogs come from one channel, whose rooms and presenters recur, and `views` has them as group g001.
    if folder == "vlogs" or view_groups.get(name) == "g001":
        return "vlogs"
    return view_groups[name] if folder == "views" else file


def read_pictures(data: Path) -> list[Picture]:
    view_groups = {row["file"]: row["group"] for row in read_rows(data / "views/labels.csv")}
    pictures = []
    for file, group in groupby(read_rows(LABELS / "pictures.csv"), lambda row: row["file"]):
        rows = list(group)
        times_s = [float(row["time_s"]) for row in rows]
        for row, time_s, image in zip(rows, times_s, frames_at(data / file, times_s), strict=True):
            labels = (row["person"], row["facing"], row["work"], row["shot"])
            pictures.append(Picture(file, time_s, source_of(file, view_groups), *labels, image))
    return pictures
