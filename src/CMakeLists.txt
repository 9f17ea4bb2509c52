# Adds the sources in the folders after its name to a library. With CMAKE_UNITY_BUILD they are one unit,
# but for the kernels, which include themselves once for each instruction set, and on Windows for those
# that include its headers, which define common words as macros.
function(understudy_unit library)
  list(JOIN ARGN _ unit)
  string(MAKE_C_IDENTIFIER "${unit}" unit)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${library} PRIVATE ${sources})
  foreach(source IN LISTS sources)
    file(STRINGS "${source}" is_apart REGEX "^#define HWY_TARGET_INCLUDE")
    if(WIN32 AND NOT is_apart)
      file(STRINGS "${source}" is_apart REGEX "^#include <windows.h>")
    endif()
    if(NOT is_apart)
      set_source_files_properties("${source}" TARGET_DIRECTORY ${library} PROPERTIES UNITY_GROUP ${unit})
    endif()
  endforeach()
endfunction()

understudy_unit(understudy_runtime base math math/simd)
understudy_unit(understudy_runtime rig rig/pose rig/shape)
understudy_unit(understudy_runtime rig/mapping)
understudy_unit(understudy_runtime edit retarget retarget/plan retarget/kernels retarget/live)
understudy_unit(understudy_runtime retarget/scene retarget/goals)
understudy_unit(understudy_runtime retarget/solver retarget/solver/terms)

understudy_unit(understudy_formats formats formats/common formats/io formats/json)
understudy_unit(understudy_formats formats/acclaim formats/bvh formats/mmd formats/smpl)
understudy_unit(understudy_formats formats/fbx formats/fbx/read formats/fbx/write)
understudy_unit(understudy_formats formats/gltf formats/gltf/read formats/gltf/write)

understudy_unit(understudy check/audit check/metrics check/preview)
understudy_unit(understudy workflow workflow/batch workflow/engines workflow/library workflow/reports)
