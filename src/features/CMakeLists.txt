sav_add_part(features USES nn)
sav_use_tensors(sav_features)
