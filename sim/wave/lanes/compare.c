/* The comparisons that all others become, by swapping the sources or inverting the result. */
#include "sim/wave/lanes/chunk.h"

#define FAMILY compare_semantics
#define ROWS "sim/wave/lanes/compare.def"
#include "sim/wave/lanes/rows.h"
