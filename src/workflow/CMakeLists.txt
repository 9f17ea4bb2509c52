understudy_sources(inspection.cpp job.cpp loading.cpp outputs.cpp report_json.cpp review.cpp)
understudy_sources(character_json.cpp file_copies.cpp folder_lock.cpp library.cpp writing.cpp)
understudy_sources(
  batch_names.cpp clip_work.cpp destination.cpp digest.cpp engines.cpp job_settings.cpp ledger.cpp
  read_back.cpp report_html.cpp source.cpp stamps.cpp task_pool.cpp)
set_source_files_properties(digest.cpp TARGET_DIRECTORY understudy PROPERTIES
  COMPILE_DEFINITIONS "UNDERSTUDY_VERSION=\"${PROJECT_VERSION}\"")
