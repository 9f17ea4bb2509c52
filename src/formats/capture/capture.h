// Takes as capture leaves them: Live Link Face's CSV, and our own recordings of a stream.
#pragma once
#include "formats/format.h"

namespace understudy::capture {

bool recognises_face_csv(std::string_view bytes);
Asset read_face_csv(std::string bytes, const std::filesystem::path& path,
                    const ReadOptions& options);

bool recognises_recording(std::string_view bytes);
Asset read_recording(std::string bytes, const std::filesystem::path& path,
                     const ReadOptions& options);

}  // namespace understudy::capture
