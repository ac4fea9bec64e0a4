cmake_minimum_required(VERSION 3.18)
project(placeprint_tests LANGUAGES C CXX)

add_subdirectory(../../../runtime/c c)

add_executable(selftest selftest.cpp)
target_link_libraries(selftest PRIVATE placeprint_core)

# These see only placeprint.h.
add_library(shared_steps OBJECT answers.cpp files.cpp)
target_compile_features(shared_steps PUBLIC cxx_std_17)
# On Windows, the answers come through the DLL. The example there uses the static library.
target_link_libraries(shared_steps PUBLIC placeprint::$<IF:$<BOOL:${WIN32}>,shared,static>)

add_executable(drive drive.cpp arguments.cpp deadlines.cpp maps.cpp models.cpp teaching.cpp)
target_link_libraries(drive PRIVATE shared_steps)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(memory memory.cpp)
  target_link_libraries(memory PRIVATE shared_steps)
endif()
