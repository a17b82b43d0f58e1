# The remarks of -explain, held against the code that they describe.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
foreach(part cases samples page browser)
  streamcc_add_test(explain.${part} COMMAND "${Python3_EXECUTABLE}" -B
    "${CMAKE_CURRENT_SOURCE_DIR}/check.py" "$<TARGET_FILE:streamcc>" ${part})
endforeach()
