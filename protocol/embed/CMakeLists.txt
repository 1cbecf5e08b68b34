# tickbox::tickbox. Whoever links it sees one header, and none of the project's compiler options.
add_library(tickbox_embed STATIC simulator.cpp)
add_library(tickbox::tickbox ALIAS tickbox_embed)
set_target_properties(tickbox_embed PROPERTIES EXPORT_NAME tickbox)
target_link_libraries(tickbox_embed PRIVATE tickbox_game tickbox_stream)
target_compile_features(tickbox_embed PUBLIC cxx_std_17)
target_include_directories(tickbox_embed PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
