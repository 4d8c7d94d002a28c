#!/bin/sh
# Writes FOLDER/NAME.tar.gz, and the rockspec beside it. The same files always give the same bytes.
# Usage: dist.sh NAME FOLDER
set -eu
name=$1 folder=$2
mkdir -p "$folder"
list=$folder/$name.files
trap 'rm -f "$list" "$folder/$name.part"' EXIT

if [ -e .git ]; then
    git ls-files -z > "$list"
    date=$(git log -1 --format=%ct)
else # an unpacked tarball
    find . \( -path ./build -o -path "./$folder" \) -prune -o -type f -printf '%P\0' > "$list"
    date=$(stat -c %Y Makefile)
fi
LC_ALL=C sort -z -o "$list" "$list"
tar --create --file "$folder/$name.part" --use-compress-program 'gzip -n' --transform "s,^,$name/,S" \
    --owner 0 --group 0 --numeric-owner --mode u+w,go-w,a+rX --mtime "@$date" --null --files-from "$list"
cp "scripts/package/$name-1.rockspec" "$folder"
mv "$folder/$name.part" "$folder/$name.tar.gz"
echo "Wrote $folder/$name.tar.gz and $folder/$name-1.rockspec"
