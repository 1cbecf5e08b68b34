# What the embeddable simulation links. Read by this build, and by projects that use an installed one.

find_package(PkgConfig REQUIRED)
find_package(dragonbox REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
