# Every page that predicts downloads the WebAssembly module, so that build is for size.

add_compile_options(-Oz $<$<COMPILE_LANGUAGE:CXX>:-flto>)
add_link_options(-flto "SHELL:-Xlinker -mllvm=-wasm-enable-eh -Xlinker -mllvm=-exception-model=wasm")

# The linker needs no index, and an archiver that is older than the compiler cannot make one.
foreach(language C CXX)
  set(CMAKE_${language}_ARCHIVE_CREATE "<CMAKE_AR> qcS <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()

find_program(TICKBOX_WASM_OPT wasm-opt REQUIRED DOC "Binaryen's optimizer")

function(tickbox_shrink_wasm target)
  set(features exception-handling simd bulk-memory nontrapping-float-to-int sign-ext
               mutable-globals reference-types multivalue)
  list(TRANSFORM features PREPEND --enable-)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${TICKBOX_WASM_OPT} -Oz ${features} $<TARGET_FILE:${target}> -o $<TARGET_FILE:${target}>)
endfunction()
