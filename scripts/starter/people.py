"""Fits the people heads. src/encoders/people_heads.cpp runs them, and must compute the same."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, Ridge
from torch import Tensor, nn
from torch.nn import functional

from starter.pictures import Picture
from starter.views import UNKNOWN, View

HIDDEN = 64
FACINGS = ("front", "side", "back")
# The frame head's outputs, in order. Each gives a picture's label, or None where it has none.
QUESTIONS: dict[str, Callable[[Picture], bool | None]] = {
    "anyone": lambda p: p.person != "none" if p.person else None,
    "body": lambda p: p.person == "body" if p.person else None,
    "front": lambda p: p.facing == "front" if p.facing else None,
    "back": lambda p: p.facing == "back" if p.facing else None,
    "work": lambda p: p.work == "2" if p.work in ("0", "2") else None,
    "close_up": lambda p: p.shot == "work" if p.shot else None,
}


def fit_patch_head(views: list[View]) -> nn.Sequential:
    """Says of each patch token whether it is a person, a head and a hand."""
    torch.manual_seed(0)
    views = [view for view in views if (view.maps != UNKNOWN).any()]
    tokens = torch.cat([view.tokens[1:] for view in views])
    targets = torch.cat([view.maps.flatten(1).T for view in views])
    head = nn.Sequential(nn.Linear(tokens.shape[1], HIDDEN), nn.GELU(), nn.Linear(HIDDEN, 3))
    steps, batch = 2500, 1024
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    for rows in torch.randint(len(tokens), (steps, batch)):
        target = targets[rows]
        loss = functional.binary_cross_entropy_with_logits(head(tokens[rows].float()), target, target != UNKNOWN)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return head.requires_grad_(False)


def blurred(maps: Tensor) -> Tensor:
    return functional.avg_pool2d(functional.avg_pool2d(maps, 3, 1, 1), 3, 1, 1)


def summarise(view: View, patch_head: nn.Sequential) -> Tensor:
    """The frame head's input: [CLS], the mean tokens of the largest person, of that head and of the hands, and how
    strong and how large each map is."""
    tokens = view.tokens.float()
    logits = patch_head(tokens[1:]).T
    maps = logits.sigmoid().clamp_min(1e-9)
    crowd = blurred(maps[:1].view(1, *view.maps.shape[1:])).flatten()
    largest = (crowd / crowd.max()) ** 3
    weights = torch.stack([maps[0] * largest, maps[1] * largest, maps[2] ** 2])
    pooled = weights / weights.sum(1, keepdim=True) @ tokens[1:]
    return torch.cat([tokens[0], pooled.flatten(), logits.amax(1), maps.mean(1).log()])


def fit_frame_head(views: list[View], inputs: NDArray[np.float32]) -> nn.Linear:
    """A logistic regression for each of QUESTIONS, and then a ridge regression for frontality."""
    width = (inputs.shape[1] - 6) // 4
    head = nn.Linear(inputs.shape[1], len(QUESTIONS) + 1).requires_grad_(False)
    for output, name in enumerate([*QUESTIONS, "frontality"]):
        # A large scale weakens the penalty. Which way a person faces must not be learned from the room.
        parts = (0, 1, 1, 0, 0) if name in (*FACINGS, "frontality") else (1, 0.5, 0.5, 0.5, 10)
        scale = np.repeat(parts, [width] * 4 + [6]).astype(np.float32)
        labels = [QUESTIONS[name](view.picture) if name in QUESTIONS else view.frontality for view in views]
        known = [row for row, label in enumerate(labels) if label is not None]
        fit = LogisticRegression(C=0.003, max_iter=500) if name in QUESTIONS else Ridge(3000)
        mean = inputs[known].mean(0)
        fit.fit((inputs[known] - mean) * scale, [labels[row] for row in known])
        weight = fit.coef_.ravel() * scale
        head.weight[output] = torch.from_numpy(weight)
        head.bias[output] = float(np.ravel(fit.intercept_)[0] - weight @ mean)
    return head
