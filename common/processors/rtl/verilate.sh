#!/bin/sh
# verilate.sh TOP OBJECT PROGRAM.cpp FOLDER [MORE.sv...]
# Compiles a program with a model of the folder's RTL into one object. Packages are read first.
set -eu
top=$1 object=$2 program=$3 folder=$4
shift 4
work=$object.model
rm -rf "$work"
mkdir -p "$work"

# The model reads its memories' files when it starts, from wherever it is run.
home=$(cd "$folder" && pwd | sed 's/[\\"]/\\&/g')
printf '`define DATA_FILE(name) {"%s/", name}\n' "$home" >"$work/paths.sv"
for file in "$folder"/*.sv; do
    if grep -q '^package ' "$file"; then set -- "$file" "$@"; else set -- "$@" "$file"; fi
done
verilator --cc -O3 --x-assign fast --x-initial fast -Wno-fatal --prefix Model --top-module "$top" \
    --Mdir "$work" "$work/paths.sv" "$@"

library=$(verilator --getenv VERILATOR_ROOT)/include
for source in "$work"/*.cpp verilated.cpp verilated_threads.cpp; do
    echo "#include \"${source##*/}\""
done >"$work/all.h"
g++ -std=c++17 -O1 -w -I"$work" -I"$library" -I"$library/vltstd" -include all.h -c "$program" -o "$object"
