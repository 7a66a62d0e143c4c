"""Checks what the FCPXML DTD cannot: references, the frame grid and media bounds."""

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
            inside = seconds(clip, "start") - seconds(asset, "start")
            assert 0 <= inside <= seconds(asset, "duration") - seconds(clip, "duration"), "a clip is outside its media"
        for clip in self.root.iter("mc-clip"):
            angles = self.angles(clip)
            assert set(clip.xpath("mc-source/@angleID")) <= set(angles), "an angle is unknown"
            multicam = next(iter(angles.values())).getparent()
            end = max(self.check_storyline(angle, multicam) for angle in angles.values())
            assert seconds(clip, "start") + seconds(clip, "duration") <= end, "a clip is outside its multicam"
        for sequence in self.root.xpath("//project/sequence"):
            end = self.check_storyline(sequence.find("spine"), sequence)
            assert end == seconds(sequence, "tcStart") + seconds(sequence, "duration"), "the sequence's length is wrong"

    def source_at(self, clip, time):
        """The path and the time from the file's head that a clip shows at `time` of its parent."""
        time += seconds(clip, "start") - seconds(clip, "offset")
        if clip.tag == "mc-clip":
            (angle,) = clip.xpath("mc-source[@srcEnable='video' or @srcEnable='all']/@angleID")
            clips = self.angles(clip)[angle].xpath("|".join(CLIPS))
            return self.source_at([inner for inner in clips if seconds(inner, "offset") <= time][-1], time)
        asset = self.asset_of(clip)
        return unquote(asset.find("media-rep").get("src")), time - seconds(asset, "start")

    def frames(self):
        """For each frame of the project: the file's name, and the frame from its head at the project's rate."""
        (sequence,) = self.root.xpath("//project/sequence")
        frame, shown = self.frame(sequence), []
        for clip in sequence.find("spine"):
            for index in range(seconds(clip, "duration") // frame):
                path, time = self.source_at(clip, seconds(clip, "offset") + index * frame)
                shown.append((path.rsplit("/", 1)[1], time / frame))
        return shown
