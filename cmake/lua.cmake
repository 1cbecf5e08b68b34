# Lua, as one object file whose calls to the parts of the C library that differ between machines
# are renamed to ours (sim/rules/lua/imports.cpp), as are those for a table's length (length.cpp).
# Nothing else in the program is affected.

# The C++ build of Lua throws its errors, so they unwind through our destructors.
pkg_check_modules(LUA REQUIRED lua5.4-c++)
find_library(TICKBOX_LUA_ARCHIVE liblua5.4-c++.a HINTS ${LUA_LIBRARY_DIRS} REQUIRED)

function(tickbox_add_lua target)
  set(libraries base math string utf8)
  list(TRANSFORM libraries PREPEND -Wl,--undefined=luaopen_)

  set(renames --redefine-sym=strcoll=strcmp --redefine-sym=__snprintf_chk=tickbox_lua_snprintf_chk)
  foreach(function acos asin atan2 cos exp log log10 log2 pow sin snprintf tan)
    list(APPEND renames --redefine-sym=${function}=tickbox_lua_${function})
  endforeach()

  set(length _Z9luaH_getnP5Table)
  list(APPEND renames --redefine-sym=__wrap_${length}=tickbox_lua_length)

  set(object ${CMAKE_CURRENT_BINARY_DIR}/portable_lua.o)
  # Through the compiler, which names the target: lld cannot tell it from an archive alone.
  add_custom_command(OUTPUT ${object} DEPENDS ${TICKBOX_LUA_ARCHIVE} VERBATIM
    COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -Wl,--wrap=${length} ${libraries}
            ${TICKBOX_LUA_ARCHIVE} -o ${object}
    COMMAND ${CMAKE_OBJCOPY} ${renames} ${object})
  target_sources(${target} PRIVATE ${object})
  target_include_directories(${target} SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
endfunction()
