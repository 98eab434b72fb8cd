#include "core/random.h"
#include "isa/object/descriptor.h"
#include "tests/isa/asm/assembled.h"

#include <inttypes.h>

/* Gives 2 if the symbols of code object v2 are defined, and 3 if the later ones are. */
#define WHICH_SYMBOLS                                         \
    ".ifdef .option.machine_version_major\n.byte 2\n.endif\n" \
    ".ifdef .amdgcn.gfx_generation_number\n.byte 3\n.endif\n"

static const struct {
    const char *text;
    const char *bytes; /* of .text, in hexadecimal */
} examples[] = {
    /* Expressions */
    {".byte 1 + 2 * 3, 1 + 2 | 4, 1 << 2 + 1, -7 / 2, 7 % 4, ~0, !5", "070705fd03ff00"},
    {".byte 2 > 1, 1 == 2, 3 && 4, 0 || 0, -1 >> 60", "ff0001000f"},
    {".byte 0x1f, 0b101, 017, 0ffh, 'a', '\\n', ';'", "1f050fff610a3b"},
    {".byte max(1, 9, 3), or(1, 4), alignto(9, 8), extrasgprs(1, 0, 0), extrasgprs(1, 1, 0)",
     "0905100206"},
    {".byte later + 1\nlater = 4\nlater = 9\n.byte later", "0509"},
    {"a = b + 1\nb = 2\n.if a == 3\n.byte a\n.endif", "03"},
    {"start: .byte end - start, . - start\nend:", "0201"},
    {"\"odd name\" = 5\n.byte \"odd name\"", "05"},
    /* Data */
    {".dc.b 1\n.dc.w 2\n.dc.l 3\n.dc.s 1.0", "010200030000000000803f"},
    {".short 0x102\n.long -2\n.quad 1", "0201feffffff0100000000000000"},
    {".ascii \"a;\\101\\x42\"\n.asciz \"//\"", "613b41422f2f00"},
    {".float 1.5\n.double -2", "0000c03f00000000000000c0"},
    {".uleb128 300\n.sleb128 -2\n.uleb128 x\nx = 1", "ac027e8180808000"},
    {".zero 2\n.skip 2, 7\n.fill 2, 2, 0x102", "0000070702010201"},
    {".byte 1\n.p2align 3", "01000000000080bf"},
    {".long 1\n.align32 8, 0xbf800001", "01000000010080bf"},
    {".byte 1\n.balign 4, 9\n.org 6, 8\n. = . + 1", "01090909080800"},
    {".byte 1\n.pushsection .data\n.byte 2\n.popsection\n.rodata\n.previous\n.byte 3", "0103"},
    /* Comments and labels */
    {"# one\n.byte 1 /* two\n three */ .byte 2 // four\n.BYTE 3 ; it's five", "010203"},
    {"1: s_branch 1f\n1: s_branch 1b\ns_branch 1b", "000082bfffff82bffeff82bf"},
    {"s_mov_b32 s0, size\nsize = 3", "ff0080be03000000"},
    {"n = 2\nv_mov_b32 v[n + 1], n\n.byte .amdgcn.next_free_vgpr", "8202067e04"},
    /* Macros and conditions */
    {".macro m a, b=2\n.byte \\a, \\b\n.endm\nm 1\nm 3 4\nm b=6, a=5\nm 1 + 1, (2 * 4)",
     "0102030405060208"},
    {".macro m a, rest:vararg\n.byte \\rest, \\a\n.endm\nm 1, 2, 3", "020301"},
    {".macro m n\n.if \\n\n.byte \\n\nm (\\n - 1)\n.endif\n.endm\nm 3", "030201"},
    {".macro m x\nl\\@: .byte 0x\\x\\()0 + \\@\n.exitm\n.byte 9\n.endm\nm 1\nm 2", "1021"},
    {".macro m\n.byte 1\n.endm\n.purgem m\n.macro m\n.byte 2\n.endm\nm", "02"},
    {".altmacro\n.macro m x\n.byte 1\\x\n.endm\nm %(1 + 2)", "0d"},
    {".altmacro\n.macro m x\n.byte x\n.endm\nm 4", "04"},
    {"n = 1\n.macro m n, vmcnt\ns_waitcnt vmcnt(\\vmcnt + n)\n.endm\n.altmacro\nm 7, 2",
     "730f8cbf"},
    {"i = 0\n.rept 2\n.rept 2\n.byte i\ni = i + 1\n.endr\n.endr\n.rept 0\n.byte 9\n.endr",
     "00010203"},
    {".irp a, 1, 2\n.irpc b, 34\n.byte 0x\\a\\b\n.endr\n.endr", "13142324"},
    {".if 0\n.if junk(\n.else\n.endif\n.elseif 1\n.byte 1\n.else\n.byte 2\n.endif", "01"},
    {".ifdef x\n.byte 1\n.endif\n.ifc a, a\n.byte 2\n.endif\n.ifb\n.byte 3\n.endif", "0203"},
    {".byte 1\n.end\njunk", "01"},
    /* The target */
    {".amdgcn_target \"amdgcn-amd-amdhsa--gfx9-generic\"\n.byte .amdgcn.gfx_generation_number",
     "09"},
    {"; RUN: llvm-mc -mcpu=tahiti %s\ns_mov_b32 s0, 0", "800380be"},
    {"s_mov_b32 s0, 0\n.amd_amdgpu_isa \"amdgcn-unknown-unknown--gfx700\"", "800380be"},
    {".hsa_code_object_isa 8,0,3,\"AMD\",\"AMDGPU\"\n.byte .option.machine_version_stepping", "03"},
    {WHICH_SYMBOLS ".byte .option.machine_version_major", "0309"},
    {WHICH_SYMBOLS ".if 0\n.hsa_code_object_version 2, 1\n.endif", "03"},
    {WHICH_SYMBOLS ".hsa_code_object_version 2, 1", "02"},
    {".if 1\n.hsa_code_object_version 2, 1\n.endif\n" WHICH_SYMBOLS, "02"},
    {".amdgcn_target \"amdgcn-amd-amdpal--gfx900\"\n" WHICH_SYMBOLS, "02"},
    {".option.machine_version_major = 1\n" WHICH_SYMBOLS, "0203"},
    {"flat_load_dword v1, v[2:3] inst_offset:8", "080050dc02000001"},
};

