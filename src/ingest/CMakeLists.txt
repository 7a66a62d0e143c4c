sav_add_part(ingest USES media narration timeline)
