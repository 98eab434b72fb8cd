#include "isa/asm/disassemble.h"

#include "core/random.h"
#include "isa/object/elf.h"
#include "tests/isa/asm/assembled.h"

/* Through a file, as a user would. */
static Object reread(const char *text)
{
    Object object = assembled(text), read = {0};
    Text file = {0};
    Diag diag = {0};
    dwarf_add_lines(&object);
    ck_assert(object_write(&object, &file, &diag));
    ck_assert(object_read(&read, "test.o", file.data, file.length, NULL, &diag));
    text_free(&file);
    object_free(&object);
    return read;
}

static void expect_round_trip(const char *text, Text *listing)
{
    Object first = reread(text);
    disassemble(&first, listing);
    Object second = reread(listing->data);
    FOR_EACH(section, &first.sections) {
        const Section *again = object_section_named(&second, section->name);
        if (starts_with(section->name, ".debug_"))
            continue;
        EXPECT(again && again->size == section->size &&
                   memcmp(text_string(&again->bytes), text_string(&section->bytes),
                          section->bytes.length) == 0 &&
                   again->relocations.count == section->relocations.count,
               "%s differs:\n%.3000s", section->name, listing->data);
    }
    object_free(&first);
    object_free(&second);
}

TEST(a_kernel_comes_back_with_its_symbols_descriptor_lines_and_metadata)
{
    Text listing = {0};
    expect_round_trip(sample_kernel(), &listing);
    EXPECT_CONTAINS(listing.data, "\"amdgcn-amd-amdhsa--gfx906:xnack-\"");
    EXPECT_CONTAINS(listing.data, "s_add_u32 s6, s6, bias@gotpcrel32@lo+4");
    EXPECT_CONTAINS(listing.data, "s_call_b64 s[30:31], add");
    EXPECT_CONTAINS(listing.data, ".quad bias+1");
    EXPECT_CONTAINS(listing.data, ".amdhsa_next_free_vgpr 12");
    EXPECT_CONTAINS(listing.data, ".loc 1 12 5");
    EXPECT_CONTAINS(listing.data, ".type_name: \"int4*\"");
    text_free(&listing);
}

TEST(linked_code_keeps_its_bytes_and_regains_its_relocations)
{
    Object object =
        assembled("s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, 0x20000\ns_addc_u32 s1, s1, lit(0)\n"
                  ".rodata\n.long 1\ntable: .long 2");
    Text listing = {0};
    object.linked = true;
    disassemble(&object, &listing);
    EXPECT_CONTAINS(listing.data, ".reloc . - 4, R_AMDGPU_REL32_HI, table+12");
    Object again = assembled(listing.data);
    ck_assert_mem_eq(again.sections.items[0].bytes.data, object.sections.items[0].bytes.data, 20);
    const Relocation *low = again.sections.items[0].relocations.items;
    ck_assert(low->offset == 8 && low->type == RELOC_REL32_LO && low->addend == 4);
    text_free(&listing);
    object_free(&object);
    object_free(&again);
}

TEST(an_old_kernel_header_comes_back_by_its_fields)
{
    Text listing = {0};
    expect_round_trip(
        ".p2align 8\nk:\n.amd_kernel_code_t\nuser_sgpr_count = 2\n.end_amd_kernel_code_t\ns_endpgm",
        &listing);
    EXPECT_CONTAINS(listing.data, "user_sgpr_count = 2");
    text_free(&listing);
}

static const char *const chips[] = {"gfx600", "gfx700", "gfx803", "gfx906"};

TEST_ROWS(any_bytes_come_back, COUNT_OF(chips))
{
    Random random = {(uint64_t)row + 1};
    Text text = {0}, listing = {0};
    text_printf(&text, ".amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n", chips[row]);
    for (int i = 0; i < 2000; i++)
        text_printf(&text, ".long %u\n", (unsigned)random_bits(&random));
    text_add(&text, ".byte 1\n.data\n.byte 1, 2\nodd: .long 3, 4\n.zero 41\n.bss\n.zero 9");
    expect_round_trip(text.data, &listing);
    text_free(&text);
    text_free(&listing);
}

TEST(the_filler_after_rdna_code_takes_one_line)
{
    Text listing = {0};
    expect_round_trip(".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n"
                      "f: s_endpgm\n.fill 96, 4, 0xbf9f0000\n",
                      &listing);
    EXPECT_CONTAINS(listing.data, ".fill 96, 4, 0xbf9f0000 ; s_code_end");
    text_free(&listing);
}
