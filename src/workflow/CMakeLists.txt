understudy_sources(inspection.cpp job.cpp loading.cpp outputs.cpp report_json.cpp review.cpp)
understudy_sources(character_json.cpp folder_lock.cpp library.cpp writing.cpp)