TEST_ROWS(text_gives_these_bytes, COUNT_OF(examples))
{
    Object object = assembled(examples[row].text);
    const Text *bytes = &object_section_named(&object, ".text")->bytes;
    Text hex = {0};
    for (size_t i = 0; i < bytes->length; i++)
        text_printf(&hex, "%02x", (uint8_t)bytes->data[i]);
    ck_assert_str_eq(text_string(&hex), examples[row].bytes);
    text_free(&hex);
    object_free(&object);
}

#define KERNEL(fields) "k:\n.amdhsa_kernel k\n" fields "\n.end_amdhsa_kernel"
#define COUNTS ".amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n"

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
    {".amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\"", "gfx1030"},
    {KERNEL(".amdhsa_next_free_vgpr 1"), "this kernel needs .amdhsa_next_free_sgpr"},
    {KERNEL(COUNTS ".amdhsa_ieee_mod 1"), "did you mean .amdhsa_ieee_mode?"},
    {KERNEL(COUNTS ".amdhsa_ieee_mode 2"), "5:19: error: ieee_mode must be from 0 to 1"},
    {KERNEL(".amdhsa_next_free_vgpr 257\n.amdhsa_next_free_sgpr 1"), "at most 256"},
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
    ck_assert_uint_eq(descriptor_from_kd((uint8_t *)object.sections.items[0].bytes.data).sgpr_count,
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
