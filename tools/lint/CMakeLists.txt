tickbox_library(lint . LINK tickbox_game)
target_include_directories(tickbox_lint SYSTEM PRIVATE ${TICKBOX_LUA_INCLUDE})
# It sees Lua's private headers, whose macros have names such as `cast` and `next`.
set_source_files_properties(trace.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
