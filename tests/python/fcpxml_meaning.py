"""Checks what the FCPXML DTD cannot: references, the frame grid, media bounds, and what each frame shows."""

import itertools
import re
from fractions import Fraction
from urllib.parse import quote, unquote

CLIPS = ("asset-clip", "clip", "mc-clip", "gap")


def seconds(element, name):
    text = element.get(name, "0s")
    assert re.fullmatch(r"-?\d+(/\d+)?s", text), f"{name}={text} is no time"
    time = Fraction(text[:-1])
    assert abs(time.numerator) < 2**63 and time.denominator < 2**32, f"{name}={text} is too large"
    return time


def retimed(clip, time):
    """The time of the clip's contents at a time of its own."""
    points = [(seconds(point, "time"), seconds(point, "value")) for point in clip.xpath("timeMap/timept")]
    for (begin, first), (end, last) in itertools.pairwise(points):
        assert begin < end, "a time map runs backwards"
        if begin <= time <= end:
            return first + (time - begin) / (end - begin) * (last - first)
    assert not points, "a clip is outside its time map"
    return time


def played(clip):
    """From when to when a clip plays its contents."""
    start = seconds(clip, "start")
    return retimed(clip, start), retimed(clip, start + seconds(clip, "duration"))


class Project:
    def __init__(self, root):
        self.root = root
        self.resources = {element.get("id"): element for element in root.find("resources")}

    def resource(self, element, attribute, tag):
        found = self.resources.get(element.get(attribute))
        assert found is not None and found.tag == tag, f"{element.get(attribute)} is no {tag}"
        return found

    def frame(self, timeline):
        return seconds(self.resource(timeline, "format", "format"), "frameDuration")

    def asset_of(self, clip):
        return self.resource(clip if clip.tag == "asset-clip" else clip.xpath("video|audio")[0], "ref", "asset")

    def angles(self, clip):
        multicam = self.resource(clip, "ref", "media").find("multicam")
        return {angle.get("angleID"): angle for angle in multicam.findall("mc-angle")}

    def check_storyline(self, storyline, timeline):
        """Returns where it ends."""
        position = seconds(timeline, "tcStart")
        for clip in storyline.xpath("|".join(CLIPS)):
            offset, duration = seconds(clip, "offset"), seconds(clip, "duration")
            assert duration > 0 and duration % self.frame(timeline) == 0, "a duration is off the frame grid"
            assert offset == position, "clips overlap or leave a hole"
            position += duration
        return position

    def check(self):
        for url in self.root.xpath("//media-rep/@src"):
            assert url.startswith("file://") and quote(url, safe="%/:,()&'+=@!~") == url, f"{url} is not escaped"
        for clip in self.root.xpath("//asset-clip | //clip[video or audio]"):
            asset = self.asset_of(clip)
            begin, end = (time - seconds(asset, "start") for time in played(clip))
            assert 0 <= begin <= end <= seconds(asset, "duration"), "a clip is outside its media"
        for clip in self.root.iter("mc-clip"):
            angles = self.angles(clip)
            assert set(clip.xpath("mc-source/@angleID")) <= set(angles), "an angle is unknown"
            multicam = next(iter(angles.values())).getparent()
            end = max(self.check_storyline(angle, multicam) for angle in angles.values())
            assert played(clip)[1] <= end, "a clip is outside its multicam"
        for sequence in self.root.xpath("//project/sequence"):
            end = self.check_storyline(sequence.find("spine"), sequence)
            assert end == seconds(sequence, "tcStart") + seconds(sequence, "duration"), "the sequence's length is wrong"

    def source_at(self, clip, time):
        """The clip of one file that a clip shows at `time` of its parent, and the time from that file's head."""
        time = retimed(clip, time + seconds(clip, "start") - seconds(clip, "offset"))
        if clip.tag == "mc-clip":
            (angle,) = clip.xpath("mc-source[@srcEnable='video' or @srcEnable='all']/@angleID")
            clips = self.angles(clip)[angle].xpath("|".join(CLIPS))
            return self.source_at([inner for inner in clips if seconds(inner, "offset") <= time][-1], time)
        return clip, time - seconds(self.asset_of(clip), "start")

    def shown(self):
        """For each frame of the project: the spine's clip, the file's clip, and the frame from the file's head."""
        (sequence,) = self.root.xpath("//project/sequence")
        frame = self.frame(sequence)
        for clip in sequence.find("spine"):
            for index in range(seconds(clip, "duration") // frame):
                source, time = self.source_at(clip, seconds(clip, "offset") + index * frame)
                yield clip, source, time / frame

    def name_of(self, clip):
        return unquote(self.asset_of(clip).find("media-rep").get("src")).rsplit("/", 1)[1]

    def frames(self):
        """For each frame of the project: the file's name, and the frame from its head at the project's rate."""
        return [(self.name_of(source), frame) for _, source, frame in self.shown()]

    def size(self, element):
        found = self.resource(element, "format", "format")
        return int(found.get("width")), int(found.get("height"))

    def placement(self, clip, source, for_resolve):
        """Where the project has a file's picture: its scale, its clockwise turn, and how far right and down it is."""
        sizes = [self.size(self.asset_of(source)), self.size(self.root.find(".//project/sequence"))]
        if clip.tag == "mc-clip":
            sizes.insert(1, self.size(self.resource(clip, "ref", "media").find("multicam")))
        scale = 1
        for (width, height), (outer_width, outer_height) in itertools.pairwise(sizes):
            fit = min(outer_width / width, outer_height / height)
            scale *= fit
        (transform,) = clip.xpath("adjust-transform | mc-source[@srcEnable='video']/adjust-transform") or [{}]
        right, up = (float(number) / 100 * outer_height for number in transform.get("position", "0 0").split())
        if for_resolve:
            right, up = right * fit * width / outer_width, up * fit * height / outer_height
        (zoom,) = set(transform.get("scale", "1 1").split())
        return scale * float(zoom), -float(transform.get("rotation", 0)), right, -up
