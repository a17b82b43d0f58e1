# The tests of the targets that this machine can only emulate. See README.md.
set(runtime "${PROJECT_SOURCE_DIR}/runtime")

if(STREAMCC_SPU_LIBRARIES OR NOT STREAMCC_COMPILER)
  add_library(spe_model SHARED EXCLUDE_FROM_ALL cell/dma.c cell/libspe2.c)
  target_include_directories(spe_model PUBLIC cell/include "${runtime}" "${runtime}/include")
  target_compile_definitions(spe_model PRIVATE _GNU_SOURCE)
  target_link_libraries(spe_model PRIVATE m Threads::Threads)
  set_target_properties(spe_model PROPERTIES OUTPUT_NAME spe2 SOVERSION 2)
endif()
if(NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
set(tests "${PROJECT_SOURCE_DIR}/tests")
set(compiler "${PROJECT_SOURCE_DIR}/compiler")
set(language ${Python3_EXECUTABLE} -B "${tests}/lang/run.py" --streamcc "${STREAMCC_COMPILER}"
    --runtime $<TARGET_FILE:streamrt> --emulator "${emulator}")

add_executable(test_ops "${tests}/ops/test_ops.c" "${compiler}/base/arena.c"
               "${compiler}/ir/arith.c" "${compiler}/ir/ir.c")
target_include_directories(test_ops PRIVATE "${compiler}" "${runtime}/include")
target_link_libraries(test_ops PRIVATE m)
streamcc_add_test(ops COMMAND test_ops)

if(STREAMCC_SPU_LIBRARIES)
  set(flags -O2 -w -fpermissive "-I${compiler}" "-I${runtime}/include")
  add_custom_command(
    OUTPUT spu_cases.o
    COMMAND "${STREAMCC_SPU_GCC}" ${flags} -MD -MF spu_cases.d "${tests}/ops/vector_cases.c"
            -o "${CMAKE_CURRENT_BINARY_DIR}/spu_cases.o"
    DEPFILE "${CMAKE_CURRENT_BINARY_DIR}/spu_cases.d"
    VERBATIM)
  target_sources(test_ops PRIVATE spu_cases.o)
else()
  target_sources(test_ops PRIVATE "${tests}/ops/scalar_cases.c" "${tests}/ops/vector_cases.c")
endif()

add_executable(random_serve "${tests}/random/serve.c")
target_link_libraries(random_serve PRIVATE streamrt ${CMAKE_DL_LIBS})
if(STREAMCC_SPU_LIBRARIES)
  target_link_libraries(random_serve PRIVATE -Wl,--no-as-needed spe_model)
endif()
