# sampan_use(target package...) gives a target the header-only libraries that it names. They come
# from SAMPAN_HEADERS, else from the system, else from their repositories.
include(FetchContent)

FetchContent_Declare(xsimd
  GIT_REPOSITORY https://github.com/xtensor-stack/xsimd.git GIT_TAG 14.2.0 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 14.2 CONFIG)
set(xsimd_target xsimd)

FetchContent_Declare(Eigen3
  GIT_REPOSITORY https://gitlab.com/libeigen/eigen.git GIT_TAG 5.0.1 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 5 CONFIG)
set(Eigen3_target Eigen3::Eigen)

FetchContent_Declare(nlohmann_json
  GIT_REPOSITORY https://github.com/nlohmann/json.git GIT_TAG v3.12.0 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 3.11 CONFIG)
set(nlohmann_json_target nlohmann_json::nlohmann_json)

function(sampan_use target)
  if(SAMPAN_HEADERS)
    target_include_directories(${target} SYSTEM PRIVATE ${SAMPAN_HEADERS})
    return()
  endif()
  foreach(package IN LISTS ARGN)
    FetchContent_MakeAvailable(${package})
    target_link_libraries(${target} PRIVATE ${${package}_target})
  endforeach()
endfunction()
