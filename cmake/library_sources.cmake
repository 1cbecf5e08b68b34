# The libraries of libraries.cmake, for a platform that has no packages of them or a build that must
# stand alone. tools/tasks/fetch_libraries.sh fetches the sources.

# tickbox_source_library(TARGET FOLDER INCLUDE GLOB...): a static library of the files in FOLDER.
function(tickbox_source_library target folder include)
  set(root ${TICKBOX_LIBRARY_SOURCES}/${folder})
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB sources ${ARGN})
  if(NOT sources)
    message(FATAL_ERROR "TICKBOX_LIBRARY_SOURCES: ${root} is not the source of ${folder}")
  endif()
  add_library(tickbox_${folder} STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(${target} ALIAS tickbox_${folder})
  target_include_directories(tickbox_${folder} SYSTEM PUBLIC ${root}/${include})
  target_compile_options(tickbox_${folder} PRIVATE -w -ffunction-sections -fdata-sections)
  set_target_properties(tickbox_${folder} PROPERTIES UNITY_BUILD OFF)
endfunction()

tickbox_source_library(pugixml::pugixml pugixml src src/pugixml.cpp)
target_compile_definitions(tickbox_pugixml PUBLIC PUGIXML_NO_XPATH)
tickbox_source_library(ZLIB::ZLIB zlib . adler32.c crc32.c deflate.c inf*.c trees.c zutil.c)
tickbox_source_library(tickbox::zstd libzstd lib lib/common/*.c lib/compress/*.c lib/decompress/*.c)
target_compile_definitions(tickbox_libzstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0)
if(TICKBOX_WASM32)
  target_compile_definitions(tickbox_libzstd PRIVATE
    HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT ZSTD_NO_INLINE)
  target_compile_definitions(tickbox_zlib PRIVATE DYNAMIC_CRC_TABLE BUILDFIXED)
endif()

# tickbox_header_library(TARGET FOLDER): the host's headers in FOLDER, which serve every platform.
# They are linked into a folder of their own, so that a cross compiler sees no other host header.
function(tickbox_header_library target folder)
  file(GLOB versioned /usr/include/${folder}-*)
  find_path(TICKBOX_${folder}_PARENT ${folder} PATHS /usr/include ${versioned}
            REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  set(headers ${PROJECT_BINARY_DIR}/headers)
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${TICKBOX_${folder}_PARENT}/${folder} ${headers}/${folder} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${headers})
endfunction()

tickbox_header_library(dragonbox::dragonbox dragonbox)
tickbox_header_library(nlohmann_json::nlohmann_json nlohmann)
