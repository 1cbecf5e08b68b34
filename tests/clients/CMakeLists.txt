# The clients and the viewer, against the real binary.

function(tickbox_client_tests name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS clients TIMEOUT 900
                       ENVIRONMENT TICKBOX_BINARY=${PROJECT_BINARY_DIR}/tickbox)
endfunction()

set(node_test node --import tsx --test)

file(GLOB typescript CONFIGURE_DEPENDS typescript/*.test.ts)
if(NOT TICKBOX_PREDICTOR)
  list(FILTER typescript EXCLUDE REGEX "/(core|package|prediction|simulation).test.ts$")
else()
  tickbox_client_tests(pinned_wasm tests/determinism/check node --import tsx
    tools/clients/harness/run-wasm.ts ${PROJECT_BINARY_DIR}/wasm/tickbox_hashes.wasm)
endif()
tickbox_client_tests(typescript_client ${node_test} ${typescript})

tickbox_client_tests(python_client ${TICKBOX_PYTHON} -m pytest -q tests/clients/python)
set_property(TEST python_client APPEND PROPERTY ENVIRONMENT TICKBOX_LIBRARY=$<TARGET_FILE:tickbox_c>)

tickbox_client_tests(csharp_client tests/clients/csharp/on_mono.sh)
set_property(TEST csharp_client APPEND PROPERTY ENVIRONMENT TICKBOX_LIBRARY=$<TARGET_FILE:tickbox_c>)

if(TICKBOX_VIEWER)
  file(GLOB viewer CONFIGURE_DEPENDS ../tools/viewer/*.test.ts)
  if(NOT TICKBOX_PREDICTOR)
    list(FILTER viewer EXCLUDE REGEX "/prediction.test.ts$")
  endif()
  tickbox_client_tests(viewer ${node_test} ${viewer})
endif()
