#pragma once

// What the view classifiers and the sentence classifier learn from, and how they are measured.

#include "commands/common/run_context.h"
#include "core/table.h"
#include "metrics/classification.h"
#include "models/stored_model.h"
#include "sav/media_info.h"
#include "sav/train.h"

namespace sav {

/// A labels file, column by column.
struct Labels {
  std::vector<std::string> items;  ///< File names or sentences.
  std::vector<View> views;
  std::vector<std::string> groups, origins;
  std::vector<std::string> splits;  ///< Only a data set has them.
};

Labels read_labels(const std::filesystem::path& path, const Column& item_column);

struct LabelledVideos {
  Labels labels;
  std::vector<MediaInfo> files;
};

/// A video that cannot be opened is an Error in a labels file, and is left out of a data set.
LabelledVideos read_labelled_videos(const ClassifierTrainingOptions& options, const Settings& settings);

Measurement measure(std::string subset, const std::vector<Prediction>& predictions);

/// Adds to the measurements that the model already has for its other heads.
void add_measurements(StoredModel& model, const std::string& head, const std::vector<Measurement>& measurements);

/// train_classifier() for the kind slow-r50.
std::vector<Measurement> train_video_classifier(const ClassifierTrainingOptions& options);

}  // namespace sav
