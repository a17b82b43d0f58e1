# What the folders under tests/ share.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CHECK REQUIRED check)

# Check is linked statically, so that test programs also run on machines that lack it.
add_library(streamcc_check INTERFACE)
target_include_directories(streamcc_check SYSTEM INTERFACE ${CHECK_INCLUDE_DIRS})
target_include_directories(streamcc_check INTERFACE "${PROJECT_SOURCE_DIR}/tests/common")
target_link_directories(streamcc_check INTERFACE ${CHECK_STATIC_LIBRARY_DIRS})
list(TRANSFORM CHECK_STATIC_LIBRARIES REPLACE "^(check.*|subunit)$" ":lib\\1.a")
target_link_libraries(streamcc_check INTERFACE ${CHECK_STATIC_LIBRARIES} Threads::Threads)

# For tests that load a driver under AddressSanitizer.
# PoCL never frees what it sets up, and replaces the signal stack. CUDA maps what ASan protects.
# Most of such a test is PoCL compiling, so it compiles once for all sizes of group, and ASan keeps
# less of what it frees.
set(opencl_environment POCL_WORK_GROUP_SPECIALIZATION=0
    ASAN_OPTIONS=detect_leaks=0:use_sigaltstack=0:malloc_context_size=0:quarantine_size_mb=8)
# LLVM allocates so often that recording each stack would double the time of a test.
set(jit_environment ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=8)
set(cuda_environment ASAN_OPTIONS=detect_leaks=0:protect_shadow_gap=0)

# streamcc_add_test(name [LONG] COMMAND program argument... [ENVIRONMENT NAME=value...])
#
# Registers a test. It is reported as skipped if it exits with 77. A LONG one is left out under the
# sanitizers, and so from CI.
function(streamcc_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LONG" "" "COMMAND;ENVIRONMENT")
  if(arg_LONG AND STREAMCC_SANITIZE)
    set(arg_COMMAND sh -c "echo 'skipped: long tests run in ./dev test-release' && exit 77")
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  # Check's own limit of 4 seconds fails sound tests on a busy machine, and threads that spin
  # take the cores from the other tests.
  set_property(TEST ${name} PROPERTY ENVIRONMENT CK_DEFAULT_TIMEOUT=300 OMP_WAIT_POLICY=passive
                                                 ${arg_ENVIRONMENT})
endfunction()

# streamcc_add_check_test(name SOURCES file... [LIBRARIES library...] [ARGUMENTS argument...]
#                         [ENVIRONMENT NAME=value...])
#
# Builds the program `name` with Check, and registers it as a test of that name.
function(streamcc_add_check_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;ARGUMENTS;ENVIRONMENT")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} streamcc_check)
  streamcc_add_test(${name} COMMAND ${name} ${arg_ARGUMENTS} ENVIRONMENT ${arg_ENVIRONMENT})
endfunction()
