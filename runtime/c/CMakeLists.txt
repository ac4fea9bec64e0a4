# The C library, static and shared, with its example and what an install needs (docs/c.md).
cmake_minimum_required(VERSION 3.18)
file(STRINGS ../../pyproject.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(placeprint VERSION ${version} LANGUAGES C CXX)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_subdirectory(../core core)
get_filename_component(core ../core ABSOLUTE)

get_filename_component(stock_file ../placeprint/stock.places ABSOLUTE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stock_file})
file(READ ${stock_file} stock HEX)
string(REGEX REPLACE "(................................)" "\\1\n" stock "${stock}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," stock "${stock}")
configure_file(stock.cpp.in stock.cpp @ONLY)

foreach(kind STATIC SHARED)
  string(TOLOWER ${kind} name)
  add_library(placeprint_${name} ${kind} $<TARGET_OBJECTS:placeprint_core> ${PROJECT_BINARY_DIR}/stock.cpp)
  target_include_directories(placeprint_${name} PRIVATE ${PROJECT_BINARY_DIR}/include)
  target_compile_features(placeprint_${name} PRIVATE cxx_std_17)
  add_library(placeprint::${name} ALIAS placeprint_${name})
  set_target_properties(placeprint_${name} PROPERTIES OUTPUT_NAME placeprint EXPORT_NAME ${name})
  target_include_directories(placeprint_${name} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
# By itself, so that the core's other headers cannot hide a program's own.
configure_file(${core}/placeprint.h include/placeprint.h COPYONLY)

# A C compiler does not link the C++ runtime by itself.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES runtime)
target_link_libraries(placeprint_static INTERFACE "$<$<LINK_LANGUAGE:C>:${runtime}>")

# Until 1.0, each minor version may change the interface.
set_target_properties(placeprint_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# Hidden visibility still leaves the standard library's templates exported.
if(APPLE)
  target_link_options(placeprint_shared PRIVATE
    "LINKER:-exported_symbols_list,${PROJECT_SOURCE_DIR}/exports.txt")
elseif(UNIX)
  target_link_options(placeprint_shared PRIVATE
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/exports.map")
elseif(WIN32)
  # Exports go in a .def file, because dllexport would also mark the static library's objects.
  file(READ ${core}/placeprint.h header)
  string(REGEX MATCHALL "\nPP_API [^(]+" exports "${header}")
  list(TRANSFORM exports REPLACE ".*[ *]" "")
  list(JOIN exports "\n" exports)
  file(CONFIGURE OUTPUT placeprint.def CONTENT "EXPORTS\n${exports}\n")
  target_sources(placeprint_shared PRIVATE ${PROJECT_BINARY_DIR}/placeprint.def)
  set_target_properties(placeprint_shared PROPERTIES PREFIX "")
endif()
if(MINGW)
  target_link_options(placeprint_shared PRIVATE -static)  # it then needs none of MinGW's DLLs
endif()
# With Microsoft's tools, the DLL's import library is placeprint.lib.
if(CMAKE_STATIC_LIBRARY_SUFFIX STREQUAL CMAKE_IMPORT_LIBRARY_SUFFIX)
  set_target_properties(placeprint_static PROPERTIES OUTPUT_NAME placeprint_static)
endif()

add_executable(placeprint_recognize recognize.c)
set_target_properties(placeprint_recognize PROPERTIES OUTPUT_NAME recognize C_STANDARD 99)
target_link_libraries(placeprint_recognize PRIVATE placeprint::static)
if(PLACEPRINT_WERROR AND NOT MSVC)
  target_compile_options(placeprint_recognize PRIVATE -Wall -Wextra -Wpedantic -Werror)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/placeprint)
install(TARGETS placeprint_static placeprint_shared EXPORT placeprint)
install(FILES ${core}/placeprint.h TYPE INCLUDE)
install(EXPORT placeprint NAMESPACE placeprint:: FILE placeprint-config.cmake DESTINATION ${package})
write_basic_package_version_file(placeprint-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/placeprint-config-version.cmake DESTINATION ${package})

# Relative to the file itself, so that it holds under any prefix.
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM runtime PREPEND -l)
list(JOIN runtime " " runtime)
configure_file(placeprint.pc.in placeprint.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/placeprint.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
