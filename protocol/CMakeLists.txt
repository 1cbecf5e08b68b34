find_package(dragonbox REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

tickbox_library(json json LINK tickbox_model)
target_link_libraries(tickbox_json PRIVATE
  dragonbox::dragonbox nlohmann_json::nlohmann_json PkgConfig::zstd ZLIB::ZLIB)
tickbox_library(maps maps LINK tickbox_json tickbox_collision)
target_link_libraries(tickbox_maps PRIVATE pugixml::pugixml)
tickbox_library(game game LINK tickbox_maps tickbox_sim)
tickbox_library(stream stream LINK tickbox_json tickbox_sim)
tickbox_library(recording recording LINK tickbox_game tickbox_stream)
tickbox_library(scenario scenario LINK tickbox_recording)

find_package(OpenSSL REQUIRED)
tickbox_library(wire wire LINK tickbox_game tickbox_stream)
target_link_libraries(tickbox_wire PRIVATE OpenSSL::Crypto)
