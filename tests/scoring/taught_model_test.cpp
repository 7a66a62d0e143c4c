#include "scoring/taught_model.h"

#include <gtest/gtest.h>

#include "core/log_odds.h"
#include "director/fake_view_model.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// It mostly repeats the last view, and after 10 s leans to the close-up by `lean`.
std::shared_ptr<testing::FakeViewModel> sticky_network(double lean) {
  const auto answer = [lean](const ViewQuery& query) {
    const double habit = query.history.back().camera == query.ego_camera ? 4 : -4;
    return static_cast<float>(logistic(habit + (query.time >= 10s ? lean : 0)));
  };
  return std::make_shared<testing::FakeViewModel>(answer, 8s);
}

std::vector<float> taught_answers(const std::shared_ptr<ViewModel>& network, double weight,
                                  const std::vector<Time>& times) {
  TaughtModel model(std::make_shared<testing::FakeViewModel>([](const ViewQuery&) { return 0.3F; }), network, weight,
                    1s);
  std::vector<ViewQuery> queries;
  queries.reserve(times.size());
  for (const Time time : times) queries.push_back({time, {}, 1, 0});
  return model.p_ego(queries);
}

TEST(TaughtModel, ANetworkThatOnlyRepeatsTheLastViewChangesNothing) {
  for (const float p_ego : taught_answers(sticky_network(0), 1, {5s, 15s})) EXPECT_NEAR(p_ego, 0.3, 1e-4);
}

TEST(TaughtModel, TheNetworksLeanCountsByItsWeight) {
  for (const double weight : {0.25, 1.0}) {
    const std::vector<float> answers = taught_answers(sticky_network(2), weight, {5s, 15s});
    EXPECT_NEAR(answers[0], 0.3, 1e-4);
    EXPECT_NEAR(logit(answers[1]), logit(0.3) + 2 * weight, 1e-3);
  }
}

TEST(TaughtModel, TheNetworkIsAskedTwiceForEachStride) {
  const auto network = sticky_network(2);
  taught_answers(network, 1, {5s, 5500ms, 6s, 6500ms, 5s});
  ASSERT_EQ(network->batches.size(), 1);
  EXPECT_EQ(network->batches.front().size(), 4);
}

}  // namespace
}  // namespace sav
