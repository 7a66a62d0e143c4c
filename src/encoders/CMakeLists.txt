add_subdirectory(tokenizers)

sav_add_part(encoders
  SOURCES
    c3d.cpp
    clip.cpp
    dinov2.cpp
    frame_encoder.cpp
    llama.cpp
    model_config.cpp
    patch_grid.cpp
    picture_measures.cpp
    slow_r50.cpp
    text_encoder.cpp
    whisper/alignment.cpp
    whisper/generation_config.cpp
    whisper/greedy_decoder.cpp
    whisper/log_mel.cpp
    whisper/network.cpp
  USES nn tokenizers)
sav_use_tensors(sav_encoders)
