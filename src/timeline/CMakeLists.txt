if(SAV_WITH_MEDIA)
  find_package(pugixml 1.11 REQUIRED)
  sav_add_part(timeline USES core OWNS pugixml::pugixml)
else()
  # A bare GPU node has no pugixml.
  sav_add_part(timeline EXCEPT "^(exporters/|importers/|formats)" USES core)
endif()
