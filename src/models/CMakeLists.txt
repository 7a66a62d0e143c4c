sav_add_part(models
  SOURCES
    camera_rating.cpp
    heads.cpp
    roles.cpp
    shoot_cues.cpp
    starter_scorer.cpp
    stored_model.cpp
  USES nn director)
sav_use_tensors(sav_models)
