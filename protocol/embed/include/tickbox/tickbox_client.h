// A client of a tickbox server, for C99 and any language that can call C. It joins, reconnects,
// rebuilds the world and predicts, but has no socket and no clock: its host moves the bytes and
// tells the time, in milliseconds on any clock that never runs backwards.
//
// Errors and buffers are as in tickbox_c.h. After TICKBOX_OUT_OF_MEMORY or TICKBOX_INTERNAL_ERROR,
// a client can only be freed.

#ifndef TICKBOX_TICKBOX_CLIENT_H
#define TICKBOX_TICKBOX_CLIENT_H

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C

#include <tickbox/tickbox_c.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Use it from one thread at a time.
typedef struct tickbox_client tickbox_client;

/// `options` is a JSON object: the members of a `join`, and `reconnect_ms`.
TICKBOX_API tickbox_error* tickbox_client_new(const char* options, uint32_t size,
                                              tickbox_client** client);
TICKBOX_API void tickbox_client_free(tickbox_client* client);

// The socket that the last TICKBOX_SOCKET_OPEN asked for. Report nothing of an older one.

TICKBOX_API tickbox_error* tickbox_client_opened(tickbox_client* client);
/// Any piece of the stream of lines. End each message of a WebSocket with a line feed.
TICKBOX_API tickbox_error* tickbox_client_received(tickbox_client* client, const char* bytes,
                                                   uint32_t size, double now);
/// It has closed, or could not be opened.
TICKBOX_API tickbox_error* tickbox_client_closed(tickbox_client* client);

enum {
  TICKBOX_SOCKET_KEEP = 0,
  TICKBOX_SOCKET_OPEN = 1,  // a new one, in place of any that there is
  TICKBOX_SOCKET_CLOSE = 2,
  TICKBOX_UPDATE_AGAIN = 3  // it stopped at an `advanced`, so that this tick's state can be read
};

/// Does the work. Call it after news from the socket, and at least every 50 ms. Then send what is
/// outgoing, carry out `order`, and read the notices. `busy` is the time that the client's calls
/// have taken since the last update: one that is too slow stops predicting the game's rules.
TICKBOX_API tickbox_error* tickbox_client_update(tickbox_client* client, double now, double busy,
                                                 int32_t* order);
/// A JSON `input`, `message`, `advance`, `subscribe` or `leave`. `seq` is an input's, else 0.
TICKBOX_API tickbox_error* tickbox_client_request(tickbox_client* client, const char* json,
                                                  uint32_t size, double now, int64_t* seq);
/// The lines to send that have gathered since the last call.
TICKBOX_API tickbox_error* tickbox_client_outgoing(tickbox_client* client, const char** lines,
                                                   uint32_t* size);
/// The JSON lines for the game that have gathered since the last call. Each but a `welcome` starts
/// with its `type`.
TICKBOX_API tickbox_error* tickbox_client_notices(tickbox_client* client, const char** lines,
                                                  uint32_t* size);

// Reading. A version changes when its text does, and is never used for another text of the client.

enum { TICKBOX_BODY_PREDICTED = 1, TICKBOX_BODY_STATIC = 2 };

/// It has the same layout on every platform.
typedef struct tickbox_body {
  uint32_t id;
  uint32_t key;  // the id, but for a predicted spawn, whose key lasts when its id changes
  uint32_t flags;
  uint32_t status_version;
  uint32_t description_version;
  uint32_t reserved;
  double x, y, angle;  // where to draw it
  // As in its record.
  double position_x, position_y, record_angle;
  double velocity_x, velocity_y, angular_velocity;
} tickbox_body;

typedef struct tickbox_view {
  double tick;  // of a frame, the time at which other players are drawn
  int64_t state_tick;
  uint64_t hash;
  uint32_t own;  // the id of the player's entity, or 0
  uint32_t body_count;
  uint32_t scenery_count;
  uint32_t scenery_version;
  uint32_t match_version;
  uint32_t players_version;
  uint32_t tiles_version;
  uint32_t reserved;
} tickbox_view;

enum {
  TICKBOX_VIEW_STATE = 0,  // the latest that the server has confirmed
  TICKBOX_VIEW_FRAME = 1   // what to draw now
};

/// Brings one of the two views up to date. Both lists are in id order, and last until this is next
/// called for that view. It fails before the first `welcome` notice.
TICKBOX_API tickbox_error* tickbox_client_view(tickbox_client* client, int32_t which, double now,
                                               tickbox_view* view, const tickbox_body** bodies,
                                               const tickbox_body** scenery);

enum {
  TICKBOX_TEXT_MATCH = 0,
  TICKBOX_TEXT_PLAYERS = 1,
  TICKBOX_TEXT_TILES = 2,  // an object with the `tiles` that a keyframe would have
  // These take an index. It counts the view's bodies, and goes on through its scenery.
  TICKBOX_TEXT_STATUS = 3,  // an entity's record, without its motion and its description
  TICKBOX_TEXT_DESCRIPTION = 4
};

/// A part of a view as JSON, which lasts as long as the view's lists.
TICKBOX_API tickbox_error* tickbox_client_text(tickbox_client* client, int32_t which, int32_t part,
                                               uint32_t index, const char** json, uint32_t* size);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*,readability-identifier-naming)

#endif
