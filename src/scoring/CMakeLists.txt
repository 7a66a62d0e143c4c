sav_add_part(scoring USES cues distributed metrics)
sav_use_tensors(sav_scoring)
