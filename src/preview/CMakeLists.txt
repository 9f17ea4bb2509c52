understudy_sources(frame_choice.cpp model.cpp picture.cpp render.cpp sheet.cpp)
