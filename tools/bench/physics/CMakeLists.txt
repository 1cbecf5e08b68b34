find_library(BOX2D_LIBRARY box2d)
find_library(CHIPMUNK_LIBRARY chipmunk)
if(BOX2D_LIBRARY AND CHIPMUNK_LIBRARY)
  add_executable(bench_peer EXCLUDE_FROM_ALL
    main.cpp box2d_peer.cpp chipmunk_peer.cpp tickbox_peer.cpp)
  target_link_libraries(bench_peer PRIVATE tickbox_game ${BOX2D_LIBRARY} ${CHIPMUNK_LIBRARY})
endif()
