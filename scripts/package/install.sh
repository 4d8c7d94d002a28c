#!/bin/sh
# Installs or uninstalls the product, both from one list. scripts/make/install.mk sets the variables.
# Usage: install.sh install|uninstall
set -eu
action=$1
umask 022

for folder in "$EB_PREFIX/" "$EB_BINDIR" "$EB_LIBDIR" "$EB_INCLUDEDIR" "$EB_DATADIR" "$EB_LUA_CMODDIR"; do
    case $folder in
    /*) ;;
    *) echo "PREFIX and the folders under it must be absolute paths, got \"${folder%/}\"" >&2 && exit 1 ;;
    esac
done

# Removes a file, and then the folders above it that are Emberbox's own and empty.
remove() {
    rm -f "$1"
    folder=${1%/*}
    while :; do
        case $folder/ in
        "$DESTDIR$EB_INCLUDEDIR"/emberbox/* | "$DESTDIR$EB_DATADIR"/emberbox/* | "$DESTDIR$EB_DATADIR"/doc/emberbox/*)
            rmdir "$folder" 2>/dev/null || return 0
            folder=${folder%/*}
            ;;
        *) return 0 ;;
        esac
    done
}

# put MODE FILE TARGET
put() {
    if [ "$action" = install ]; then install -D -m "$1" "$2" "$DESTDIR$3"; else remove "$DESTDIR$3"; fi
}

# link NAME TARGET
link() {
    if [ "$action" = install ]; then ln -sfn "$1" "$DESTDIR$2"; else remove "$DESTDIR$2"; fi
}

# put_tree FOLDER TARGET
put_tree() {
    files=$(cd "$1" && find . -type f)
    for file in $files; do put 644 "$1/$file" "$2/${file#./}"; done
}

put_library() {
    put 644 "$BUILD/$1.a" "$EB_LIBDIR/$1.a"
    put 755 "$BUILD/$1.so" "$EB_LIBDIR/$1.so.$VERSION"
    link "$1.so.$VERSION" "$EB_LIBDIR/$1.so.$SOVERSION"
    link "$1.so.$SOVERSION" "$EB_LIBDIR/$1.so"
}

# A path as a .pc file wants it: from ${prefix} where it can be, and with its spaces escaped.
pc_path() {
    case $1 in "$EB_PREFIX"/*) set -- "\${prefix}${1#"$EB_PREFIX"}" ;; esac
    printf '%s' "$1" | sed "s/[ '\"#\\\\]/\\\\&/g"
}

# put_pc NAME DESCRIPTION REQUIRES LIBS PRIVATE_LIBS
put_pc() {
    put 644 /dev/null "$EB_LIBDIR/pkgconfig/$1.pc"
    [ "$action" = uninstall ] || cat > "$DESTDIR$EB_LIBDIR/pkgconfig/$1.pc" <<END
prefix=$(pc_path "$EB_PREFIX")
libdir=$(pc_path "$EB_LIBDIR")
includedir=$(pc_path "$EB_INCLUDEDIR")

Name: $1
Description: $2
Version: $VERSION
Requires: $3
Cflags: -I\${includedir}
Libs: -L\${libdir} -l$1 $4
Libs.private: $5
END
}

put 755 "$BUILD/emberbox" "$EB_BINDIR/emberbox"
put 755 "$BUILD/emberbox.so" "$EB_LUA_CMODDIR/emberbox.so"

put_library libemberbox
put_pc emberbox "Simulates fire, liquids, sand, blasts and ground" "" "" "${CORE_LIBS-}"
put 644 "$BUILD/public/libemberbox-host.a" "$EB_LIBDIR/libemberbox-host.a"
put_pc emberbox-host "Runs Emberbox's Lua scenes, with hot reload" "emberbox = $VERSION" "${HOST_LIBS-}" ""
if [ "${PICTURES-}" != no ]; then
    put_library libemberbox-view
    put_pc emberbox-view "Draws Emberbox's pictures with OpenGL" "emberbox = $VERSION" "" "${VIEW_LIBS-}"
fi
for header in core/include/emberbox/*.h lua_bindings/host/include/emberbox/*.h "$BUILD/public/emberbox/host_lua.h"; do
    case ${PICTURES-}:${header##*/} in
    no:view.h | no:image_files.h) ;;
    *) put 644 "$header" "$EB_INCLUDEDIR/emberbox/${header##*/}" ;;
    esac
done

put_tree scripts/stubs "$EB_DATADIR/emberbox/stubs"
put_tree scripts/schemas "$EB_DATADIR/emberbox/schemas"
put_tree scenes "$EB_DATADIR/emberbox/scenes"
put_tree substances "$EB_DATADIR/emberbox/substances"
put_tree docs "$EB_DATADIR/doc/emberbox/docs"
put 644 README.md "$EB_DATADIR/doc/emberbox/README.md"
# The manual links to these as they lie in a checkout.
for folder in scenes substances; do link "../../emberbox/$folder" "$EB_DATADIR/doc/emberbox/$folder"; done
put 644 "$BUILD/public/emberbox.1" "$EB_DATADIR/man/man1/emberbox.1"
put 644 scripts/package/completion.bash "$EB_DATADIR/bash-completion/completions/emberbox"

# The loader finds a library in a folder such as /usr/local/lib only through its cache.
PATH=$PATH:/sbin
if [ -z "$DESTDIR" ] && [ "$(id -u)" = 0 ] && ldconfig -vNX 2>/dev/null | cut -d: -f1 | grep -qxF "$EB_LIBDIR"; then
    ldconfig
fi
echo "Emberbox $VERSION is ${action}ed: $DESTDIR$EB_PREFIX"
