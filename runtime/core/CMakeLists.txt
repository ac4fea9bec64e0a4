cmake_minimum_required(VERSION 3.18)
project(placeprint_core LANGUAGES CXX)

option(PLACEPRINT_WERROR "Treat warnings as errors" OFF)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/bindings/[^/]*$")
add_library(placeprint_core OBJECT ${sources})
target_include_directories(placeprint_core PUBLIC .)
target_precompile_headers(placeprint_core PRIVATE
  <algorithm> <array> <cmath> <functional> <map> <memory> <optional> <string> <vector>)
target_compile_features(placeprint_core PUBLIC cxx_std_17)
set_target_properties(placeprint_core PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# Fused multiply-adds would make answers differ between processors.
if(MSVC)
  target_compile_options(placeprint_core PUBLIC /fp:precise /permissive- /utf-8
    /constexpr:steps10000000)
else()
  target_compile_options(placeprint_core PUBLIC -ffp-contract=off -fno-math-errno -Wall -Wextra
    $<$<BOOL:${PLACEPRINT_WERROR}>:-Werror>)
endif()

# With this pass, GCC keeps each vector sum twice, once for each type that intrinsics cast it to.
target_compile_options(placeprint_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-pre>)
# On 32-bit ARM, GCC remarks at length on how its version 7.1 changed the passing of arguments.
target_compile_options(placeprint_core PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
# On Windows, GCC stores AVX vectors as if the stack were aligned for them (its bug 54412).
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(placeprint_core PRIVATE -Wa,-muse-unaligned-vector-move)
endif()

if(SKBUILD)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(nanobind CONFIG REQUIRED)
  nanobind_add_module(_core NB_STATIC NB_SUPPRESS_WARNINGS bindings/python.cpp bindings/python_kernels.cpp
    bindings/python_decision.cpp bindings/python_enrol.cpp bindings/python_network.cpp
    bindings/python_map.cpp bindings/python_taught.cpp)
  target_link_libraries(_core PRIVATE placeprint_core)
  install(TARGETS _core LIBRARY DESTINATION placeprint)
endif()
