#include "launch.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#ifdef _WIN32
#include <windows.h>
// After windows.h, which they need.
#include <shellapi.h>
#include <shlwapi.h>
#include <winternl.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

#include "understudy/text.h"

namespace understudy::cli {
namespace fs = std::filesystem;

#ifdef _WIN32

std::vector<std::string> begin_process(int /*argc*/, char** /*argv*/) {
  // A manifest lifts the limit of 260 characters only where the user has changed the registry.
  // This is the flag that it would set. Go's runtime sets it likewise in every program.
  constexpr BYTE kIsLongPathAware = 0x80;
  NtCurrentTeb()->ProcessEnvironmentBlock->Reserved2[0] |= kIsLongPathAware;

  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) {
    const std::u8string text = fs::path(words[index]).u8string();
    arguments.emplace_back(text.begin(), text.end());
  }
  LocalFree(words);
  return arguments;
}

bool has_own_window() {
  std::array<DWORD, 2> sharing{};
  return GetConsoleProcessList(sharing.data(), sharing.size()) < 2;
}

std::vector<fs::path> expand_wildcards(const fs::path& path) {
  const auto is_wild = [](const fs::path& part) {
    return part.native().find_first_of(L"*?") != std::wstring::npos;
  };
  if (!is_wild(path.relative_path())) return {path};
  std::vector<fs::path> found;
  for (const fs::path& folder : expand_wildcards(path.parent_path())) {
    std::error_code ignored;
    if (!is_wild(path.filename())) {
      if (fs::exists(folder / path.filename(), ignored)) found.push_back(folder / path.filename());
      continue;
    }
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
      const fs::path name = entry.path().filename();
      if (!name.native().starts_with(L'.') &&
          PathMatchSpecExW(name.c_str(), path.filename().c_str(), PMSF_NORMAL) == S_OK)
        found.push_back(folder / name);
    }
  }
  std::ranges::sort(found);
  return found.empty() ? std::vector{path} : found;
}

#else

std::vector<std::string> begin_process(int argc, char** argv) {
#ifdef __GLIBC__
  // Page faults are otherwise a sixth of a short run, so the heap gets huge pages and keeps them.
  constexpr int kHugePage = 2 << 20;
  mallopt(M_MMAP_THRESHOLD, 16 * kHugePage);
  mallopt(M_TRIM_THRESHOLD, 32 * kHugePage);
  void* heap = std::aligned_alloc(kHugePage, 14 * kHugePage);
  madvise(heap, 14 * kHugePage, MADV_HUGEPAGE);
  std::free(heap);
  mallopt(M_MMAP_THRESHOLD, 2 * kHugePage);
#endif
  return {argv + std::min(argc, 1), argv + argc};
}

bool has_own_window() { return false; }

std::vector<fs::path> expand_wildcards(const fs::path& path) { return {path}; }

#endif

}  // namespace understudy::cli
