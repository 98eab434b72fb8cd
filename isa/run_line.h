/* The target that an LLVM test names in its RUN lines. */
#ifndef ISA_RUN_LINE_H
#define ISA_RUN_LINE_H

#include "isa/target.h"

/* The first `-mcpu` of a RUN line that is one of ours, with that line's wave size; false if there
 * is none. */
bool run_line_target(const Source *source, Target *target);

#endif
