#include "core/random.h"
#include "isa/object/descriptor.h"
#include "tests/isa/asm/assembled.h"

#include <inttypes.h>

static void check_bytes(FixtureCase *fixture)
{
    Object object = assembled(fixture->text);
    const Text *bytes = &object_section_named(&object, ".text")->bytes;
    Text hex = {0};
    for (size_t i = 0; i < bytes->length; i++)
        text_printf(&hex, "%02x", (uint8_t)bytes->data[i]);
    EXPECT(string_equal(text_string(&hex), fixture_setting(fixture, "bytes", "")), "%s gives %s",
           fixture->name, text_string(&hex));
    text_free(&hex);
    object_free(&object);
}

TEST_CASES(text_gives_these_bytes, "tests/isa/asm/examples.s", check_bytes)

#define KERNEL(fields) "k:\n.amdhsa_kernel k\n" fields "\n.end_amdhsa_kernel"
#define COUNTS ".amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n"
#define GFX942 ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n"
#define UNIFIED COUNTS ".amdhsa_accum_offset 4\n"

static const struct {
    const char *text, *message;
} mistakes[] = {
    {"s_nop 0\n  .lnog 1", "test.s:2:3: error: unknown directive .lnog; did you mean .long?"},
    {"loop: s_branch lop", "1:16: error: 'lop' is not defined; did you mean 'loop'?"},
    {"v_mov_b32 v0, vx1", "1:15: error: 'vx1' is neither a register nor a defined symbol"},
    {"s_branch 1f", "no label '1:' comes after this"},
    {"s_branch far\n.zero 131072\nfar:", "past the reach"},
    {"a:\na:", "2:1: error: 'a' is already defined, at test.s:1"},
    {".byte 256", "1:7: error: 256 does not fit in 1 byte"},
    {".byte x\nx = 256", "1:7: error: 256 does not fit in 1 byte"},
    {".long 1 / 0", "1:9: error: division by zero"},
    {".long 99999999999999999999", "does not fit in 64 bits"},
    {".long a\na = b\nb = a", "defined in terms of itself"},
    {"a: .long a * 2", "an address can only be added"},
    {".if later\n.endif\nlater = 1", "1:5: error: 'later' must be defined before this line"},
    {".if 1", "1:1: error: this .if has no .endif"},
    {".endif", "no .if is open here"},
    {".macro m\ns_nop 0", "1:1: error: this has no .endm"},
    {".macro m a:req\n.endm\nm", "macro m needs a value for 'a'"},
    {".macro m a\n.byte \\a\n.endm\nm 300", "test.s:4:1: note: in this use of macro m"},
    {".macro m\nm\n.endm\nm", "nest more than 256 deep"},
    {".rept 100000\n.rept 100000\nx = 1\n.endr\n.endr", "expands past the limit"},
    {".bss\n.zero 1 << 30\n.zero 1", "past the limit of 1 GiB"},
    {".bss\n.byte 1", "can hold only zeros"},
    {"/* open", "1:1: error: this comment has no closing */"},
    {".include \"nowhere.s\"", "cannot find the file 'nowhere.s'"},
    {".error \"no way\"", "error: no way"},
    {"ds_read_b32 v0, v1 inst_offset:4", "cannot have inst_offset here"},
    {"s_nop\u00a0 0", "1:6: note: this is a no-break space"},
    {"\033[1ms_nop 0", "1:1: note: this is a terminal's escape code"},
    {".ascii \"\u00e9\", \u201cx\u201d", "note: this is a character outside ASCII"},
    {"# if it may\n#if 0\nbad\n#endif", "2:1: warning: a line that starts with # is a comment"},
    {".loc 1 1", "no .file has this number"},
    {".amdgcn_target \"amdgcn-amd-amdhsa--gfx1250\"", "gfx1250"},
    {KERNEL(".amdhsa_next_free_vgpr 1"), "this kernel needs .amdhsa_next_free_sgpr"},
    {KERNEL(COUNTS ".amdhsa_ieee_mod 1"), "did you mean .amdhsa_ieee_mode?"},
    {KERNEL(COUNTS ".amdhsa_ieee_mode 2"), "5:19: error: ieee_mode must be from 0 to 1"},
    {KERNEL(".amdhsa_next_free_vgpr 257\n.amdhsa_next_free_sgpr 1"), "at most 256"},
    {KERNEL(UNIFIED), ".amdhsa_accum_offset needs gfx90a or later"},
    {GFX942 KERNEL(COUNTS), "this kernel needs .amdhsa_accum_offset"},
    {GFX942 KERNEL(COUNTS ".amdhsa_accum_offset 8"), "a multiple of 4 from 4 to 4"},
    {GFX942 KERNEL(UNIFIED ".amdhsa_user_sgpr_flat_scratch_init 1"), "hardware sets up scratch"},
    {GFX942 KERNEL(UNIFIED ".amdhsa_user_sgpr_kernarg_preload_length 17"), "room to preload 16"},
    {GFX942 KERNEL(UNIFIED ".amdhsa_user_sgpr_kernarg_preload_length 3\n.amdhsa_kernarg_size 8"),
     "run past .amdhsa_kernarg_size"},
    {".amdgpu_metadata\na: 1\nb: c: d\n.end_amdgpu_metadata", "3:1: error: bad metadata"},
    {".amdgpu_metadata\na: 1", "this block has no .end_amdgpu_metadata"},
};

