# The commands that run kernels, as a user calls them.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

streamcc_add_check_test(commands.numbers SOURCES numbers.c LIBRARIES streamcc_commands)

foreach(part binding outputs npy csv png market)
  streamcc_add_test(commands.run.${part}
    COMMAND ${Python3_EXECUTABLE} -B "${CMAKE_CURRENT_SOURCE_DIR}/run_${part}.py"
    ENVIRONMENT "STREAMCC=$<TARGET_FILE:streamcc>")
endforeach()

streamcc_add_check_test(commands.search SOURCES search.c LIBRARIES streamcc_commands)
foreach(part verify bench tune tuning_file)
  streamcc_add_test(commands.${part}
    COMMAND ${Python3_EXECUTABLE} -B "${CMAKE_CURRENT_SOURCE_DIR}/${part}.py"
    ENVIRONMENT "STREAMCC=$<TARGET_FILE:streamcc>")
endforeach()

set(samples "${PROJECT_SOURCE_DIR}/samples")
streamcc_cpu_targets(cpu_targets)
list(GET cpu_targets -1 widest)
foreach(target ${widest} opencl)
  streamcc_add_test(commands.choices.${target} LONG
    COMMAND ${Python3_EXECUTABLE} -B "${CMAKE_CURRENT_SOURCE_DIR}/choices.py" ${target} 1
            "${samples}/mod2am/mod2am.sk" "${samples}/mod2as/mod2as.sk" "${samples}/heat/heat.sk"
    ENVIRONMENT "STREAMCC=$<TARGET_FILE:streamcc>" ${${target}_environment})
endforeach()
