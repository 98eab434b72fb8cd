#!/bin/sh
# llvm-reduce's test: a file is interesting while llc-22 still miscompiles it.
gcnsim diff "$1" --against llc-22 --trials 16 > /dev/null 2>&1
test $? -eq 1
