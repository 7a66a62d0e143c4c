sav_add_part(train
  SOURCES
    adamw.cpp
    logistic.cpp
    loop.cpp
    switch_task.cpp
    video_task.cpp
  USES models metrics)
sav_use_tensors(sav_train)
