sav_add_part(models
  SOURCES
    baselines.cpp
    camera_rating.cpp
    heads.cpp
    rated_starter.cpp
    retrieval.cpp
    roles.cpp
    shoot_cues.cpp
    starter_scorer.cpp
    stored_model.cpp
    switch_model.cpp
    switch_scorer.cpp
    video_classifier.cpp
  USES corpus encoders)
sav_use_tensors(sav_models)
