#include "sim/registers.h"
#include "sim/machine/wavefront.h"
#include "tests/isa/one_instruction.h"

enum { SRC0 = 1, SRC1 = 2, SRC2 = 4, DST = 8, INDEX = 10 };

static const struct {
    const char *code;
    unsigned indexed;
    const char *registers;
} indexings[] = {
    {"v_mad_f32 v0, v1, v2, v3", SRC2, "v1 v2 v13 exec -> v0 "},
    {"v_mac_f32 v0, v1, v2", DST, "v1 v2 v10 exec -> v10 "},
    {"v_mac_f32 v0, v1, v2", SRC1 | SRC2, "v1 v12 v0 exec -> v0 "},
    {"v_swap_b32 v0, v1", SRC0, "v11 v0 exec -> v0 v11 "},
    {"v_swap_b32 v0, v1", DST, "v1 v10 exec -> v10 v1 "},
    {"v_swap_b32 v0, v1", SRC1, "v1 v0 exec -> v0 v1 "},
};

TEST_ROWS(gpr_indexing_moves_a_repeated_operand_with_its_original, COUNT_OF(indexings))
{
    const Target *target = target_by_name("gfx900");
    static Wave wave = {.mode = MODE_GPR_INDEX};
    wave.sgpr[REG_M0] = indexings[row].indexed << 12 | INDEX;
    Inst inst = instruction(target, indexings[row].code);
    Effects effects;
    register_effects(target, &wave, &inst, &effects);
    expect_effects(target, &effects, indexings[row].registers);
}
