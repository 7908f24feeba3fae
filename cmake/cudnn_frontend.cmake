# Points SAMPAN_CUDNN_FRONTEND, unless it is given, at a cached folder that holds cudnn_frontend.h.
# The headers come from NVIDIA's pip package, or else from its repository.
cmake_policy(VERSION 3.24)
include(${CMAKE_CURRENT_LIST_DIR}/cache.cmake)

function(sampan_install_cudnn_frontend)
  set(version 1.18.0)
  sampan_cache(cache)
  set(folder ${cache}/cudnn-frontend-${version})
  set(SAMPAN_CUDNN_FRONTEND ${folder}/include PARENT_SCOPE)
  file(LOCK ${folder}.lock GUARD FUNCTION)
  if(EXISTS ${folder}/.installed)
    return()
  endif()

  message(STATUS "Installing cuDNN's front end")
  set(download ${folder}/download)
  # pip hides itself from a build, but not from a Python that is started with -I.
  set(pip ${Python_EXECUTABLE} -I -m pip install --quiet --no-deps --only-binary=:all:
    --python-version=3.12 --target=${download} nvidia-cudnn-frontend==${version})
  set(git git clone --quiet --depth=1 --branch=v${version}
    https://github.com/NVIDIA/cudnn-frontend.git ${download})
  foreach(way pip git)
    file(REMOVE_RECURSE ${folder})
    execute_process(COMMAND ${${way}} RESULT_VARIABLE failure ERROR_VARIABLE said)
    if(NOT failure)
      file(COPY ${download}/include DESTINATION ${folder})
      file(REMOVE_RECURSE ${download})
      file(TOUCH ${folder}/.installed)
      return()
    endif()
    list(JOIN ${way} " " line)
    string(APPEND attempts "\n ${line}: ${said}")
  endforeach()
  message(FATAL_ERROR "Cannot install cuDNN's front end. Set SAMPAN_CUDNN_FRONTEND to a folder that "
    "holds cudnn_frontend.h, or make one of these work:${attempts}")
endfunction()

if(NOT SAMPAN_CUDNN_FRONTEND)
  sampan_install_cudnn_frontend()
endif()
