/* For the initialiser of a family's `hazards`. */
#ifndef ISA_FAMILY_WAITS_H
#define ISA_FAMILY_WAITS_H

#include "isa/family.h"

#define WAITS(hazard, count) [HAZARD_##hazard] = {true, count}

/* clang-format off */
#define FORWARDS_ALL                                                                              \
    WAITS(TRANS_VALU, 0), WAITS(PARTIAL_WRITE, 0), WAITS(VALU_SGPR_VALU, 0),                      \
    WAITS(VALU_MASK_VALU, 0), WAITS(VALU_READLANE, 0), WAITS(VALU_EXEC_LANE, 0),                  \
    WAITS(VALU_LANE_SWAP, 0)
#define NO_MATRIX_HAZARDS                                                                         \
    WAITS(DOT_RESULT, 0), WAITS(VALU_MATRIX, 0), WAITS(VALU_EXEC_MATRIX, 0), WAITS(DGEMM_FMA, 0), \
    WAITS(ACCVGPR_READ_MEMORY, 0), WAITS(ACROSS_ACCVGPR, 0), WAITS(ACROSS_DGEMM, 0),              \
    WAITS(ACCVGPR_WRITE, 0), WAITS(MATRIX_RESULT, 0), WAITS(MATRIX_READS_C, 0)
/* clang-format on */

#endif
