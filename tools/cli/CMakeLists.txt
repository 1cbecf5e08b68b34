find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tickbox ${sources})
target_link_libraries(tickbox PRIVATE
  tickbox_bots tickbox_host tickbox_scenario CLI11::CLI11 pugixml::pugixml)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS TICKBOX_VERSION="${PROJECT_VERSION}"
  SKIP_UNITY_BUILD_INCLUSION ON)
