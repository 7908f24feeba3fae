# Unless SAMPAN_HEADERS is given, points it at a cached folder of the header-only libraries. The
# folder holds nothing else, since em++ must not see native headers.
cmake_policy(VERSION 3.24)
include(${CMAKE_CURRENT_LIST_DIR}/cache.cmake)
if(SAMPAN_HEADERS)
  return()
endif()

# For each library: its conda-forge package, its repository and tag, and its folder in both.
set(sampan_libraries
  "xsimd=14.2.0 github.com/xtensor-stack/xsimd 14.2.0 include/xsimd"
  "nlohmann_json=3.12.0 github.com/nlohmann/json v3.12.0 include/nlohmann")

function(sampan_download library folder)
  string(REPLACE " " ";" library ${library})
  list(POP_FRONT library package repository tag path)
  set(download ${folder}/download)
  find_program(conda NAMES micromamba mamba conda NO_CACHE NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_SYSTEM_PATH)
  if(conda)
    set(command ${conda} create --yes --quiet --no-deps --prefix ${download}
      --override-channels --channel conda-forge ${package})
  else()
    set(command git clone --quiet --depth=1 --branch=${tag} https://${repository}.git ${download})
  endif()
  message(STATUS "Installing ${package}")
  execute_process(COMMAND ${command} RESULT_VARIABLE failure ERROR_VARIABLE said OUTPUT_QUIET)
  if(failure)
    list(JOIN command " " line)
    message(FATAL_ERROR "Cannot install ${package}. Set SAMPAN_HEADERS to a folder that holds "
      "xsimd/ and nlohmann/, or make this work:\n ${line}\n ${failure}: ${said}")
  endif()
  file(COPY ${download}/${path} DESTINATION ${folder})
  file(REMOVE_RECURSE ${download})
endfunction()

function(sampan_install_headers)
  sampan_cache(cache)
  string(SHA256 digest "${sampan_libraries}")
  string(SUBSTRING ${digest} 0 8 digest)
  set(folder ${cache}/headers-${digest})
  file(LOCK ${folder}.lock GUARD FUNCTION)
  if(NOT EXISTS ${folder}/.installed)
    file(REMOVE_RECURSE ${folder})
    foreach(library IN LISTS sampan_libraries)
      sampan_download(${library} ${folder})
    endforeach()
    file(TOUCH ${folder}/.installed)
  endif()
  set(SAMPAN_HEADERS ${folder} PARENT_SCOPE)
endfunction()

sampan_install_headers()
