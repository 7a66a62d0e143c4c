sav_add_part(cues USES models)
sav_use_tensors(sav_cues)
