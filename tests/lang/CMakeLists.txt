# Python builds and runs these tests, so that they need no CMake on another machine. See README.md.
if(NOT TARGET streamcc)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(flags -O2)
if(STREAMCC_SANITIZE)
  set(flags -O1 ${STREAMCC_SANITIZER_FLAGS})
endif()
list(JOIN flags " " flags)
set(tools --streamcc $<TARGET_FILE:streamcc> --runtime $<TARGET_FILE:streamrt>
          --cc "'${CMAKE_C_COMPILER}' ${flags}")
set(python ${Python3_EXECUTABLE} -B)
set(run ${python} ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${tools} --work ${CMAKE_CURRENT_BINARY_DIR}/work)

streamcc_add_test(lang_build COMMAND ${run} --only build)
set_tests_properties(lang_build PROPERTIES FIXTURES_SETUP lang_programs PROCESSORS 2)
foreach(target scalar sse avx2 avx512 opencl cuda)
  streamcc_add_test(lang_${target} COMMAND ${run} --only run --targets ${target} --jobs 1)
  set_tests_properties(lang_${target} PROPERTIES FIXTURES_REQUIRED lang_programs)
endforeach()

streamcc_add_test(lang_spec COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/spec_examples.py ${tools})
