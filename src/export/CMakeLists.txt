sav_add_part(export USES ingest report story)
