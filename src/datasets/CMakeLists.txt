sav_add_part(datasets
  SOURCES
    charades_ego.cpp
    egoexo4d.cpp
    egoexo4d_descriptions.cpp
    file_tree.cpp
    howto100m.cpp
    howto100m_captions.cpp
    json_members.cpp
    manifest.cpp
  USES narration)
