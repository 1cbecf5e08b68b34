tickbox_library(bots bots LINK tickbox_net tickbox_wire)
add_subdirectory(cli)
