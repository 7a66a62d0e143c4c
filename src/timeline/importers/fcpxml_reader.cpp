#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include <pugixml.hpp>

#include "core/fail.h"
#include "timeline/importers/fcpxml_clock.h"
#include "timeline/importers/nests.h"
#include "timeline/importers/readers.h"
#include "timeline/media_files.h"

namespace sav {
namespace {

using Node = pugi::xml_node;

bool has_tag(Node element, std::string_view tag) { return element.name() == tag; }
bool is_switched_on(Node element) { return element.attribute("enabled").as_bool(true); }
int lane_of(Node item) { return item.attribute("lane").as_int(); }

/// A transition is none: it takes no time of its own, and the cut is where its neighbours meet.
bool is_story_item(Node element) {
  constexpr std::array<std::string_view, 11> kTags{"asset-clip", "audio", "audition",  "clip",  "gap",  "mc-clip",
                                                   "ref-clip",   "spine", "sync-clip", "title", "video"};
  return std::ranges::find(kTags, element.name()) != kTags.end();
}

bool gives_picture(Node element) {
  const std::string_view used = element.attribute("srcEnable").as_string("all");
  return used == "all" || used == "video";
}

/// The <mc-source> whose angle a multicam clip shows; null for any other clip.
Node picture_source_of(Node clip) {
  return clip.find_child([](Node child) { return has_tag(child, "mc-source") && gives_picture(child); });
}

/// Whether a clip is so shrunk, trimmed or blended that what lies beneath it is seen too.
bool shares_frame(Node clip) {
  constexpr double kLeastScale = 0.9, kMostTrim = 30;  // Trims are in hundredths of the frame's height.
  const Node adjusted = has_tag(clip, "mc-clip") ? picture_source_of(clip) : clip;
  const Node transform = adjusted.child("adjust-transform"), crop = adjusted.child("adjust-crop");
  const Node blend = adjusted.child("adjust-blend");
  double trimmed = 0;
  if (is_switched_on(crop) && std::string_view(crop.attribute("mode").value()) == "trim") {
    for (const pugi::xml_attribute side : crop.child("trim-rect").attributes()) trimmed += side.as_double();
  }
  // A scale is "x y", and a mode is "9 (Lighten)". The first number is enough.
  return (is_switched_on(transform) && std::abs(transform.attribute("scale").as_double(1)) < kLeastScale) ||
         trimmed > kMostTrim || blend.attribute("amount").as_double(1) < 1 || blend.attribute("mode").as_int() != 0;
}

/// The original rather than a proxy. Up to version 1.8, the URL is on the asset itself.
std::string path_of_asset(Node asset) {
  Node media = asset.find_child_by_attribute("media-rep", "kind", "original-media");
  if (!media) media = asset.child("media-rep");
  const std::string url = (media ? media : asset).attribute("src").value();
  return path_of_url(url.find(':') == std::string::npos ? "file:" + url : url);  // A relative URL is encoded too.
}

/// A library that copies a second C0001.MP4 calls it "C0001 (fcp1).MP4".
std::string without_copy_number(std::string path) {
  const size_t begin = path.rfind(" (fcp"), end = path.rfind(").");
  if (begin < end && end != std::string::npos) path.erase(begin, end + 1 - begin);
  return path;
}

/// What one clip shows of the timeline that it lies on.
struct Layer {
  int64_t lane = 0;
  bool is_inset = false;
  std::vector<VisibleSegment> segments;
};

/// A connected clip may run on over its parent's neighbours, so the lanes are stacked only when all are known.
FlatTimeline stack_layers(std::vector<Layer> layers) {
  std::ranges::stable_sort(layers, {}, &Layer::lane);
  FlatTimeline flat;
  for (const Layer& layer : layers) {
    for (const VisibleSegment& segment : layer.segments) {
      if (layer.is_inset && !segment.file) continue;
      // Two cameras side by side are a choice of neither.
      flat.cover(layer.is_inset && flat.shows_camera(segment.record) ? VisibleSegment{segment.record} : segment);
    }
  }
  return flat;
}

class FcpxmlReader {
 public:
  FcpxmlReader(Node root, FileFinder& finder) : finder_(finder) {
    for (const pugi::xpath_node& found : root.select_nodes("//resources/*[@id]"))
      resources_.emplace(found.node().attribute("id").value(), found.node());
  }

