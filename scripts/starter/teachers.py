"""Larger models say where the people, heads and hands are. DETR finds each person, and MediaPipe looks closer."""

from dataclasses import dataclass, field
from typing import Any

import mediapipe
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from transformers import DetrForObjectDetection

from starter.pictures import Picture

Box = tuple[float, float, float, float]  # Left, top, right and bottom, in pixels.
MASK_SIDE = 64
MOST_PEOPLE = 5
PERSON_CLASS = 1  # In COCO.


@dataclass
class Person:
    box: Box
    # The rest is known only where the pose model agrees that this is a person.
    mask: NDArray[np.float32] | None = None  # [MASK_SIDE, MASK_SIDE], over the whole picture.
    head: Box | None = None
    hands: list[Box] = field(default_factory=list)
    shoulders: float = 0  # These two are 1 facing the camera, 0 side-on and -1 turned away, linear in the angle.
    ears: float = 0


@dataclass
class Sighting:
    people: list[Person]  # The largest first.
    hands: list[Box]  # Those that are large enough for the hand model.


def normalised(image: Image.Image) -> torch.Tensor:
    """[3, height, width], by ImageNet's statistics."""
    pixels = torch.from_numpy(np.array(image)) / 255
    return ((pixels - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])).permute(2, 0, 1)


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def square(centre: NDArray[np.float64], radius: float) -> Box:
    return (centre[0] - radius, centre[1] - radius, centre[0] + radius, centre[1] + radius)


class Teachers:
    def __init__(self) -> None:
        self.detector = DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50")
        self.pose = mediapipe.solutions.pose.Pose(static_image_mode=True, enable_segmentation=True)
        self.hands = mediapipe.solutions.hands.Hands(static_image_mode=True, min_detection_confidence=0.4)

    def look(self, picture: Picture, number: int) -> Sighting:
        # Stills of people seen from the front are plentiful, and the teachers are slow, so a third of those will do.
        is_plentiful = picture.facing == "" or (picture.facing == "front" and not picture.is_of_take)
        if picture.person == "body" and is_plentiful and number % 3 != 0:
            return Sighting([], [])
        image = picture.image
        boxes = self.find_people(image) if picture.person == "body" else []
        hands = self.find_hands(image) if picture.person in ("body", "hands") else []
        return Sighting([self.describe(image, box) for box in boxes[:MOST_PEOPLE]], hands)

    @torch.inference_mode()
    def find_people(self, image: Image.Image) -> list[Box]:
        small = image.copy()
        small.thumbnail((512, 384))
        found = self.detector(normalised(small)[None])
        middle, size = found.pred_boxes[0][found.logits[0].softmax(-1)[:, PERSON_CLASS] > 0.8].split(2, dim=1)
        corners = torch.cat([middle - size / 2, middle + size / 2], 1).clamp(0, 1) * torch.tensor(image.size * 2)
        return sorted(map(tuple, corners.tolist()), key=area, reverse=True)

    def find_hands(self, image: Image.Image) -> list[Box]:
        boxes = []
        for hand in self.hands.process(np.array(image)).multi_hand_landmarks or []:
            points = np.array([(point.x, point.y) for point in hand.landmark]) * image.size
            boxes.append((*points.min(0), *points.max(0)))
        return boxes

    def describe(self, image: Image.Image, box: Box) -> Person:
        width, height = box[2] - box[0], box[3] - box[1]
        side = 1.3 * max(width, height)
        corner = np.array([box[0] + width / 2, box[1] + height / 2]) - side / 2
        # Neighbours are painted out, since the pose model describes one person.
        alone = Image.new("RGB", image.size, "grey")
        margin = 0.15 * width
        kept = (round(box[0] - margin), round(box[1] - margin), round(box[2] + margin), round(box[3] + margin))
        alone.paste(image.crop(kept), kept[:2])
        extent = (*corner, *(corner + side))
        crop = alone.transform((256, 256), Image.Transform.EXTENT, extent, Image.Resampling.BICUBIC, fillcolor="grey")
        found = self.pose.process(np.array(crop))
        if not found.pose_landmarks:
            return Person(box)
        whole = (*(-corner / side * 256), *((image.size - corner) / side * 256))
        mask = Image.fromarray(found.segmentation_mask).transform((MASK_SIDE,) * 2, Image.Transform.EXTENT, whole)
        return person_of(box, np.array(mask), found, corner, side)


def person_of(box: Box, mask: NDArray[np.float32], found: Any, corner: NDArray[np.float64], side: float) -> Person:
    """MediaPipe's landmarks: 0 nose, 7 and 8 ears, 11 and 12 shoulders, 13 to 20 elbows, wrists and knuckles."""
    landmarks = found.pose_landmarks.landmark
    points = np.array([(point.x, point.y) for point in landmarks]) * side + corner
    ears, left, right = np.linalg.norm(points[[7, 0, 0]] - points[[8, 7, 8]], axis=1)
    head_radius = max(0.7 * ears, left, right, 0.06 * (box[3] - box[1]))
    hands = [
        square(points[[wrist, wrist + 2, wrist + 4]].mean(0), 0.7 * head_radius)
        for wrist in (15, 16)
        if landmarks[wrist].visibility > 0.6
    ]
    world = found.pose_world_landmarks.landmark
    head = square(points[[0, 7, 8]].mean(0), head_radius)
    return Person(box, mask, head, hands, frontality(world[11], world[12]), frontality(world[7], world[8]))


def frontality(left: Any, right: Any) -> float:
    return 1 - float(np.arctan2(abs(left.z - right.z), left.x - right.x) / (np.pi / 2))
