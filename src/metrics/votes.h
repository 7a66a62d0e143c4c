#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "sav/view.h"

namespace sav {

/// The answers to one question, by who gave them. An empty one says that they could not tell.
using Votes = std::map<std::string, std::optional<View>>;

/// The view that more than 70% of the votes name, if there are `least` or more.
std::optional<View> agreed_view(const Votes& votes, int least);

/// Cohen's kappa over the questions that both of a pair answered, and its mean over the pairs for which it is defined.
std::optional<double> mean_kappa(std::span<const Votes> questions);

}  // namespace sav
