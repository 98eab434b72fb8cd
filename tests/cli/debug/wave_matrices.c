/* print/m on the operands of WMMA and SWMMAC. */
#include "core/text.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

/* Each lane's number is the first byte of its A and of its B. */
static const struct {
    const char *options, *product, *operand, *heading, *line;
} shown[] = {
    {"--mcpu gfx1100", "v_wmma_i32_16x16x16_iu8 v[8:15], v[0:3], v[0:3], 0", "A",
     "16x16 u8, A of v_wmma", "[3]   19    0    0"},
    {"--mcpu gfx1200", "v_wmma_i32_16x16x16_iu8 v[8:15], v[0:1], v[0:1], 0 neg_lo:[0,1,0]", "B",
     "16x16 i8, B of v_wmma", "[8]   16   17   18"},
    {"--mcpu gfx1200 --wave 64", "v_wmma_i32_16x16x16_iu8 v[8:11], v0, v0, 0", "B",
     "16x16 u8, B of v_wmma", "[4]   32   33   34"},
    {"--mcpu gfx1100 --wave 64",
     "v_wmma_f16_16x16x16_f16 v[8:11], v[0:7], v[0:7], 0.5 op_sel:[0,0,1]", "v[8:11]",
     "16x16 f16, D of v_wmma", "[15]  0.5  0.5"},
    {"--mcpu gfx1200", "v_swmmac_i32_16x16x32_iu8 v[8:15], v[0:1], v[0:3], v16 index_key:1", "A",
     "16x32 u8, A of v_swmmac", "[5]    .    5    .    0    0    0    .    ."},
};

TEST_ROWS(an_operand_is_put_together, COUNT_OF(shown))
{
    Text code = {0};
    for (unsigned i = 1; i < 8; i++)
        text_printf(&code, "v_mov_b32 v%u, 0\n", i);
    text_printf(&code, "v_mov_b32 v16, 0x444d0000\n%s\ns_endpgm\n", shown[row].product);
    scratch_write("k.s", code.data);
    text_free(&code);
    Outcome run = shell("printf 'run\\nprint/m %s\\n' | gcnsim debug k.s %s", shown[row].operand,
                        shown[row].options);
    EXPECT_CONTAINS(run.out, shown[row].heading);
    EXPECT_CONTAINS(run.out, shown[row].line);
}
