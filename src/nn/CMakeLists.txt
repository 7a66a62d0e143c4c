sav_add_part(nn
  SOURCES
    compute.cpp
    frame_features.cpp
    frozen_linear.cpp
    pickle.cpp
    safetensors.cpp
    speech_features.cpp
    torch_checkpoint.cpp
    weights.cpp
  USES core
  OWNS sav_libtorch)
target_precompile_headers(sav_nn PRIVATE precompiled.h)
