// The simulation of tickbox inside another program, for C99 and any language that can call C.
//
// A call that can fail returns NULL, or an error for the caller to free. If it fails it has changed
// nothing, its results included. Text is UTF-8. The library keeps no pointer that it is given.

#ifndef TICKBOX_TICKBOX_C_H
#define TICKBOX_TICKBOX_C_H

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C

#include <stdint.h>

#if defined(_WIN32) && defined(TICKBOX_EXPORTS)
#define TICKBOX_API __declspec(dllexport)
#elif defined(_WIN32)
#define TICKBOX_API
#else
#define TICKBOX_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tickbox_error tickbox_error;
/// A game's checked definition. It never changes, so threads may share it.
typedef struct tickbox_game tickbox_game;
/// One match. Use it from one thread at a time.
typedef struct tickbox_simulation tickbox_simulation;
/// A moment of one simulation, kept in memory.
typedef struct tickbox_mark tickbox_mark;

/// Such as "0.1.0". The text is static.
TICKBOX_API const char* tickbox_version(void);
/// Builds with the same revision give the same hashes.
TICKBOX_API uint32_t tickbox_simulation_revision(void);

// Errors.

enum {
  TICKBOX_BAD_INPUT = 1,     // a game, command or saved state that cannot be used
  TICKBOX_BAD_ARGUMENT = 2,  // a null pointer, a handle of another type, an empty or foreign mark
  // These two can interrupt a tick or a rewind. The simulation then accepts only `tickbox_restore`.
  TICKBOX_OUT_OF_MEMORY = 3,
  TICKBOX_INTERNAL_ERROR = 4
};

/// One of the codes above, or 0 for NULL.
TICKBOX_API int32_t tickbox_error_code(const tickbox_error* error);
/// The place and the cause, a line for each fault. The text lasts until the error is freed.
TICKBOX_API const char* tickbox_error_message(const tickbox_error* error);

// Handles can be freed in any order and on any thread. Freeing NULL does nothing.

TICKBOX_API void tickbox_error_free(tickbox_error* error);
TICKBOX_API void tickbox_game_free(tickbox_game* game);
TICKBOX_API void tickbox_simulation_free(tickbox_simulation* simulation);
TICKBOX_API void tickbox_mark_free(tickbox_mark* mark);

// Games.

/// Reads a game file, and the scripts and maps that it names.
TICKBOX_API tickbox_error* tickbox_game_from_file(const char* path, tickbox_game** game);
/// Reads a game file's text. The paths in it are relative to the working directory.
TICKBOX_API tickbox_error* tickbox_game_from_text(const char* text, uint32_t size,
                                                  tickbox_game** game);
/// Reads `count` named buffers and nothing from disk. The first is the game file, and the others
/// are its scripts and maps. Names are paths, such as "coins.json" and "maps/cave.tmx".
TICKBOX_API tickbox_error* tickbox_game_from_memory(const char* const* names,
                                                    const void* const* contents,
                                                    const uint32_t* sizes, uint32_t count,
                                                    tickbox_game** game);

// Playing.

/// Tick 0 of the game. If `seed` is NULL, the seed is the game's own.
TICKBOX_API tickbox_error* tickbox_simulation_new(const tickbox_game* game, const uint64_t* seed,
                                                  tickbox_simulation** simulation);
/// Advances one tick with these JSON commands, one a line, which need no `tick`. `commands` may be
/// NULL if `size` is 0. Once the match has ended, it does not advance.
TICKBOX_API tickbox_error* tickbox_step(tickbox_simulation* simulation, const char* commands,
                                        uint32_t size);
/// Advances that many ticks with no commands, or until the match ends.
TICKBOX_API tickbox_error* tickbox_run(tickbox_simulation* simulation, uint32_t ticks);

// Reading. A buffer belongs to the simulation. It lasts until the same function is next called on
// that simulation, or the simulation is freed. Text ends with a zero byte that `size` leaves out.

TICKBOX_API tickbox_error* tickbox_tick(tickbox_simulation* simulation, int64_t* tick);
/// The hash of all state that can affect later ticks.
TICKBOX_API tickbox_error* tickbox_hash(tickbox_simulation* simulation, uint64_t* hash);
/// 1 if the match is over, else 0.
TICKBOX_API tickbox_error* tickbox_ended(tickbox_simulation* simulation, int32_t* ended);
/// JSON lines: the last tick's events, prints and warnings, an `error` for each command that could
/// not apply, and `end` if the match ended. There are none after a rewind, a restore or a step past
/// the end.
TICKBOX_API tickbox_error* tickbox_events(tickbox_simulation* simulation, const char** lines,
                                          uint32_t* size);
/// A snapshot as one JSON line, including private vars.
TICKBOX_API tickbox_error* tickbox_snapshot(tickbox_simulation* simulation, const char** line,
                                            uint32_t* size);
/// The entities of a snapshot, in id order: `count` ids, and for each three floats, which are x, y
/// and the angle in radians.
TICKBOX_API tickbox_error* tickbox_poses(tickbox_simulation* simulation, const uint32_t** ids,
                                         const float** poses, uint32_t* count);
/// The whole state, as bytes that are the same on every machine.
TICKBOX_API tickbox_error* tickbox_save(tickbox_simulation* simulation, const void** saved,
                                        uint32_t* size);

// Going back.

/// Restores a state that a simulation of the same game saved.
TICKBOX_API tickbox_error* tickbox_restore(tickbox_simulation* simulation, const void* saved,
                                           uint32_t size);
/// An empty mark.
TICKBOX_API tickbox_error* tickbox_mark_new(tickbox_mark** mark);
/// Keeps the present state in `mark`, whose memory it reuses.
TICKBOX_API tickbox_error* tickbox_set_mark(tickbox_simulation* simulation, tickbox_mark* mark);
/// Returns to a mark of this simulation. Marks can be used again, in any order, and after a
/// restore.
TICKBOX_API tickbox_error* tickbox_rewind(tickbox_simulation* simulation, const tickbox_mark* mark);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*,readability-identifier-naming)

#endif
