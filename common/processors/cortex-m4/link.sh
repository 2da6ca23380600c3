#!/bin/sh
# link.sh OBJDUMP IMAGE COMMAND...
#
# Links, after listing the code that asks for more than a word's alignment. sections.ld puts all
# other code on a word, which the linker can do only by overriding what the code asks for.
#
# If assembly leaves out `.type NAME, %function`, it links copies in which that is made good.
set -euf
objdump=$1 scratch=$2.ld
shift 2

rm -rf "$scratch"
mkdir -p "$scratch"
inputs=$(for word in "$@"; do case $word in *.o | */libcheckout.a) printf '%s\n' "$word" ;; esac; done)
untyped=$("$objdump" -ht $inputs | awk -v list="$scratch/aligned.ld" '
    BEGIN { printf "" >list }
    /file format/ { object = substr($1, 1, length($1) - 1) }
    object ~ /\// && $1 ~ /^[0-9]+$/ && $2 ~ /^\.text(\.|$)/ && $7 !~ /^2\*\*[012]$/ {
        print "*" object "(" $2 ")" >list
        if (object ~ /\.c\.o$/) print "*.ltrans*(.text)" >list # where link-time optimisation puts it
    }
    $2 ~ /^[gw]$/ && $3 ~ /^\./ && $3 !~ /^\.(rodata|data|bss)/ { print $NF }
')
if [ -n "$untyped" ]; then
    "${PYTHON:-python3}" -I -S "${0%/*}/type_functions.py" "$scratch" $inputs
    for word in "$@"; do
        shift
        case $word in *.[oa]) [ ! -f "$scratch/$word" ] || word=$scratch/$word ;; esac
        set -- "$@" "$word"
    done
fi
exec "$@" -L "$scratch"
