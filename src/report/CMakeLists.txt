sav_add_part(report
  SOURCES
    contact_sheet.cpp
    curves.cpp
    html.cpp
  USES core)
