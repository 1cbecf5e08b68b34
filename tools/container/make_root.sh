#!/usr/bin/env bash
# make_root.sh BUILD ROOT: lays out all that the server's image holds, which is the program, the
# examples, and the shared libraries that it loads with their licences.
set -euo pipefail
build=$1 root=$2

cmake --install "$build" --prefix "$root/usr" --component runtime --strip

for library in $(ldd "$root/usr/bin/tickbox" | grep -o '/[^ ]*'); do
  install -D "$library" "$root$library"
  # Debian registers a library under /lib or /usr/lib, whichever its package chose.
  package=$(dpkg-query --search "*/$(basename "$(realpath "$library")")" | sed -n '1s/:.*//p')
  install -D -m 644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
done
cp -r /usr/share/common-licenses "$root/usr/share/"

mkdir -p "$root/etc"
echo 'tickbox:x:65532:65532::/:/nonexistent' >"$root/etc/passwd"
echo 'tickbox:x:65532:' >"$root/etc/group"
