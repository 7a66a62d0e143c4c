// Reads a JSON list of strings from stdin and prints the list of their token ids.

#include <iostream>

#include <nlohmann/json.hpp>

#include "encoders/tokenizers/load_folder.h"

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: print_tokens MODEL_FOLDER < TEXTS.json\n";
    return 2;
  }
  const auto tokenizer = sav::testing::load_folder(argv[1]);
  nlohmann::json ids = nlohmann::json::array();
  for (const nlohmann::json& text : nlohmann::json::parse(std::cin)) {
    ids.push_back(tokenizer->encode(text.get<std::string>()));
  }
  std::cout << ids << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
