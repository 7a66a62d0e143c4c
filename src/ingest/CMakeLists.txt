sav_add_part(ingest
  SOURCES
    cameras.cpp
    edited_videos.cpp
    sync.cpp
  USES media timeline)
