# The tests of the targets that this machine can only emulate. See README.md.
set(runtime "${PROJECT_SOURCE_DIR}/runtime")
set(compiler "${PROJECT_SOURCE_DIR}/compiler")
set(tests "${PROJECT_SOURCE_DIR}/tests")

# The model is plain C, so a native build tests it too.
if(STREAMCC_SPU_LIBRARIES OR NOT STREAMCC_COMPILER)
  add_library(spe_model SHARED cell/dma.c cell/libspe2.c)
  target_include_directories(spe_model PUBLIC cell/include "${runtime}" "${runtime}/include")
  target_compile_definitions(spe_model PRIVATE _GNU_SOURCE)
  target_link_libraries(spe_model PRIVATE m Threads::Threads)
  set_target_properties(spe_model PROPERTIES OUTPUT_NAME spe2 SOVERSION 2)
  add_executable(model_rules model_rules.c)
  target_link_libraries(model_rules PRIVATE spe_model)
  streamcc_add_test(model_rules COMMAND model_rules)
endif()

# Never built: it tells the linter how the cross builds compile these.
if(NOT STREAMCC_COMPILER)
  add_library(cross_hosts OBJECT EXCLUDE_FROM_ALL floats.c traffic.c "${tests}/random/serve.c")
  target_include_directories(cross_hosts PRIVATE "${tests}/lang/harness" cell/include)
  streamcc_add_kernels(cross_hosts SOURCES floats.sk other.sk traffic.sk TARGETS scalar)
endif()
if(NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
cmake_path(GET STREAMCC_COMPILER PARENT_PATH native)

add_executable(test_ops "${tests}/ops/test_ops.c" "${compiler}/base/arena.c"
               "${compiler}/ir/arith.c" "${compiler}/ir/ir.c")
target_include_directories(test_ops PRIVATE "${compiler}" "${runtime}/include")
target_link_libraries(test_ops PRIVATE m)
streamcc_add_test(ops COMMAND test_ops)

add_executable(random_serve "${tests}/random/serve.c")
target_link_libraries(random_serve PRIVATE streamrt ${CMAKE_DL_LIBS})

# The tests whose names start with "quick" need only this.
add_custom_target(quick DEPENDS random_serve)

set(language ${Python3_EXECUTABLE} -B "${tests}/lang/run.py" --streamcc "${STREAMCC_COMPILER}"
    --runtime $<TARGET_FILE:streamrt> --emulator "${emulator}" --jobs 1)
set(random "${native}/../tests/random/random_kernels" -no-shrink
    "-server=${emulator} '$<TARGET_FILE:random_serve>'")

# add_language_test(name optimisation path...), with paths from tests/lang.
function(add_language_test name optimisation)
  list(TRANSFORM ARGN PREPEND "${tests}/lang/" OUTPUT_VARIABLE paths)
  set(command ${language} ${paths} --work "${CMAKE_CURRENT_BINARY_DIR}/${name}"
              --cc "${CMAKE_C_COMPILER} ${optimisation} -Wall -Wextra -Werror")
  streamcc_add_test(${name} COMMAND ${command})
  set_tests_properties(${name} PROPERTIES FIXTURES_SETUP ${name} TIMEOUT 1800)
  foreach(count IN LISTS further_spe_counts)
    streamcc_add_test(${name}.${count} COMMAND ${command} --only run
                      ENVIRONMENT SPE_MODEL_COUNT=${count})
    set_tests_properties(${name}.${count} PROPERTIES FIXTURES_REQUIRED ${name} TIMEOUT 1800)
  endforeach()
endfunction()

# add_random_test(name optimisation option...)
function(add_random_test name optimisation)
  set(command ${random} "-cc=${random_compiler} ${optimisation}" ${ARGN})
  streamcc_add_test(${name} COMMAND ${command})
  foreach(count IN LISTS further_spe_counts)
    streamcc_add_test(${name}.${count} COMMAND ${command} ENVIRONMENT SPE_MODEL_COUNT=${count})
  endforeach()
endfunction()

if(STREAMCC_SPU_LIBRARIES)
  include(cell_tests.cmake)
else()
  include(aarch64_tests.cmake)
endif()

add_language_test(quick_lang -O0 features/streams.sk features/scatter_updates.sk features/errors.sk)
add_random_test(quick_random -O0 -first=3000 -count=16 -per-file=8)
add_random_test(quick_ordered -O0 "-file=${tests}/random/ordered.sk")

if(STREAMCC_SPU_LIBRARIES)
  set(further_spe_counts 1 8)
endif()
add_language_test(lang_features -O2 features)
add_language_test(lang_others -O2 modes brook pitfalls)
add_language_test(lang_combined -O0 combined)
add_random_test(random -O1 -first=4000 -count=40 -per-file=10)
add_random_test(random_schedules -O1 "-file=${tests}/random/schedules.sk")
