#include "analysis/roles.h"

#include <gmock/gmock.h>

#include "models/starter_parts.h"

namespace sav {
namespace {

using ::testing::ElementsAre;

constexpr View kEgo = View::kEgo;
constexpr View kExo = View::kExo;

std::vector<View> roles_of(const std::vector<UsualCues>& usual) {
  return recognise_roles(usual, std::vector<std::optional<View>>(usual.size()), cue_weights_for(shipped_starter()));
}

TEST(Roles, FollowTheClassifier) {
  EXPECT_THAT(roles_of({{.view_logit = 6}, {.view_logit = 1}, {.view_logit = -1}}), ElementsAre(kEgo, kEgo, kExo));
  EXPECT_THAT(roles_of({{.view_logit = -1}, {.view_logit = -5}}), ElementsAre(kExo, kExo));
}

TEST(Roles, MovementSettlesADoubtfulCameraButNotAClearlyWideOne) {
  EXPECT_THAT(roles_of({{.view_logit = -1, .motion = 0.1F}, {.view_logit = -3, .motion = 0.1F}}),
              ElementsAre(kEgo, kExo));
}

TEST(Roles, AmongCloseUpsOnlyAClearGapMakesAWideCamera) {
  EXPECT_THAT(roles_of({{.view_logit = 1}, {.view_logit = 5}, {.view_logit = 2}}), ElementsAre(kExo, kEgo, kExo));
  EXPECT_THAT(roles_of({{.view_logit = 4}, {.view_logit = 5}}), ElementsAre(kEgo, kEgo));
}

TEST(Roles, AHeadCameraBesideAnOverheadOneStaysACloseUp) {
  EXPECT_THAT(roles_of({{.view_logit = 1, .motion = 0.1F}, {.view_logit = 7}}), ElementsAre(kEgo, kEgo));
}

TEST(Roles, AnEmptyRoomIsNoCloseUp) {
  EXPECT_THAT(roles_of({{.view_logit = 2, .close_up = 0.03F}, {.view_logit = 2, .close_up = 0.9F}}),
              ElementsAre(kExo, kEgo));
}

TEST(Roles, AGivenRoleWins) {
  EXPECT_THAT(recognise_roles({{.view_logit = 5}, {.view_logit = -5}}, {kExo, kEgo}, {}), ElementsAre(kExo, kEgo));
}

}  // namespace
}  // namespace sav
