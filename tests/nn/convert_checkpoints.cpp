// convert_checkpoints FILE...
// Writes each PyTorch checkpoint as FILE.safetensors, and prints a line for it: "ok", or why it was refused.

#include <iostream>
#include <span>

#include "nn/torch_checkpoint.h"
#include "sav/error.h"

int main(int argc, char** argv) try {
  for (const std::string file : std::span(argv + 1, argc - 1)) {
    try {
      sav::write_array_file(file + ".safetensors", sav::to_arrays(sav::read_torch_checkpoint(file)));
      std::cout << "ok\n";
    } catch (const sav::Error& error) {
      std::cout << error.what() << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
