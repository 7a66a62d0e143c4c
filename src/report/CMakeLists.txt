sav_add_part(report USES core story timeline)

# A page's scripts are joined into one, in this order.
sav_embed(sav_report
  src/report/labelling/page.css
  src/report/labelling/votes.js
  src/report/labelling/choice/page.html
  src/report/labelling/choice/page.js
  src/report/labelling/marking/page.html
  src/report/labelling/marking/page.css
  src/report/labelling/marking/page.js
  src/report/study/page.css
  src/report/study/highlights/page.html
  src/report/study/highlights/page.css
  src/report/study/views/page.html
  src/report/review/page.html
  src/report/review/page.css
  src/report/review/basics.js
  src/report/review/timecode.js
  src/report/review/framing.js
  src/report/review/narration.js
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
