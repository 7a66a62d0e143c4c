# matio's pkg-config file asks for one of HDF5, which conda-forge does not ship.
find_library(SAV_MATIO matio REQUIRED)
find_path(SAV_MATIO_INCLUDE matio.h REQUIRED)
add_library(matio UNKNOWN IMPORTED GLOBAL)
set_target_properties(matio PROPERTIES IMPORTED_LOCATION ${SAV_MATIO} INTERFACE_INCLUDE_DIRECTORIES ${SAV_MATIO_INCLUDE})

sav_add_part(datasets USES media metrics narration OWNS matio)
