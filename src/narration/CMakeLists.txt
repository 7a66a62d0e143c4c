find_package(pugixml 1.11 REQUIRED)

sav_add_part(narration USES core OWNS PkgConfig::SAV_ICU pugixml::pugixml)
