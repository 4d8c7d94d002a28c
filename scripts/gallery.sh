#!/bin/sh
# Remakes docs/gallery/NAME.png from each command in docs/gallery.md. They are drawn large, so that a scene's text
# fits, and then shrunk to 256 colours.
# Usage: gallery.sh EMBERBOX [NAME]
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p docs/gallery
sed -n "s/.*<br>\`emberbox run \(${2:-[a-z_]*} [^\`]*\)\`.*/\1/p" docs/gallery.md > "$work/commands"
while read -r scene flags; do
    echo "docs/gallery/$scene.png"
    # $flags is a list of words.
    "$1" run "$scene" $flags --size 800x450 --png "$work/large.png" >/dev/null
    pngtopnm "$work/large.png" | pamscale -quiet -width 400 > "$work/small.ppm"
    pnmcolormap -quiet -meanpixel 256 "$work/small.ppm" > "$work/colors.ppm"
    pnmremap -quiet -nofloyd -mapfile="$work/colors.ppm" "$work/small.ppm" | pnmtopng -quiet -compression 9 > "$work/small.png"
    mv "$work/small.png" "docs/gallery/$scene.png"
done < "$work/commands"