  /// What a <sequence> or an <mc-angle> shows, on its own clock, which begins at its `tcStart`.
  const FlatTimeline& flatten(Node timeline, int depth = 0) {
    if (const auto known = flattened_.find(timeline); known != flattened_.end()) return known->second;
    const bool is_angle = has_tag(timeline, "mc-angle");
    const Node owner = is_angle ? timeline.parent() : timeline;
    std::vector<Layer> layers;
    add_storyline(is_angle ? timeline : timeline.child("spine"), 0, fcpxml_time(owner, "tcStart", 0),
                  {layers, frame_of(owner, 0), 0, depth});
    return flattened_[timeline] = stack_layers(std::move(layers));
  }

  /// The <sequence> or the <multicam> that a clip refers to.
  [[nodiscard]] Node media_of(Node clip, const char* tag) const {
    const Node media = resource_of(clip).child(tag);
    if (!media) fail_for_lack(clip, fmt::format("a <{}>", tag));
    return media;
  }

 private:
  /// The timeline that items are being put on.
  struct Target {
    std::vector<Layer>& layers;
    double frame;  ///< In seconds.
    int64_t lane;
    int depth;

    [[nodiscard]] Target for_child(Node item) const { return {layers, frame, lane + lane_of(item), depth + 1}; }
  };

  [[noreturn]] static void fail_for_lack(Node clip, const std::string& what) {
    fail("the <{}> \"{:.80}\" refers to {} that is not in the file; export it again", clip.name(),
         clip.attribute("name").value(), what);
  }

  [[nodiscard]] Node resource_of(Node clip) const {
    const auto resource = resources_.find(clip.attribute("ref").value());
    if (resource == resources_.end())
      fail_for_lack(clip, fmt::format("a resource \"{:.40}\"", clip.attribute("ref").value()));
    return resource->second;
  }

  [[nodiscard]] double frame_of(Node element, double inherited) const {
    const auto format = resources_.find(element.attribute("format").value());
    return format == resources_.end() ? inherited : fcpxml_time(format->second, "frameDuration", inherited);
  }

  /// `origin` is where the storyline's time 0 lies on the target. An item without an offset follows on at `next`.
  void add_storyline(Node storyline, double origin, double next, const Target& target) {
    const bool is_clip = has_tag(storyline, "clip") || has_tag(storyline, "sync-clip");
    for (const Node item : storyline.children()) {
      if (!is_story_item(item) || (is_clip && lane_of(item) != 0)) continue;  // Those are connected, not contained.
      const double offset = fcpxml_time(item, "offset", next);
      const double length = add_item(item, origin + offset, target.for_child(item));
      if (lane_of(item) == 0) next = offset + length;
    }
  }

  /// Adds an item and all that is connected to it, and returns its length.
  double add_item(Node item, double begin, const Target& target) {
    check_nest_depth(target.depth);
    if (has_tag(item, "spine")) {
      add_storyline(item, begin, 0, target);
      return 0;
    }
    if (has_tag(item, "audition")) {
      const Node pick = item.find_child(is_story_item);
      return pick ? add_item(pick, begin, target.for_child({})) : 0;
    }
    const bool is_whole_asset = has_tag(item, "asset-clip") && !item.attribute("duration");
    const double length = fcpxml_time(is_whole_asset ? resource_of(item) : item, "duration");
    const ClipClock clock(item, {begin, begin + length}, target.frame);
    if (is_switched_on(item) && gives_picture(item)) {
      const FlatTimeline& contents = contents_of(item, target);
      const bool is_inset = target.lane > 0 && shares_frame(item);
      for (const Playback& playback : clock.playbacks())
        target.layers.push_back({target.lane, is_inset, budget_.play(contents, playback)});
    }
    for (const Node child : item.children()) {
      if (is_story_item(child) && lane_of(child) != 0)
        add_item(child, clock.on_timeline(fcpxml_time(child, "offset", 0)), target.for_child(child));
    }
    return length;
  }

