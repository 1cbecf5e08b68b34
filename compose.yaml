# A multiplayer test: two clients play a lockstep match against the server's image.
#
#   docker compose up --build --exit-code-from tester
#
# It leaves junit.xml, the match's recording and its last hash in ./results.
services:
  server:
    build: {context: ., target: server}
    read_only: true
    cap_drop: [ALL]
    environment:
      TICKBOX_CLOCK: lockstep
      TICKBOX_SEED: "1"
      TICKBOX_ROOM_IDLE: "0" # a room ends, and its recording is whole, when its players have left
    volumes:
      - recordings:/recordings
    healthcheck:
      test: [CMD, tickbox, health]
      interval: 1s
      retries: 30

  tester:
    build: {context: ., target: tester}
    depends_on:
      server: {condition: service_healthy}
    environment:
      TICKBOX_ADDRESS: server:7777
    volumes:
      - recordings:/recordings:ro
      - ./results:/results

volumes:
  recordings:
