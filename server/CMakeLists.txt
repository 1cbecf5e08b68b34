tickbox_library(core core)
add_subdirectory(viewer)
add_subdirectory(net)
