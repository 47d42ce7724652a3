#!/bin/sh
# nir-analyzer, but for `capture`, which answers as Mesa 26.2 would for tests/logs/lights.frag with
# blank lines above it. The Mesa that is installed may print no source locations.
[ "$1" = capture ] || exec "${SERVER:-nir-analyzer}" "$@"
while [ "$1" != -o ]; do
    flags="$flags $1"
    shift
done
echo "$flags" >>"$3.captures"
grep -q '^#error' "$3" && echo "error: glslang rejects $3" >&2 && exit 1
blank=$(($(grep -n -m1 '^#version' "$3" | cut -d: -f1) - 1))
awk -F: -v file="${3#"$PWD"/}" -v blank="$blank" '
    /lights.frag:/ { sub(/lights.frag/, "", $1); $0 = $1 file ":" $2 + blank ":0" }
    { print }
' "$REPOSITORY/tests/logs/lights.log" >"$2"
