sav_add_part(ingest
  SOURCES
    cameras.cpp
    sync.cpp
  USES media timeline)
