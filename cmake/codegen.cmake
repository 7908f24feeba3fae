# sampan_generate(language folder file...) runs scripts/codegen whenever an op may have changed.
if(SKBUILD)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
else()
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
endif()

file(GLOB_RECURSE sampan_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/src/*.cpp)
file(GLOB sampan_generator CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/codegen/*.py)
set(sampan_enums core/include/sampan/dtype.h core/include/sampan/error.h core/src/bridge/wire.h
  core/src/calls/dialect.h)
list(TRANSFORM sampan_enums PREPEND ${PROJECT_SOURCE_DIR}/)

function(sampan_generate language folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE outputs)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND ${Python_EXECUTABLE} -m codegen --${language} ${folder}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/scripts
    DEPENDS ${sampan_sources} ${sampan_generator} ${sampan_enums}
    COMMENT "Generating the ops' ${language} files"
    VERBATIM)
  add_custom_target(sampan_${language}_files DEPENDS ${outputs})
endfunction()
