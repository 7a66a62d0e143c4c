sav_add_part(timeline
  SOURCES
    camera_names.cpp
    edit_file_reader.cpp
    edit_file_writer.cpp
    edl.cpp
    events.cpp
    otio.cpp
    timecode.cpp
    validate.cpp
  USES core)
