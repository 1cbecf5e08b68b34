#!/usr/bin/env bash
# install_test.sh BUILD [CMAKE_ARGUMENT...]: installs a build, moves it, and uses it from there.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$1" --prefix "$scratch/installed" >/dev/null
cd "$scratch"
mv installed moved
coins=moved/share/tickbox/examples/coins/coins.json

moved/bin/tickbox run "$coins" --ticks 10 --record match.jsonl --quiet >ran
moved/bin/tickbox replay match.jsonl --quiet | cmp - ran

cmake -S moved/share/doc/tickbox/embedding -B embedding -G Ninja \
  -DCMAKE_PREFIX_PATH="$scratch/moved" "${@:2}"
cmake --build embedding
embedding/rollback "$coins" | grep '"type":"score"'
