cmake_minimum_required(VERSION 3.18)
project(placeprint_selftest LANGUAGES CXX)

add_subdirectory(../../../runtime/core core)
add_executable(selftest selftest.cpp)
target_link_libraries(selftest PRIVATE placeprint_core)
