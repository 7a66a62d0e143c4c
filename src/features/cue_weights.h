#pragma once

#include <algorithm>

namespace sav {

/// A soft threshold: 0 at `from`, 1 at `to`, linear between them and flat outside.
struct Ramp {
  float from = 0, to = 1;

  [[nodiscard]] float operator()(float value) const { return std::clamp((value - from) / (to - from), 0.0F, 1.0F); }
};

/// What the cues count for. The values are in the model file, and docs/starter.md says which were fitted. A lean is in
/// log-odds, and a cost in log-odds for each second on screen.
struct CueWeights {
  float picture_limit = 0;  ///< The most log-odds that the close-up's picture gives either way.
  float words_limit = 0;    ///< The same for a sentence. A clear one outweighs any picture.
  float key_step_lean = 0;  ///< Added to the log-odds of a sentence that is surely a key step.
  float words_fade_s = 0;   ///< What is said is often done just afterwards.
  float opening_lean = 0;   ///< Against a close-up, at the start.
  float idle_lean = 0;      ///< Against a close-up in which nothing moves.
  float work_lean = 0;      ///< For a close-up in which hands are seen at work.

  float unusable_cost = 0;  ///< Of a dark, blurred or covered picture. It outweighs the surest scorer.
  float swing_cost = 0;
  float empty_cost = 0;  ///< Of a wide view of nobody.
  float back_cost = 0;
  float tiny_cost = 0;       ///< Of a tiny figure.
  float bystander_cost = 0;  ///< Of another camera than the speaker's or the presenter's.
  float rank_limit = 0;      ///< The most that a camera loses to a better one of its kind.
  float variety_limit = 0;   ///< A camera that loses more is not cut to for variety.

  float close_work_appeal = 0;  ///< These two make up a close-up camera's appeal, each for a unit of its cue.
  float close_subject_appeal = 0;
  float subject_appeal = 0;  ///< These four make up a wide camera's.
  float front_appeal = 0;
  float size_appeal = 0;        ///< For each doubling of the people's area.
  float hands_appeal = 0;       ///< For each doubling of the hands' area.
  float talk_front_appeal = 0;  ///< During talk, it takes the place of all but the size.

  float close_up_evidence = 0;  ///< For a role: the people heads' log-odds, beside the view classifier's.
  float worn_evidence = 0;      ///< A camera that never stops moving is most likely worn.
  float role_gap = 0;           ///< How far apart two close-ups must be for the wider to serve as a wide camera.

  Ramp dark;            ///< On brightness. This and the next lie below 99% of edited footage.
  Ramp blurred;         ///< On sharpness.
  Ramp swinging;        ///< On scene change. Nine in ten edited close-ups stay under it for a whole second.
  Ramp idle;            ///< On activity.
  Ramp worn;            ///< On a camera's usual motion.
  Ramp empty;           ///< On People::anyone.
  Ramp back;            ///< On People::back.
  Ramp tiny;            ///< On the people's area.
  Ramp alike;           ///< On the cosine between the mean pictures of two cameras.
  Ramp usual_close_up;  ///< The least and the most that a close-up camera's usual log-odds count.
};

}  // namespace sav
