#!/usr/bin/env bash
# on_mono.sh [TEST...]: compiles the C# client and its tests with Mono, and runs them from the
# project's root against $TICKBOX_BINARY and $TICKBOX_LIBRARY.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile() { mcs -langversion:7.2 -warnaserror -warn:4 -debug "$@"; }

compile -unsafe -target:library -out:"$work/Tickbox.Client.dll" \
  -recurse:'tools/clients/csharp/Runtime/*.cs'
compile -r:"$work/Tickbox.Client.dll" -out:"$work/Tests.exe" tests/clients/csharp/{,Support/}*.cs
ln -s "$(realpath "$TICKBOX_LIBRARY")" "$work/libtickbox.so"
mono --debug "$work/Tests.exe" "$@"
