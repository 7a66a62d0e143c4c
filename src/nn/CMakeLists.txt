sav_add_part(nn USES core OWNS sav_libtorch)
target_precompile_headers(sav_nn PRIVATE [["nn/precompiled.h"]])
