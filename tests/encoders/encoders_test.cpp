#include "encoders/dinov2.h"
#include "encoders/frame_pooling.h"
#include "encoders/generated.h"
#include "encoders/llama.h"
#include "encoders/text_batching.h"
#include "nn/values.h"
#include "support/every_compute.h"
#include "support/matchers.h"

namespace sav {
namespace {

using testing::fails_with;

using EncodersOn = testing::EveryCompute;
INSTANTIATE_TEST_SUITE_P(, EncodersOn, testing::kEveryCompute, testing::compute_name);

at::Tensor noise(int64_t frames) { return at::randint(256, {frames, 42, 70, 3}, at::kByte); }

TEST_P(EncodersOn, FramesInABatchEqualSingleFramesOnTheCpu) {
  const auto [config, weights] = generate_dinov2(48, 3, 2);
  const at::Tensor pixels = noise(4);
  BatchLimit limit(2, "frame", "");
  const FrameFeatures batch = describe_frames(Dinov2(config, weights, GetParam()), {}, pixels, limit);
  ASSERT_EQ(batch.size(), 3);
  const Dinov2 reference(config, weights, {});
  for (int64_t frame = 0; frame < 3; ++frame) {
    const FrameFeatures single = describe_frames(reference, {}, pixels.narrow(0, frame, 2));
    expect_alike(batch.picture[frame], single.picture[0]);
    expect_alike(batch.subject[frame], single.subject[0]);
    EXPECT_TRUE(batch.motion[frame].allclose(single.motion[0], 1e-4));
  }
}

TEST_P(EncodersOn, SentencesInABatchEqualSingleSentencesOnTheCpu) {
  const auto [config, weights] = generate_llama(48, 6, 2, 64);
  std::vector<std::vector<int64_t>> sequences;
  for (const int64_t length : {3, 300, 1, 17, 600, 17}) {
    sequences.push_back(to_values<int64_t>(at::randint(100, {length}, at::kLong)));
  }
  const Llama reference(config, weights, {});
  std::vector<size_t> seen;
  encode_sequences(Llama(config, weights, GetParam()), sequences, [&](size_t index, const at::Tensor& states) {
    seen.push_back(index);
    expect_alike(states, reference.states({sequences[index]}).front());
  });
  EXPECT_THAT(seen, ::testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(Encoders, TheWrongKindOfModelIsNamed) {
  const GeneratedModel llama = generate_llama(48, 6, 1, 64);
  EXPECT_THAT([&] { return Dinov2(llama.config, llama.weights, {}).patch_pixels(); }, fails_with("llama", "dinov2"));
  EXPECT_THAT([&] { frame_encoder_for(llama.config); }, fails_with("llama", "dinov2"));
  EXPECT_THAT([&] { return Llama(llama.config, llama.weights, {}).states({{256}}); }, fails_with("tokenizer"));
}

TEST(FramePooling, TheSubjectIsWhereThePictureChanges) {
  const auto [config, weights] = generate_dinov2(48, 3, 1);
  const Dinov2 encoder(config, weights, {});
  const at::Tensor pixels = noise(1).repeat({2, 1, 1, 1});
  pixels[1].narrow(0, 14, 14).narrow(1, 56, 14).zero_();  // Row 1, column 4: patch 9.
  const FrameFeatures features = describe_frames(encoder, {}, pixels);
  EXPECT_TRUE(features.subject[0].to(at::kFloat).allclose(encoder.tokens(pixels)[1][1 + 9], 0.01, 0.01));
  EXPECT_EQ(features.motion.item<float>(), 0);
  EXPECT_GT(features.activity.item<float>(), 0.4);
}

TEST(PictureMeasures, TellSharpFromBlurredAndBlank) {
  const at::Tensor sharp = noise(1)[0];
  const at::Tensor blurred =
      at::upsample_bicubic2d(at::rand({1, 3, 4, 6}) * 255, {42, 70}, false)[0].permute({1, 2, 0}).clamp(0, 255);
  const at::Tensor grey = at::full_like(sharp, 51);
  const PictureMeasures measures = measure_pictures(at::stack({sharp, sharp, blurred.to(at::kByte), grey}), 14);
  using ::testing::Gt, ::testing::Lt;
  EXPECT_THAT(to_values(measures.sharpness), ::testing::ElementsAre(Gt(1), Lt(0.4), Lt(0.01)));
  EXPECT_NEAR(measures.brightness[2].item<float>(), 0.2, 1e-4);
}

TEST(PatchGrid, KeepsThePicturesShapeWithinTheBudget) {
  EXPECT_EQ(fit_to_patches({1920, 1080}, 144, 14), (ImageSize{224, 126}));
  EXPECT_EQ(fit_to_patches({1080, 1920}, 144, 14), (ImageSize{126, 224}));
  EXPECT_EQ(fit_to_patches({1408, 1408}, 144, 14), (ImageSize{168, 168}));
  EXPECT_EQ(fit_to_patches({640, 480}, 144, 14), (ImageSize{196, 140}));
  EXPECT_EQ(fit_to_patches({9000, 2}, 144, 14), (ImageSize{144 * 14, 14}));
}

}  // namespace
}  // namespace sav
