find_package(GTest REQUIRED)

foreach(layer math model collision dynamics control world rules)
  tickbox_tests(${layer} sim/${layer} LINK tickbox_sim)
endforeach()
tickbox_tests(sim sim LINK tickbox_sim)
