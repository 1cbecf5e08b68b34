# Built with the library's optimisation, unlike other tests, since long runs are what it is for.
add_executable(fault_simulator audit.cpp client_auditor.cpp fault_run.cpp main.cpp
  prediction_run.cpp simulated_client.cpp)
target_link_libraries(fault_simulator PRIVATE tickbox_virtual)
target_compile_definitions(fault_simulator PRIVATE TICKBOX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME faults COMMAND fault_simulator)
