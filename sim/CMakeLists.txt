tickbox_library(math math)
tickbox_library(model model LINK tickbox_math)
tickbox_library(state state LINK tickbox_model)
tickbox_library(collision collision LINK tickbox_model)
tickbox_library(physics physics LINK tickbox_collision tickbox_state)
tickbox_library(control control LINK tickbox_physics)
tickbox_library(navigation navigation LINK tickbox_collision tickbox_state)
tickbox_library(world world LINK tickbox_control tickbox_navigation)
tickbox_library(rules rules LINK tickbox_world)

include(${PROJECT_SOURCE_DIR}/cmake/lua.cmake)

add_library(tickbox_sim STATIC simulation.cpp)
target_link_libraries(tickbox_sim PUBLIC tickbox_rules)
