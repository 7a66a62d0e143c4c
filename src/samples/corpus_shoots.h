#pragma once

#include <filesystem>

#include "samples/labelled_shoot.h"

namespace sav {

/// The videos of a corpus, which must outlive the result. With `truth`, a CSV of file, start_s, end_s and view, only
/// the videos that it names, and with its labels as their targets.
ShootSet corpus_shoots(const Corpus& corpus, const MomentOptions& options, const std::filesystem::path& truth = {});

}  // namespace sav