  /// Empty for a gap, sound, a title or a generator, through which the lanes beneath are seen.
  const FlatTimeline& contents_of(Node item, const Target& target) {
    if (has_tag(item, "ref-clip")) return flatten(media_of(item, "sequence"), target.depth);
    if (has_tag(item, "asset-clip") || has_tag(item, "video")) return picture_of(resource_of(item));
    if (has_tag(item, "clip") || has_tag(item, "sync-clip")) {
      std::vector<Layer> layers;
      add_storyline(item, 0, 0, {layers, frame_of(item, target.frame), 0, target.depth});
      return flattened_[item] = stack_layers(std::move(layers));
    }
    const Node source = picture_source_of(item);
    if (!source) return nothing_;
    const char* const id = source.attribute("angleID").value();
    const Node angle = media_of(item, "multicam").find_child_by_attribute("mc-angle", "angleID", id);
    if (!angle) fail_for_lack(item, fmt::format("an angle \"{:.40}\"", id));
    return flatten(angle, target.depth);
  }

  /// An asset's clock begins at its `start`, which is the file's timecode as the editing program saw it.
  const FlatTimeline& picture_of(Node asset) {
    const auto [known, is_new] = flattened_.try_emplace(asset);
    const bool has_video = asset.attribute("hasVideo").as_bool(!asset.attribute("hasAudio").as_bool());
    if (!is_new || !has_tag(asset, "asset") || !has_video) return known->second;

    const Time length = timeline_time(fcpxml_time(asset, "duration", 0));
    const auto is_as_long = [&](const Clip& clip) {
      return std::chrono::abs(clip.media.duration - length) < std::chrono::milliseconds(100);
    };
    const FileReference reference{path_of_asset(asset), asset.attribute("name").value()};
    std::optional<CameraFile> file = finder_.find(reference, is_as_long);
    if (!file) file = finder_.find({without_copy_number(reference.path), reference.name}, is_as_long);
    // It has no ends, so that a clip outside its file is noticed, and a still lasts.
    const Time start = timeline_time(fcpxml_time(asset, "start", 0));
    if (file || !reference.is_overlay()) known->second.cover({{start - kMaxTime, start + kMaxTime}, file, -kMaxTime});
    return known->second;
  }

  FileFinder& finder_;
  std::map<std::string_view, Node> resources_;
  std::map<Node, FlatTimeline> flattened_;
  FlatTimeline nothing_;
  NestBudget budget_;
};

}  // namespace

FlatTimeline flatten_fcpxml(const pugi::xml_node& root, FileFinder& finder) {
  FcpxmlReader reader(root, finder);
  std::vector<NamedTimeline> candidates;
  const auto add = [&](Node sequence) {
    candidates.push_back({sequence.parent().attribute("name").value(), &reader.flatten(sequence)});
  };
  for (const pugi::xpath_node& found : root.select_nodes("//project/sequence")) add(found.node());
  if (!candidates.empty()) return finished_timeline(candidates, "projects");

  // An edit may be a compound clip in the browser. An exported event lists the ones inside it too.
  std::set<std::string_view> passed;
  for (const pugi::xpath_node& found : root.select_nodes("//media//ref-clip"))
    passed.insert(found.node().attribute("ref").value());
  for (const pugi::xpath_node& found : root.select_nodes("ref-clip | //event/ref-clip")) {
    const Node sequence = reader.media_of(found.node(), "sequence");
    reader.flatten(sequence);  // One that holds itself is an error, and not merely passed over.
    if (passed.insert(found.node().attribute("ref").value()).second) add(sequence);
  }
  if (candidates.empty()) fail("holds no project or compound clip; select the finished project, and export its XML");
  return finished_timeline(candidates, "compound clips");
}

}  // namespace sav
