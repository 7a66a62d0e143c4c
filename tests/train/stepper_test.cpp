#include "train/stepper.h"

#include <set>

#include <ATen/record_function.h>
#include <gmock/gmock.h>

#include "sav/error.h"
#include "support/every_compute.h"
#include "support/random_videos.h"
#include "train/switch_task.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

Ranks one_process;

/// A small detector with dropout, on a device that holds at most `room` samples at once.
class CrampedTask : public SwitchTask {
 public:
  CrampedTask(const SwitchModel& model, int64_t room)
      : SwitchTask(model, video(), video(), {}, {}, one_process), room_(room) {}

  [[nodiscard]] at::Tensor loss(const TensorMap& samples) const override {
    // After a part has gone through, so that there are gradients to throw away.
    TORCH_CHECK_WITH(OutOfMemoryError, ++calls_ == 1 || samples.at("target").size(0) <= room_, "CUDA out of memory");
    return SwitchTask::loss(samples);
  }

 private:
  static ShootSet video() {
    at::manual_seed(3);
    auto labelled = std::make_shared<const LabelledShoot>(testing::labelled_video(
        testing::random_video(30s, {{9s, 12s}, {14s, 15s}}), {{{0s, 10s}, 0}, {{10s, 20s}, 1}, {{20s, 30s}, 0}}));
    return {{"video"}, [labelled](const std::string&) { return labelled; }};
  }

  int64_t room_;
  mutable int calls_ = 0;
};

SwitchModel model_with_dropout(const Compute& compute, double dropout = 0.3) {
  return {{6, 4, SampleOptions{}.time_rows(), 32, 2, 2, 64, true, 1, dropout, dropout}, compute, /*seed=*/1};
}

/// Of the first steps at a batch of 16.
std::vector<float> losses(const SwitchModel& model, int micro_batch, int64_t room = 16) {
  const CrampedTask task(model, room);
  Stepper stepper(task, {.batch = 16, .micro_batch = micro_batch}, one_process);
  std::vector<float> values(5);
  for (int step = 0; step < std::ssize(values); ++step) values[step] = stepper.step(step, 1e-3).item<float>();
  return values;
}

using StepperOn = testing::EveryCompute;
INSTANTIATE_TEST_SUITE_P(, StepperOn, testing::kEveryCompute, testing::compute_name);

TEST_P(StepperOn, AnyMicroBatchTrainsAsAWholeBatchDoesOnTheCpu) {
  using ::testing::FloatNear, ::testing::Not, ::testing::Pointwise;
  const std::vector<float> whole = losses(model_with_dropout({}), 16);
  EXPECT_THAT(losses(model_with_dropout(GetParam()), 5),
              Pointwise(FloatNear(GetParam().dtype == at::kFloat ? 1e-4 : 0.01), whole));
  EXPECT_THAT(losses(model_with_dropout({}, 0), 16), Not(Pointwise(FloatNear(0.01), whole)));
}

TEST(Stepper, RunningOutOfMemoryShrinksTheMicroBatchAndChangesNothing) {
  EXPECT_THAT(losses(model_with_dropout({}), 8, /*room=*/3),
              ::testing::Pointwise(::testing::FloatNear(1e-5), losses(model_with_dropout({}), 16)));
  EXPECT_THAT([] { losses(model_with_dropout({}), 8, /*room=*/0); },
              ::testing::ThrowsMessage<SystemError>(::testing::HasSubstr("make the model or its inputs smaller")));
}

/// The operators that this thread calls itself, as against those that they call.
thread_local std::set<std::string> outer_operators;
thread_local int operator_depth = 0;

TEST(Stepper, AStepCallsNoOperatorThatWouldWaitForAGpu) {
  const SwitchModel model = model_with_dropout({});
  const CrampedTask task(model, 16);
  Stepper stepper(task, {.batch = 16, .micro_batch = 8}, one_process);
  const at::CallbackHandle watching =
      at::addThreadLocalCallback(at::RecordFunctionCallback(
                                     [](const at::RecordFunction& call) {
                                       if (operator_depth++ == 0) outer_operators.insert(call.name());
                                       return std::unique_ptr<at::ObserverContext>();
                                     },
                                     [](const at::RecordFunction&, at::ObserverContext*) { --operator_depth; })
                                     .scopes({at::RecordScope::FUNCTION}));
  stepper.step(0, 1e-3);
  at::removeCallback(watching);
  EXPECT_THAT(outer_operators, ::testing::Contains("aten::_fused_adamw_"));
  EXPECT_THAT(outer_operators,
              ::testing::Each(::testing::Not(::testing::ContainsRegex(
                  "::(item|_local_scalar_dense|is_nonzero|nonzero|equal|masked_select|_?unique.*)$"))));
}

}  // namespace
}  // namespace sav
