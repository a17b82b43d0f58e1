# Each script uses streamcc as a user would, in a folder of its own.

list(JOIN STREAMCC_SANITIZER_FLAGS " " sanitizer_flags)
set(environment "STREAMCC=$<TARGET_FILE:streamcc>" "RUNTIME=$<TARGET_FILE:streamrt>"
                "SOURCE_DIR=${PROJECT_SOURCE_DIR}" "BUILD_DIR=${PROJECT_BINARY_DIR}"
                "CC=${CMAKE_C_COMPILER}" "SANITIZER_FLAGS=${sanitizer_flags}"
                "NVRTC_COMPILE=$<TARGET_FILE:nvrtc_compile>"
                ${opencl_environment}:protect_shadow_gap=0)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
foreach(script usage outputs flags names linking environment manual spu nvcc nvrtc nvrtc_syntax)
  streamcc_add_test(driver.${script} COMMAND bash "${here}/${script}.sh" ENVIRONMENT ${environment})
endforeach()
streamcc_add_test(driver.packages LONG COMMAND bash "${here}/packages.sh" ENVIRONMENT ${environment})
foreach(way fetch subdirectory cross)
  streamcc_add_test(driver.subproject.${way} LONG COMMAND bash "${here}/subproject.sh" ${way}
                    ENVIRONMENT ${environment})
endforeach()

find_package(Python3 REQUIRED)
streamcc_add_test(driver.layers
                  COMMAND ${Python3_EXECUTABLE} -B "${here}/layers.py" "${PROJECT_SOURCE_DIR}")
streamcc_add_test(driver.editors
                  COMMAND ${Python3_EXECUTABLE} -B "${here}/editors.py" "${PROJECT_SOURCE_DIR}")

add_executable(nvrtc_compile nvrtc_compile.c)
target_link_libraries(nvrtc_compile PRIVATE ${CMAKE_DL_LIBS})

# The scripts compile these themselves. This target only tells the linter how.
add_library(driver_inputs OBJECT EXCLUDE_FROM_ALL inputs/mixed_main.c inputs/scale_main.c)
target_link_libraries(driver_inputs PRIVATE streamrt)
