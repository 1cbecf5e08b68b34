#!/usr/bin/env bash
# play_match.sh RESULTS: does what compose.yaml describes, with chroots for a container engine. The
# server runs as its image says, as PID 1 on a read-only root. It needs root, and network
# and mount namespaces of its own.
set -euo pipefail
results=$1

server=$(buildah from --pull-never localhost/tickbox-server)
tester=$(buildah from --pull-never localhost/tickbox-tester)
scratch=$(mktemp -d)
clean_up() {
  jobs -pr | xargs --no-run-if-empty kill -KILL
  wait
  umount --quiet --recursive "$scratch/root" || true
  buildah rm "$server" "$tester" >/dev/null
  rm -rf --one-file-system "$scratch"
}
trap clean_up EXIT

config() { buildah inspect --type image "localhost/tickbox-$1" | jq -r ".Docker.config | $2"; }

root=$scratch/root volume=$scratch/recordings
mkdir -p "$root" "$results"
mount --bind -o ro "$(buildah mount "$server")" "$root"
cp -a "$root/recordings" "$volume" # a new volume takes its owner from the image
mount --bind "$volume" "$root/recordings"
ip link set lo up

user=$(config server .User)
mapfile -t variables < <(config server '.Env[]')
variables+=(TICKBOX_CLOCK=lockstep TICKBOX_SEED=1 TICKBOX_ROOM_IDLE=0)
in_server=(env -i "${variables[@]}" "$(command -v unshare)" --pid --kill-child --root "$root"
  --wd "$(config server .WorkingDir)" --setuid "${user%:*}" --setgid "${user#*:}")
mapfile -t serve < <(config server '.Entrypoint[], .Cmd[]')
mapfile -t health < <(config server '.Healthcheck.Test[1:][]')
mapfile -t test < <(config tester '.Cmd[]')

"${in_server[@]}" "${serve[@]}" &
keeper=$!
for _ in {1..60}; do
  if "${in_server[@]}" "${health[@]}" &>/dev/null; then break; fi
  sleep 0.5
done
"${in_server[@]}" "${health[@]}"

buildah run --network host --env TICKBOX_ADDRESS=127.0.0.1:7777 \
  --volume "$volume:/recordings:ro" --volume "$results:/results" "$tester" "${test[@]}"

# The keeper's status is that of its one child, the server, which must stop cleanly.
kill -TERM "$(pgrep --parent "$keeper")"
wait "$keeper"
"${in_server[@]}" tickbox replay - --quiet <"$results/match.jsonl" | tail -n 1
