cmake_minimum_required(VERSION 3.18)
project(placeprint_tests LANGUAGES C CXX)

add_subdirectory(../../../runtime/c c)

add_executable(selftest selftest.cpp)
target_link_libraries(selftest PRIVATE placeprint_core)

# These see only placeprint.h.
add_executable(drive drive.cpp answers.cpp arguments.cpp deadlines.cpp models.cpp teaching.cpp)
target_compile_features(drive PRIVATE cxx_std_17)
target_link_libraries(drive PRIVATE placeprint::static)
