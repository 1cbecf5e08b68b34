#!/usr/bin/env bash
# pack.sh FOLDER LIBRARY...: leaves in FOLDER a Unity package that holds each libtickbox.so or
# tickbox.dll, and prints its path.
set -euo pipefail
here=$(dirname "$0")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
package=$stage/package

field() { sed -n "s/^  \"$1\": \"\(.*\)\",\$/\1/p" "$here/package.json"; }

# plugin_settings OS TARGET: the library is for that system's editor and player, and no other.
plugin_settings() {
  cat <<END
PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: $1
  - first:
      Standalone: $2
    second:
      enabled: 1
      settings:
        CPU: x86_64
END
}

# Unity ignores a file of a tarball that has no .meta. A GUID comes from the path, so it lasts from
# one version to the next.
meta() {
  echo "fileFormatVersion: 2"
  echo "guid: $(echo "$(field name)/$1" | md5sum | cut -c -32)"
  if [[ -d $package/$1 ]]; then echo "folderAsset: yes"; fi
  case $1 in
    *.so) plugin_settings Linux Linux64 ;;
    *.dll) plugin_settings Windows Win64 ;;
  esac
}

mkdir "$package"
cp -r "$here"/{package.json,README.md,Runtime,Tickbox.Client.csproj} "$package"
cp "$here/../../../LICENSE" "$package/LICENSE.md"
cp "$here/../../../NOTICES.md" "$package/Third Party Notices.md"
for library in "${@:2}"; do
  case $library in
    *.so) install -D "$library" "$package/Plugins/Linux/x86_64/libtickbox.so" ;;
    *.dll) install -D "$library" "$package/Plugins/Windows/x86_64/tickbox.dll" ;;
    *) echo "pack.sh: $library is neither a .so nor a .dll" >&2 && exit 1 ;;
  esac
done

mapfile -t paths < <(find "$package" -mindepth 1 -printf '%P\n')
for path in "${paths[@]}"; do meta "$path" >"$package/$path.meta"; done

tarball=$1/$(field name)-$(field version).tgz
mkdir -p "$1"
tar -czf "$tarball" -C "$stage" --sort=name --owner=0 --group=0 package
echo "$tarball"
