# Lua is compiled from one release, since its instructions and messages are part of the simulation.
# tools/tasks/fetch_lua.sh reads these two lines.
set(lua_version 5.4.9)
set(lua_sha256 2335b6c582a52654f94612bf10d2f4672805d05329aa6568b1d8cd9e5c6fb8e6)

set(TICKBOX_LUA_SOURCE "$ENV{TICKBOX_LUA_SOURCE}" CACHE PATH
    "The unpacked lua-${lua_version}.tar.gz. If this is empty, it is downloaded.")

if(TICKBOX_LUA_SOURCE)
  set(lua_folder ${TICKBOX_LUA_SOURCE})
else()
  if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
  endif()
  include(FetchContent)
  FetchContent_Declare(tickbox_lua
    URL http://deb.debian.org/debian/pool/main/l/lua5.4/lua5.4_${lua_version}.orig.tar.gz
        https://www.lua.org/ftp/lua-${lua_version}.tar.gz
    URL_HASH SHA256=${lua_sha256})
  FetchContent_MakeAvailable(tickbox_lua)
  set(lua_folder ${tickbox_lua_SOURCE_DIR})
endif()

if(EXISTS ${lua_folder}/src/lua.h)
  file(STRINGS ${lua_folder}/src/lua.h lua_found REGEX "define LUA_VERSION_(MAJOR|MINOR|RELEASE)\t")
  string(REGEX MATCHALL "[0-9]+" lua_found "${lua_found}")
  list(JOIN lua_found . lua_found)
endif()
if(NOT lua_found STREQUAL lua_version)
  message(FATAL_ERROR "TICKBOX_LUA_SOURCE: ${lua_folder} is not the source of Lua ${lua_version}")
endif()
set(TICKBOX_LUA_INCLUDE ${lua_folder}/src CACHE INTERNAL "")

target_include_directories(tickbox_rules SYSTEM PRIVATE ${TICKBOX_LUA_INCLUDE})
# These see Lua's private headers, whose macros have names such as `cast` and `next`.
set_source_files_properties(rules/vm/bytecode.cpp rules/vm/vm.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC 14 imagines a negative length in Lua's own gsub. UBSan takes a string's `contents[1]` at its
# word; ASan checks its real size.
set_source_files_properties(rules/vm/vm.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=array-bounds>;$<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow;-Wno-array-bounds>")
