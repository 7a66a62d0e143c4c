sav_add_part(train
  SOURCES
    logistic.cpp
  USES models metrics)
sav_use_tensors(sav_train)
