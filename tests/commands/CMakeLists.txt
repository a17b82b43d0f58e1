# The commands that run kernels, as a user calls them.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

streamcc_add_check_test(commands.numbers SOURCES numbers.c LIBRARIES streamcc_commands)

foreach(part binding outputs npy csv png market)
  streamcc_add_test(commands.run.${part}
    COMMAND ${Python3_EXECUTABLE} -B "${CMAKE_CURRENT_SOURCE_DIR}/run_${part}.py"
    ENVIRONMENT "STREAMCC=$<TARGET_FILE:streamcc>")
endforeach()
