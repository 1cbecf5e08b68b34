tickbox_library(virtual . LINK tickbox_core tickbox_client)
