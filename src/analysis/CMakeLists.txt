sav_add_part(analysis USES cues datasets distributed hub ingest narration)
sav_use_tensors(sav_analysis)
