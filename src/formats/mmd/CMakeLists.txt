understudy_sources(bake.cpp character.cpp model.cpp pmx.cpp poser.cpp standard_model.cpp
  vmd_keys.cpp vmd_reader.cpp vmd_writer.cpp)
