sav_add_part(metrics USES core)
