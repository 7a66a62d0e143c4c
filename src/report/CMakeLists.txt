sav_add_part(report
  SOURCES
    contact_sheet.cpp
    curves.cpp
    html.cpp
    review_page.cpp
  USES core timeline)

# The scripts are joined into one, in this order.
sav_embed(sav_report
  src/report/review/page.html
  src/report/review/page.css
  src/report/review/basics.js
  src/report/review/timecode.js
  src/report/review/project.js
  src/report/review/sequence.js
  src/report/review/changes.js
  src/report/review/history.js
  src/report/review/proxy.js
  src/report/review/player.js
  src/report/review/editor.js
  src/report/review/monitors.js
  src/report/review/inspector.js
  src/report/review/transcript.js
  src/report/review/shot_list.js
  src/report/review/timeline_painter.js
  src/report/review/timeline.js
  src/report/review/commands.js
  src/report/review/main.js)
