# What the tests of real processes and real sockets share.
tickbox_library(socket_testing . LINK tickbox_net)
target_compile_definitions(tickbox_socket_testing PRIVATE
  TICKBOX_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TICKBOX_PROGRAM="$<TARGET_FILE:tickbox>")
target_compile_options(tickbox_socket_testing PRIVATE -O0)
