sav_add_part(samples USES director features)
sav_use_tensors(sav_samples)
