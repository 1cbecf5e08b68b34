find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
find_library(WSLAY_LIBRARY wslay REQUIRED)

# Debian 12 has llhttp only as C source, in node-llhttp. Other systems have it as a library.
find_path(LLHTTP_INCLUDE_DIR llhttp.h HINTS /usr/share/include/llhttp REQUIRED)
find_path(LLHTTP_SOURCE_DIR llhttp.c HINTS /usr/share/llhttp)
if(LLHTTP_SOURCE_DIR)
  add_library(llhttp STATIC
    ${LLHTTP_SOURCE_DIR}/api.c ${LLHTTP_SOURCE_DIR}/http.c ${LLHTTP_SOURCE_DIR}/llhttp.c)
  target_include_directories(llhttp SYSTEM PRIVATE ${LLHTTP_INCLUDE_DIR})
  set_target_properties(llhttp PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
endif()

tickbox_library(net . LINK tickbox_json Threads::Threads)
target_include_directories(tickbox_net SYSTEM PRIVATE ${ASIO_INCLUDE_DIR} ${LLHTTP_INCLUDE_DIR})
target_link_libraries(tickbox_net PRIVATE OpenSSL::SSL ${WSLAY_LIBRARY} llhttp)
