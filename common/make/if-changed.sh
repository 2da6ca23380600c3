#!/bin/sh
# if-changed.sh TARGET "INPUTS" COMMAND...
#
# Runs COMMAND unless TARGET was made by the same command from the same bytes. Dates would miss an
# older file moved into place, a link pointed elsewhere and a changed flag. Besides INPUTS, the
# files that the compiler lists in TARGET.d and the assembler in TARGET.as.d count; and so does
# $STAMP, for what the command line does not show. TARGET.command gets the command, a word a line.
set -euf
target=$1 inputs=$2
shift 2

# This runs for every target of every build, so the usual case starts only one more process.
# Sets `now` to one line about the command and the files, and `sources` to those files.
describe() {
    sources=
    for file in $inputs $listed; do
        case $file in *: | "$target") ;; *) [ ! -f "$file" ] || sources="$sources $file" ;; esac
    done
    set -- "$@" ${STAMP:-} $(cksum "$target" $sources)
    now=$*
}

if [ -f "$target" ] && [ -f "$target.command" ] && { read -r listed && read -r was; } 2>/dev/null <"$target.stamp"; then
    describe "$@"
    [ "$now" != "$was" ] || exit 0
fi

mkdir -p "${target%/*}"
rm -f "$target" "$target.d" "$target.as.d"
: >"$target.stamp"
printf '%s\n' "$@" >"$target.command"
if [ -n "${QUIET:-}" ]; then printf '  %s\n' "$target"; else printf '%s\n' "$*"; fi
"$@" || { rm -f "$target"; exit 1; }

# A source that was saved while the command ran may not be in the target: leave no stamp then.
listed=$(cat "$target.d" "$target.as.d" 2>/dev/null | tr '\\\n' '  ' || true)
describe "$@"
: >"$target.done"
[ -n "$(find -L $sources -prune -newer "$target.stamp" ! -newer "$target.done")" ] ||
    printf '%s\n' "$listed" "$now" >"$target.stamp"
rm -f "$target.done"
