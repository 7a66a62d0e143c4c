sav_add_part(story USES core)
