sav_add_part(commands USES analysis export scoring server story train)
sav_use_tensors(sav_commands)
sav_embed(sav_commands
  configs/default.json
  configs/paper.json
  configs/tiny.json)
