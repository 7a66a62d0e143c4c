#include "soundtrack.h"

#include <random>

#include "script.h"

namespace sav::demo {
namespace {

/// A knock that began `age` seconds ago.
double knock(double age, double hertz) {
  return age < 0 || age > 0.2 ? 0 : std::sin(kTurn * hertz * age) * std::exp(-40 * age);
}

}  // namespace

std::vector<float> synthesise_sound(int sample_rate) {
  std::vector<float> samples(static_cast<size_t>(kLength * sample_rate));
  std::minstd_rand random(samples.size());
  double phase = 0, rumble = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const double t = static_cast<double>(i) / sample_rate;
    phase += kTurn * (190 + 25 * std::sin(2.3 * t) + 12 * std::sin(7.1 * t)) / sample_rate;
    const double voice = voice_level(t);
    double sample = 0.16 * voice * std::sin(phase + 1.2 * voice * std::sin(phase));

    rumble += 0.03 * (2.0 * random() / std::minstd_rand::max() - 1 - rumble);
    sample += rumble * (kRolling.contains(t) ? 0.03 + 0.4 * std::abs(std::cos(kTurn * t)) : 0.03);
    if (kWalking.contains(t)) sample += 0.25 * knock(std::fmod(t, 1 / kStepsPerSecond), 85);
    for (int topping = 0; topping < kToppings; ++topping) sample += 0.12 * knock(t - topping_time(topping), 420);
    samples[i] = static_cast<float>(sample);
  }
  return samples;
}

}  // namespace sav::demo
