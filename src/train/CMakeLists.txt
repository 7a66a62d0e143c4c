sav_add_part(train USES distributed metrics models)
sav_use_tensors(sav_train)
