#pragma once

#include <cstddef>

namespace sav {

/// Where something is. Positions and sizes are shares of the picture's width and height, from its top left.
struct Place {
  float x = 0.5, y = 0.5;       ///< The centre.
  float width = 0, height = 0;  ///< Of the rectangle with the same spread.
  float area = 0;               ///< How much of the picture such things fill. Near zero, the rest means nothing.
};

/// What the people heads see in one frame. The defaults stand for a picture that they have not seen.
struct People {
  float anyone = 1;  ///< These six are probabilities. A pair of hands is someone.
  float body = 0;    ///< A head or a torso is in view.
  float front = 0;   ///< The largest person faces the camera. What `back` leaves of the rest is side-on.
  float back = 0;
  float work = 0;        ///< One can see what the hands are doing.
  float close_up = 0.5;  ///< It shows a work surface, and not a person or a room.
  float frontality = 0;  ///< 1 facing the camera, 0 side-on and -1 turned away.
  Place person;          ///< The largest.
  Place head, hands;     ///< The plainest head, and the plainest hand with any that is near it.
};

/// A row of FrameFeatures::people is the fields of People, in order.
inline constexpr int kPeopleColumns = sizeof(People) / sizeof(float);
/// The columns before this one can be averaged over time. Those from it on are places.
inline constexpr int kFirstPlaceColumn = offsetof(People, person) / sizeof(float);

}  // namespace sav
