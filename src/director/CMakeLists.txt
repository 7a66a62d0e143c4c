sav_add_part(director USES core timeline)
