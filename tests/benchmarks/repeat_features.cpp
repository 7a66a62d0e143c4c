// repeat_features STORE SHORT LONG TIMES
// Stores the features of the video SHORT, repeated, as those of LONG: hours of cached footage, without encoding them.

#include <iostream>

#include "core/files.h"
#include "features/feature_store.h"
#include "features/frame_features.h"

int main(int argc, char** argv) try {
  using namespace sav;
  if (argc != 5) throw std::invalid_argument("usage: repeat_features STORE SHORT LONG TIMES");
  const Cache store(argv[1]);
  for (const fs::path& folder : fs::directory_iterator(store.root())) {
    if (!folder.filename().string().starts_with("frames-")) continue;
    const CacheFolder entries(folder);
    if (const std::optional<TensorMap> once = load_tensors(entries, store.key_of(argv[2]))) {
      const std::vector runs(std::stoi(argv[4]), FrameFeatures::from_tensors(*once));
      entries.save(store.key_of(argv[3]), to_arrays(FrameFeatures::join(runs).to_tensors()));
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
