"""Teaches the people heads, and measures them on sources that they did not see."""

import pickle
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from torch import Tensor, nn

from starter.people import QUESTIONS, fit_frame_head, fit_patch_head, summarise
from starter.pictures import Picture, read_pictures
from starter.teachers import Teachers
from starter.views import UNKNOWN, View, views_of

# The takes of each fold. Every other source falls into one of them by chance.
FOLDS = [["cooking", "studio", "robot"], ["bike_repair", "lego", "fencing"], ["household"]]


@dataclass
class Answer:
    """What heads that never saw a picture's source say of it."""

    view: View
    maps: Tensor  # Probabilities, shaped as View.maps.
    logits: dict[str, float]


def fit(views: list[View]) -> tuple[nn.Sequential, nn.Linear]:
    patch_head = fit_patch_head(views)
    return patch_head, fit_frame_head(views, torch.stack([summarise(view, patch_head) for view in views]).numpy())


def fold_of(picture: Picture) -> int:
    chance = random.Random(picture.source).randrange(len(FOLDS))
    return next((fold for fold, takes in enumerate(FOLDS) if picture.source in takes), chance)


def cross_validate(views: list[View]) -> list[Answer]:
    answers = []
    for fold in range(len(FOLDS)):
        patch_head, frame_head = fit([view for view in views if fold_of(view.picture) != fold])
        for view in (view for view in views if view.is_whole and fold_of(view.picture) == fold):
            maps = patch_head(view.tokens[1:].float()).T.sigmoid().view(view.maps.shape)
            logits = frame_head(summarise(view, patch_head)).tolist()
            answers.append(Answer(view, maps, dict(zip([*QUESTIONS, "frontality"], logits, strict=True))))
    return answers


def measure(answers: list[Answer]) -> dict[str, float]:
    """In percent. A figure that these pictures cannot give is left out."""
    figures: dict[str, float] = {}

    def add(name: str, labelled: list[tuple[bool | None, float]]) -> None:
        truth = [label for label, _ in labelled if label is not None]
        scores = np.array([score for label, score in labelled if label is not None])
        if min(truth.count(True), truth.count(False)) >= 5:
            figures[f"{name}_auc"] = roc_auc_score(truth, scores)
            figures[f"{name}_accuracy"] = np.mean(truth == (scores > 0))
            figures[f"{name}_balanced_accuracy"] = balanced_accuracy_score(truth, scores > 0)

    facings = {"front": True, "back": False}
    add("front_or_back", [(facings.get(a.view.picture.facing), a.logits["front"] - a.logits["back"]) for a in answers])
    for name in ("anyone", "work", "close_up"):
        add(name, [(QUESTIONS[name](answer.view.picture), answer.logits[name]) for answer in answers])
    for layer, name in enumerate(("person", "head", "hands")):
        taught = torch.cat([answer.view.maps[layer].flatten() for answer in answers])
        said = torch.cat([answer.maps[layer].flatten() for answer in answers])
        if (taught > 0.5).any():
            figures[f"{name}_patches_auc"] = roc_auc_score(taught[taught != UNKNOWN] > 0.5, said[taught != UNKNOWN])
    return {"pictures": len(answers)} | {name: round(100 * float(figure), 1) for name, figure in figures.items()}


def draw_sheet(answers: list[Answer], pictures: list[Picture], path: Path) -> None:
    """For checking by eye: people are tinted blue, heads red and hands green."""
    images = {(picture.file, picture.time_s): picture.image for picture in pictures}
    size, columns, rows = (276, 156), 5, 7
    sheet = Image.new("RGB", (columns * size[0], rows * size[1]))
    for number, answer in enumerate(random.Random(0).sample(answers, columns * rows)):
        image = images[answer.view.picture.file, answer.view.picture.time_s].resize(size)
        for layer, colour in zip(answer.maps, ("blue", "red", "lime"), strict=True):
            image.paste(colour, mask=Image.fromarray((layer * 130).byte().numpy()).resize(size))
        said = " ".join(name for name in QUESTIONS if answer.logits[name] > 0)
        ImageDraw.Draw(image).text((3, 1), said, "yellow", font_size=14, stroke_width=2, stroke_fill="black")
        sheet.paste(image, (number % columns * size[0], number // columns * size[1]))
    sheet.save(path)


def teach(data: Path, work: Path, left_out: list[str]) -> tuple[dict[str, NDArray[np.float32]], dict[str, object]]:
    """The tensors of heads that saw every source but those `left_out`, and the cross-validated figures."""
    pictures = read_pictures(data)
    kept = work / "views.pickle"
    if not kept.exists():
        teachers = Teachers()
        sightings = [teachers.look(picture, number) for number, picture in enumerate(pictures)]
        kept.write_bytes(pickle.dumps(list(views_of(pictures, sightings))))
    views: list[View] = pickle.loads(kept.read_bytes())

    answers = cross_validate(views)
    subsets = {"takes": [a for a in answers if a.view.picture.is_of_take]}
    subsets["other pictures"] = [a for a in answers if not a.view.picture.is_of_take]
    for name, subset in subsets.items():
        draw_sheet(subset, pictures, work / f"{name}.png")
    subsets["all"] = answers
    subsets |= {take: [a for a in answers if a.view.picture.source == take] for fold in FOLDS for take in fold}

    patch_head, frame_head = fit([view for view in views if view.picture.source not in left_out])
    layers = nn.ModuleDict({"hidden": patch_head[0], "maps": patch_head[2], "frame": frame_head})
    tensors = {f"people.{name}": tensor.numpy() for name, tensor in layers.state_dict().items()}
    return tensors, {name: measure(subset) for name, subset in subsets.items()}
