#include "soundtrack.h"

#include <random>

#include "media/render/mp4_writer.h"
#include "script.h"

namespace sav::demo {
namespace {

/// A knock that began `age` seconds ago.
double knock(double age, double hertz) {
  return age < 0 || age > 0.2 ? 0 : std::sin(kTurn * hertz * age) * std::exp(-40 * age);
}

}  // namespace

std::vector<float> record_sound(const Voice& voice) {
  std::vector<float> samples(voice.samples().size());
  std::minstd_rand random(samples.size());
  double rumble = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const double t = static_cast<double>(i) / kMp4SampleRate;
    double sample = 0.26 * voice.samples()[i];
    rumble += 0.03 * (2.0 * random() / std::minstd_rand::max() - 1 - rumble);
    sample += rumble * (kRolling.contains(t) ? 0.006 + 0.015 * std::abs(std::cos(kTurn * t)) : 0.006);
    if (kWalking.contains(t)) sample += 0.012 * knock(std::fmod(t - kWalking.begin, 1 / kStepsPerSecond), 85);
    for (int topping = 0; topping < kToppings; ++topping) sample += 0.008 * knock(t - topping_time(topping), 420);
    samples[i] = static_cast<float>(sample);
  }
  return samples;
}

}  // namespace sav::demo
