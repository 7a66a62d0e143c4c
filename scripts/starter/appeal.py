"""Fits what makes one camera better than another of its kind, to pairs that were graded differently at one moment."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

Tensors = dict[str, NDArray[np.float32]]
GRADES = ("bad", "fair", "good")
SAMPLES_PER_SECOND = 2
BODY, BACK, WORK, FRONTALITY, PERSON_AREA, HANDS_AREA = 1, 3, 4, 6, 11, 21  # Columns of People in the product.


@dataclass
class Graded:
    take: str
    start_s: float
    grade: int
    cues: dict[str, float]  # By the name of the weight, as in src/cues/camera_rating.cpp.


def cues_of(features: Tensors, model: Tensors, *, is_close_up: bool) -> Tensors:
    people = next(tensor for name, tensor in features.items() if name.startswith("people.")).T
    subjects = features["subject"].astype(np.float32)
    subject = subjects @ model["view.typical_subject"] / np.linalg.norm(subjects, axis=1).clip(1e-9)
    if is_close_up:
        return {"close_work_appeal": people[WORK], "close_subject_appeal": subject}
    return {
        "subject_appeal": subject,
        "front_appeal": np.minimum(people[BODY] * people[FRONTALITY], 0),
        "size_appeal": np.log2(people[PERSON_AREA].clip(0.008, 0.25)),
        "hands_appeal": np.log2(people[HANDS_AREA] + 0.001),
        # A back has a cost of its own, which must not be learned here a second time.
        "back": people[BODY] * people[BACK],
    }


def graded(row: dict[str, str], cues: Tensors) -> Graded:
    first, last = (round(float(row[column]) * SAMPLES_PER_SECOND) for column in ("start_s", "end_s"))
    means = {name: float(cue[first : last + 1].mean()) for name, cue in cues.items()}
    return Graded(row["take"].split("/")[-1], float(row["start_s"]), GRADES.index(row["grade"]), means)


def leads(rows: list[Graded]) -> NDArray[np.float64]:
    """[pairs, cues]: the better camera's less the worse one's."""
    pairs = [
        (a, b) for a, b in permutations(rows, 2) if a.grade > b.grade and (a.take, a.start_s) == (b.take, b.start_s)
    ]
    return np.array([[a.cues[name] - b.cues[name] for name in a.cues] for a, b in pairs])


def fit(rows: list[Graded], left_out: list[str]) -> tuple[dict[str, float], dict[str, float]]:
    """A Bradley-Terry model for each kind of camera, and the percent of pairs that it orders rightly in each take that
    was `left_out`."""
    weights: dict[str, float] = {}
    figures = {}
    for names in dict.fromkeys(tuple(row.cues) for row in rows):
        kind = [row for row in rows if tuple(row.cues) == names]
        taught = leads([row for row in kind if row.take not in left_out])
        spread = np.sqrt((taught**2).mean(0))
        model = LogisticRegression(C=0.1, fit_intercept=False)
        model.fit(np.concatenate([taught, -taught]) / spread, [True] * len(taught) + [False] * len(taught))
        fitted = model.coef_[0] / spread
        weights |= {name: float(weight) for name, weight in zip(names, fitted, strict=True) if name != "back"}
        for take in left_out:
            if len(unseen := leads([row for row in kind if row.take == take])):
                figures[take] = round(100 * float((unseen @ fitted > 0).mean()), 1)
    return weights, figures
