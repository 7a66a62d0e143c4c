sav_add_part(pipeline
  SOURCES
    config.cpp
    frame_analyzer.cpp
    frame_pass.cpp
    outputs.cpp
    pretrained.cpp
    resources.cpp
    select.cpp
    text_analyzer.cpp
    train_heads.cpp
    workbench.cpp
  USES corpus encoders hub ingest narration train)
sav_use_tensors(sav_pipeline)
sav_embed(sav_pipeline
  configs/default.json
  configs/starter/model.safetensors)
