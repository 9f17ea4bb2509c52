understudy_sources(inspection.cpp job.cpp loading.cpp outputs.cpp report_json.cpp review.cpp)
