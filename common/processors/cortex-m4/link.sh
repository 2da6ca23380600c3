#!/bin/sh
# link.sh OBJDUMP IMAGE COMMAND...
#
# Links, after listing the code that asks for more than a word's alignment. sections.ld puts all
# other code on a word, which the linker can do only by overriding what the code asks for.
set -euf
objdump=$1 list=$2.ld
shift 2

mkdir -p "$list"
objects=$(for word in "$@"; do case $word in *.o) printf '%s\n' "$word" ;; esac; done)
"$objdump" -h $objects | awk '
    /file format/ { object = substr($1, 1, length($1) - 1) }
    $2 ~ /^\.text(\.|$)/ && $7 !~ /^2\*\*[012]$/ {
        print "*" object "(" $2 ")"
        if (object ~ /\.c\.o$/) print "*.ltrans*(.text)" # where link-time optimisation puts it
    }
' >"$list/aligned.ld"
exec "$@" -L "$list"