TEST_ROWS(a_mistake_is_named_with_its_place, COUNT_OF(mistakes))
{
    Object object = {0};
    Text messages = {0};
    ck_assert(!try_assemble(mistakes[row].text, &object, &messages));
    EXPECT_CONTAINS(text_string(&messages), mistakes[row].message);
    text_free(&messages);
    object_free(&object);
}

TEST(gfx6_reserves_no_flat_scratch_at_the_cost_of_its_last_sgprs)
{
    Object object = assembled(
        "; RUN: -mcpu=gfx600\n" KERNEL(".amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 102"));
    ck_assert_uint_eq(
        descriptor_from_kd(&object.target, (uint8_t *)object.sections.items[0].bytes.data)
            .sgpr_count,
        104);
    object_free(&object);
}

/* Writes a random expression over x and y, and returns its value. */
static uint64_t random_expression(Random *random, const uint64_t *names, unsigned depth, Text *out)
{
    if (!depth) {
        uint64_t which = random_below(random, 2);
        text_add(out, which ? "y" : "x");
        return names[which];
    }
    uint64_t op = random_below(random, 5);
    text_add_char(out, '(');
    uint64_t a = random_expression(random, names, depth - 1, out);
    text_add_char(out, "+-*^&"[op]);
    uint64_t b = random_expression(random, names, depth - 1, out);
    text_add_char(out, ')');
    return op == 0 ? a + b : op == 1 ? a - b : op == 2 ? a * b : op == 3 ? a ^ b : a & b;
}

TEST(an_expression_has_one_value_before_and_after_its_symbols_are_defined)
{
    Random random = {1};
    for (int i = 0; i < 100; i++) {
        uint64_t names[] = {random_bits(&random), random_bits(&random)};
        Text expression = {0}, text = {0};
        uint64_t wanted = random_expression(&random, names, 4, &expression);
        text_printf(&text, ".quad %s\nx = %" PRIu64 "\n.quad %s\ny = %" PRIu64 "\n.quad %s",
                    expression.data, names[0], expression.data, names[1], expression.data);
        Object object = assembled(text.data);
        for (int at = 0; at < 24; at += 8)
            EXPECT(load_le(object.sections.items[0].bytes.data + at, 8) == wanted, "%s", text.data);
        object_free(&object);
        text_free(&expression);
        text_free(&text);
    }
}
