#!/bin/bash
# Stands in for clang in the scratch folder. It lists its words. Its output is a ready-made code
# object, or the whole library, or else the source and the file header.h, if there is one.
cd "$(dirname "$0")" || exit
printf '%s\n' "$@" >>words
echo >>runs
output=${*: -1} input=${*: -3:1}
if [[ $* == *-amdgpu-internalize-symbols* ]]; then
    cp code.o "$output"
elif [[ $* == *-mlink-bitcode-file* ]]; then
    cp library/opencl.bc "$output"
elif grep -q mistake "$input"; then
    echo "$input:1:1: error: a mistake" >&2
    exit 1
else
    echo "warning: a remark" >&2
    cat "$input" header.h >"$output" 2>/dev/null || true
fi
