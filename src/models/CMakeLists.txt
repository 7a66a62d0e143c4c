sav_add_part(models USES encoders samples)
sav_use_tensors(sav_models)
sav_embed(sav_models configs/starter/model.safetensors)
