#!/usr/bin/env bash
# windows_test.sh BUILD: installs a build for Windows, and uses its DLL under Wine.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LC_ALL=C.UTF-8 # Wine reads file names in this encoding

cmake --install "$1" --prefix "$scratch" >/dev/null
cd "$scratch"

x86_64-w64-mingw32-objdump -p bin/tickbox.dll >headers
diff <(printf '%s\n' KERNEL32.dll msvcrt.dll) <(sed -n 's/^\tDLL Name: //p' headers | sort)
diff <(grep -hoP '^TICKBOX_API .*?\Ktickbox_\w+(?=\()' include/tickbox/tickbox_{c,client}.h | sort) \
  <(sed -n '/Name Pointer\] Table/,/^$/s/^\t\[.* \([^ ]*\)$/\1/p' headers | grep -vx Name | sort)

for program in tools/embedding/rollback tests/packaging/windows_test; do
  x86_64-w64-mingw32-gcc-posix -std=c99 -Wall -Werror -Iinclude "$root/$program.c" \
    -Llib -ltickbox -o "bin/${program##*/}.exe"
done
cp -r "$root"/examples/{coins,platformer} .
cp -r platformer 'spiele für 日本'
mv 'spiele für 日本'/{tiles,地図}.tsx
sed -i 's/tiles\.tsx/地図.tsx/' 'spiele für 日本/level.tmx'
wine bin/rollback.exe coins/coins.json | grep '^hash '
wine bin/windows_test.exe
