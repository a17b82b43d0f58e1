cmake_minimum_required(VERSION 3.20)
project(streamcc VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
add_compile_options(-Wall -Wextra -Wconversion)

add_subdirectory(compiler)
