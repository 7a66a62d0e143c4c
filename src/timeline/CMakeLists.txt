sav_add_part(timeline
  SOURCES
    camera_names.cpp
    edit_file_reader.cpp
    edit_file_writer.cpp
    editors.cpp
    edl.cpp
    events.cpp
    markers.cpp
    media_files.cpp
    one_line.cpp
    otio.cpp
    placement.cpp
    reels.cpp
    sound_lanes.cpp
    timecode.cpp
    tracks.cpp
    validate.cpp
  USES core)

# A bare GPU node has no pugixml.
if(SAV_WITH_MEDIA)
  find_package(pugixml 1.11 REQUIRED)
  target_link_libraries(sav_timeline PRIVATE pugixml::pugixml)
  target_sources(sav_timeline PRIVATE
    fcpxml.cpp
    import/edl_events.cpp
    import/edl_reader.cpp
    import/file_finder.cpp
    import/otio_reader.cpp
    import/picture.cpp
    import/xmeml_reader.cpp
    kdenlive.cpp
    mlt_document.cpp
    shotcut.cpp
    showings.cpp
    xmeml.cpp
    xml.cpp)
endif()
