"""Pictures as the product sees them: patch tokens, with what the teachers found on the same grid.

Edited video seldom shows a back, a small figure or an empty room, so reframed copies supply more of those.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from PIL import Image, ImageDraw
from transformers import Dinov2Model

from starter.pictures import Picture
from starter.teachers import Box, Sighting, area, normalised

PATCHES, PATCH_PIXELS = 144, 14
UNKNOWN = -1.0


@dataclass
class View:
    picture: Picture  # With the labels that hold for this framing, and without its image.
    is_whole: bool  # Only whole pictures are measured.
    tokens: torch.Tensor  # [1 + patches, width], [CLS] first.
    maps: torch.Tensor  # [3, rows, columns]: how much of each patch is a person, a head and a hand, or UNKNOWN.
    frontality: float | None  # Of the largest person.


@dataclass
class Framing:
    picture: Picture
    window: Box  # It may reach beyond the picture, and then `backdrop` shows.
    mirrored: bool = False
    backdrop: Image.Image | None = None


def grid_of(width: float, height: float) -> tuple[int, int]:
    """Columns and rows, as fit_to_patches() in the product."""
    across = round((PATCHES * min(width, height) / max(width, height)) ** 0.5)
    short, long = sorted((across, PATCHES // across))
    return (long, short) if width >= height else (short, long)


def teacher_maps(picture: Picture, seen: Sighting) -> list[Image.Image]:
    """For each of the three maps, where it is true and where it is unknown."""
    layers = [Image.new("F", picture.image.size) for _ in range(6)]
    _, unknown_person, head, unknown_head, hands, unknown_hands = map(ImageDraw.Draw, layers)
    everything = (0, 0, *picture.image.size)
    for person in seen.people:
        if person.mask is None or person.head is None:
            for layer in (unknown_person, unknown_head, unknown_hands):
                layer.rectangle(person.box, 1)
            continue
        mask = Image.fromarray(person.mask).resize(picture.image.size, Image.Resampling.BILINEAR)
        layers[0] = Image.fromarray(np.maximum(np.array(layers[0]), np.array(mask)))
        head.ellipse(person.head, 1)
        for hand in person.hands:
            hands.ellipse(hand, 1)
    for hand in seen.hands:
        hands.ellipse(hand, 1)
    # Finding nothing is no proof that nothing is there.
    if picture.person == "" or (picture.person == "body" and not seen.people):
        for layer in (unknown_person, unknown_head, unknown_hands):
            layer.rectangle(everything, 1)
    if picture.person == "hands":
        unknown_person.rectangle(everything, 1)
    if not seen.hands and (picture.person == "hands" or picture.work == "2"):
        unknown_hands.rectangle(everything, 1)
    return layers


def framings(picture: Picture, seen: Sighting, places: list[Image.Image], dice: random.Random) -> Iterator[Framing]:
    width, height = picture.image.size
    yield Framing(picture, (0, 0, width, height))
    is_rare = picture.facing == "back" or (picture.facing == "side" and dice.random() < 0.3)
    if is_rare:
        yield Framing(picture, (0, 0, width, height), mirrored=True)
    if not seen.people:
        return
    left, top, right, bottom = seen.people[0].box
    if picture.facing and bottom - top < 0.7 * height and (is_rare or dice.random() < 0.4):
        tall = min(height, max(1.3 * (bottom - top), 0.4 * height))
        wide = tall * width / height
        x = min(max((left + right - wide) / 2 + dice.uniform(-0.2, 0.2) * wide, 0), width - wide)
        y = min(max(top - 0.1 * tall, 0), height - tall)
        yield Framing(replace(picture, shot="", work=""), (x, y, x + wide, y + tall), dice.random() < 0.5)
    if picture.facing and bottom - top > 0.6 * height and (is_rare or dice.random() < 0.12):
        scale = dice.uniform(1.5, 2.3)
        x, y = -dice.uniform(0, scale - 1) * width, -dice.uniform(0, scale - 1) * height
        window = (x, y, x + scale * width, y + scale * height)
        yield Framing(replace(picture, shot="", work=""), window, dice.random() < 0.5, dice.choice(places))
    before = min(person.box[0] for person in seen.people) - 0.05 * width
    after = max(person.box[2] for person in seen.people) + 0.05 * width
    beside = max((0, 0, max(before, 0), height), (min(after, width), 0, width, height), key=area)
    if area(beside) > 0.42 * width * height and picture.shot == "place" and len(seen.people) < 3:
        yield Framing(replace(picture, person="none", facing="", work="0"), beside, dice.random() < 0.5)


def view_of(framing: Framing, layers: list[Image.Image], seen: Sighting, encoder: Dinov2Model) -> View:
    left, top, right, bottom = map(round, framing.window)
    columns, rows = grid_of(right - left, bottom - top)
    canvas = (framing.backdrop or framing.picture.image).resize((right - left, bottom - top))
    canvas.paste(framing.picture.image, (-left, -top))
    pixels = normalised(canvas.resize((columns * PATCH_PIXELS, rows * PATCH_PIXELS), Image.Resampling.BICUBIC))
    cropped = (layer.crop((left, top, right, bottom)).resize((columns, rows), Image.Resampling.BOX) for layer in layers)
    true, unknown = (
        torch.from_numpy(np.stack([np.array(layer) for layer in cropped])).view(3, 2, rows, columns).unbind(1)
    )
    # A head or a hand is often smaller than a patch.
    true = (true * torch.tensor([1.5, 3, 4]).view(3, 1, 1)).clamp(0, 1)
    maps = torch.where((unknown > 0.2) & (true < 0.5), UNKNOWN, true)
    if framing.mirrored:
        pixels, maps = pixels.flip(-1), maps.flip(-1)
    with torch.no_grad():
        tokens = encoder(pixels[None]).last_hidden_state[0].half()
    described = framing.picture.person == "body" and seen.people and seen.people[0].mask is not None
    frontality = (seen.people[0].shoulders + seen.people[0].ears) / 2 if described else None
    is_whole = framing.window == (0, 0, *framing.picture.image.size) and not framing.mirrored
    return View(replace(framing.picture, image=Image.new("RGB", (1, 1))), is_whole, tokens, maps, frontality)


def views_of(pictures: list[Picture], sightings: list[Sighting]) -> Iterator[View]:
    encoder = Dinov2Model.from_pretrained("facebook/dinov2-small")
    # Stills only, so that no take reaches the training set as a backdrop.
    places = [p.image for p in pictures if p.person == "none" and p.shot == "place" and p.file.startswith("frames")]
    for number, (picture, seen) in enumerate(zip(pictures, sightings, strict=True)):
        layers = teacher_maps(picture, seen)
        for framing in framings(picture, seen, places, random.Random(number)):
            yield view_of(framing, layers, seen, encoder)
