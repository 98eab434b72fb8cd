#!/bin/sh
# Plays llc, with its way of listing and skipping passes. The pass that $FAULT names turns an xor
# into an or, if the one that $NEEDS names has run; with $CRASH set it dies on the xor instead.
limit=1000
while [ "$2" != -o ]; do
    case $1 in
    --version) echo "LLVM version ${0##*-}.0.0" && exit ;;
    -opt-bisect-limit=*) limit=${1#*=} ;;
    -opt-disable=*) disabled=${1#*=} ;;
    -print-*-all) printing=$1 ;;
    -optimize-regalloc=0) disabled=greedy ;;
    esac
    shift
done
[ "${0##*-}" = 90 ] && FAULT=
ir=$(cat "$1") number=0 ran=
for pass in +early-cse atomic-expand +codegenprepare +amdgpu-isel finalize-isel +machine-cse \
    +si-fold-operands livevars greedy; do
    name=${pass#+}
    if [ "$name" != "$pass" ]; then
        number=$((number + 1))
        [ $number -gt "$limit" ] && [ "$name" != amdgpu-isel ] && continue
        [ "$limit" = 1000 ] || echo "BISECT: running pass ($number) $name on function (k)" >&2
    fi
    [ "$name" = "$disabled" ] && continue
    [ "$printing" = -print-before-all ] && echo "*** IR Dump Before Its title ($name) ***" >&2
    [ "$name" = amdgpu-isel ] && code=$(echo "$ir" | gcnsim compile -)
    ran="$ran $name"
    if [ "$name" = "$FAULT" ] && [ -z "${ran##*"$NEEDS"*}" ]; then
        if [ -n "$CRASH" ] && [ -z "${ir##* xor *}" ]; then
            printf "LLVM ERROR: Cannot select: t3: i32 = xor t1, t2\n1.\tRunning pass 'Its title'\n" >&2
            kill -ABRT $$
        fi
        [ -z "$code" ] && ir=$(echo "$ir" | sed 's/ xor / or /')
        code=$(echo "$code" | sed 's/_xor_/_or_/')
    fi
    [ "$printing" = -print-after-all ] || continue
    [ -z "$code" ] && printf '*** IR Dump After Its title (%s) ***\n%s\n' "$name" "$ir" >&2
    [ -n "$code" ] && printf '# *** IR Dump After Its title (%s) ***:\n%s\n' "$name" "$code" >&2
done
echo "$code" >"$3"
