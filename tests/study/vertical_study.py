"""How often a vertical cut has a face or a hand in frame, as MediaPipe sees them in the uncropped picture.

    python tests/study/vertical_study.py BIN DATA FOLDER

It needs mediapipe==0.10.21. FOLDER gets the cache, the edits and a contact sheet of each group.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import cv2
import mediapipe
import numpy as np
from numpy.typing import NDArray

TAKES = ["multicam/cooking", "multicam/bike_repair", "multicam_more/household"]
POSE = mediapipe.solutions.pose.Pose(static_image_mode=True)
FACES = mediapipe.solutions.face_detection.FaceDetection(model_selection=1)
HANDS = mediapipe.solutions.hands.Hands(static_image_mode=True, max_num_hands=4)
NOSE_AND_FINGERS = (0, 19, 20)
MIDDLE_KNUCKLE = 9


def faces_and_hands(picture: NDArray[Any]) -> list[tuple[float, float]]:
    """Their centres, as shares of the picture."""
    rgb = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
    points = [face.location_data.relative_keypoints[2] for face in FACES.process(rgb).detections or []]
    points += [hand.landmark[MIDDLE_KNUCKLE] for hand in HANDS.process(rgb).multi_hand_landmarks or []]
    if pose := POSE.process(rgb).pose_landmarks:
        points += [pose.landmark[index] for index in NOSE_AND_FINGERS if pose.landmark[index].visibility > 0.5]
    return [(point.x, point.y) for point in points if 0 <= point.x <= 1 and 0 <= point.y <= 1]


def seconds_of(edit: dict[str, Any]) -> Iterator[tuple[NDArray[Any], dict[str, float]]]:
    """For each second: the camera's picture, and the shot's crop."""
    rate, clips = Fraction(edit["rate"]), {camera["name"]: camera["clips"][0] for camera in edit["cameras"]}
    for shot in edit["shots"]:
        video = cv2.VideoCapture(clips[shot["camera"]]["path"])
        for frame in range(shot["begin"], shot["end"]):
            # A quarter of a second after the pictures that the crop was chosen on.
            if frame % round(rate) != round(rate / 4):
                continue
            video.set(cv2.CAP_PROP_POS_MSEC, 1000 * (float(frame / rate) - clips[shot["camera"]]["offset_s"]))
            is_read, picture = video.read()
            if is_read:
                yield picture, shot.get("crop", {"x": 0, "y": 0, "width": 1, "height": 1})


def measure(name: str, shoots: list[list[Path]], select: Path, folder: Path) -> None:
    counts: Counter[str] = Counter()
    tiles = []
    for cameras in shoots:
        path = folder / f"{cameras[0].parent.name}_{cameras[0].stem}.json"
        options: list[str | Path] = [
            "--size=1080x1920",
            "--no-transcribe",
            "--cache",
            folder / "cache",
            "--force",
            "--quiet",
        ]
        subprocess.run([select, *cameras, *options, "-o", path], check=True)
        for picture, crop in seconds_of(json.loads(path.read_text())):
            points = faces_and_hands(picture)
            left, top, width, height = (crop[key] for key in ("x", "y", "width", "height"))
            counts["seconds"] += 1
            counts["with a face or hand"] += bool(points)
            counts["in the crop"] += any(0 <= x - left <= width and 0 <= y - top <= height for x, y in points)
            counts["in a middle crop"] += any(abs(x - 0.5) <= width / 2 for x, _ in points)
            rows, columns = picture.shape[:2]
            part = picture[int(top * rows) : int((top + height) * rows), int(left * columns) :][
                :, : int(width * columns)
            ]
            tiles.append(cv2.resize(part, (108, 192)))
    chosen = [tiles[index] for index in np.linspace(0, len(tiles) - 1, 80).astype(int)]
    cv2.imwrite(str(folder / f"{name}.png"), np.vstack([np.hstack(chosen[row : row + 16]) for row in range(0, 80, 16)]))
    print(name, dict(counts), flush=True)


def main() -> None:
    bin_dir, data, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    measure("takes", [sorted((data / take).glob("*.mp4")) for take in TAKES], bin_dir / "sav-select", folder)
    measure("vlogs", [[path] for path in sorted(data.glob("vlogs/*.mp4"))[1::2]], bin_dir / "sav-select", folder)


if __name__ == "__main__":
    main()
