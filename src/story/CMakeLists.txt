sav_add_part(story USES narration timeline)
