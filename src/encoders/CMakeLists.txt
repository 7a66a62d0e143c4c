add_subdirectory(tokenizers)
sav_add_part(encoders EXCEPT ^tokenizers/ USES features tokenizers)
sav_use_tensors(sav_encoders)
