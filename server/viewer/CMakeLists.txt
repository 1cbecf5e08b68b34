option(TICKBOX_VIEWER "Build the web page into the binary" ${PROJECT_IS_TOP_LEVEL})

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(files "")

if(TICKBOX_VIEWER)
  list(APPEND files ${page}/icon.svg)
endif()

# Written while configuring too, so that clang-tidy can read assets.cpp before any build.
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.inc)
if(NOT EXISTS ${embedded})
  file(TOUCH ${embedded})
endif()
add_custom_command(OUTPUT embedded.stamp BYPRODUCTS ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  COMMAND ${CMAKE_COMMAND} -E touch embedded.stamp
  DEPENDS ${files} embed.cmake
  COMMENT "Embedding the viewer" VERBATIM)

tickbox_library(viewer .)
target_sources(tickbox_viewer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.stamp)
target_include_directories(tickbox_viewer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
