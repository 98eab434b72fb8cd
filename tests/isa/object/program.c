#include "isa/object/program.h"

#include "isa/asm/load.h"
#include "isa/object/elf.h"
#include "tests/isa/asm/assembled.h"

static Text object_file(const char *text)
{
    Object object = assembled(text);
    Text file = {0};
    dwarf_add_lines(&object);
    ck_assert(object_write(&object, &file, &(Diag){0}));
    object_free(&object);
    return file;
}

static Program *load_bytes(const void *bytes, size_t size, const char *chip)
{
    Diag diag = {0};
    ProgramOptions options = {.target = chip ? target_by_name(chip) : NULL};
    Program *program = program_from_bytes("test", bytes, size, &options, &diag);
    EXPECT(program, "%s", diag_first_error(&diag)->message);
    return program;
}

/* Row 0 of a test loads the text, and row 1 its code object. */
static Program *load(const char *text, bool through_file)
{
    if (!through_file)
        return load_bytes(text, strlen(text), NULL);
    Text file = object_file(text);
    Program *program = load_bytes(file.data, file.length, NULL);
    text_free(&file);
    return program;
}

static void expect_refusal(const Text *file, const char *chip, const char *message)
{
    Diag diag = {0};
    ProgramOptions options = {.target = chip ? target_by_name(chip) : NULL};
    ck_assert_ptr_null(program_from_bytes("test", file->data, file->length, &options, &diag));
    EXPECT_CONTAINS(diag_first_error(&diag)->message, message);
    diag_free(&diag);
}

static uint64_t read_at(const Program *program, uint64_t address, unsigned size)
{
    const Segment *segment = program_segment_at(program, address);
    ck_assert_ptr_nonnull(segment);
    return load_le(segment->bytes + (address - segment->address), size);
}

TEST_ROWS(an_hsa_kernel_has_its_descriptor_and_arguments, 2)
{
    Program *program = load(sample_kernel(), row);
    const Kernel *kernel = program_select_kernel(program, NULL, &(Diag){0});
    ck_assert_str_eq(program->target->name, "gfx906");
    ck_assert_uint_eq(program->code_object_version, 5);
    ck_assert(kernel->abi == ABI_HSA &&
              kernel->entry == program_find_symbol(program, "store")->address);
    const Descriptor *descriptor = &kernel->descriptor;
    ck_assert(descriptor->user_sgprs == USER_SGPR_KERNARG_POINTER &&
              descriptor->user_sgpr_count == 2);
    ck_assert(descriptor->vgpr_count == 12 && descriptor->sgpr_count == 40);
    ck_assert(descriptor->lds_bytes == 48 && descriptor->mode == 0x3c0);
    const Param *param = kernel->signature.params;
    ck_assert(kernel->signature.param_count == 1 && string_equal(param->name, "out"));
    ck_assert(param->kind == PARAM_BUFFER && param->type == SCALAR_I32);
    ck_assert(kernel->hidden_count == 1 && kernel->hidden->kind == HIDDEN_GROUP_SIZE_Y);
    ck_assert(kernel->kernarg_bytes == 24 && kernel->signature.required_group[0] == 64);
    ck_assert_str_eq(program->printf_formats.items[0].text, "a: %d; // %ld\n");
    ck_assert_uint_eq(program->printf_formats.items[0].argument_bytes[1], 8);
    ck_assert_int_eq(program_find_entry(program, "add")->abi, ABI_SHADER);
    program_free(program);
}

TEST_ROWS(relocations_reach_data_and_the_got, 2)
{
    Program *program = load(sample_kernel(), row);
    uint64_t bias = program_find_symbol(program, "bias")->address;
    ck_assert_uint_eq(read_at(program, program_find_symbol(program, "pointer")->address, 8),
                      bias + 1);
    uint64_t after_getpc = program->kernels.items[0].entry + 12;
    uint64_t distance = read_at(program, after_getpc + 4, 4) | read_at(program, after_getpc + 12, 4)
                                                                   << 32;
    ck_assert_uint_eq(read_at(program, after_getpc + distance, 8), bias);
    program_free(program);
}

TEST_ROWS(addresses_and_lines_lead_to_each_other, 2)
{
    Program *program = load(sample_kernel(), row);
    uint32_t line = 11;
    uint64_t address;
    ck_assert_uint_eq(program_line_addresses(program, LINES_SOURCE, "store.cl", &line, &address, 1),
                      1);
    ProgramLine found = program_line_at(program, LINES_SOURCE, address + 8);
    ck_assert(line == 12 && found.line == 12 && found.column == 5);
    EXPECT_CONTAINS(found.file, "src/store.cl");
    Arena arena = {0};
    Place place = program_place(program, address, &arena);
    ck_assert_str_eq(place.text, "s_load_dword s6, s[6:7], 0x0");
    ck_assert_uint_eq(place.line, row ? 12 : 16);
    ck_assert_str_eq(program_symbol_at(program, address)->name, "store");
    arena_free(&arena);
    program_free(program);
}

TEST_ROWS(a_listing_may_use_undefined_and_lds_symbols, 2)
{
    Program *program =
        load(".amdgpu_lds a, 5\ns_mov_b32 s0, gone@abs32@hi\ns_mov_b32 s1, b@abs32@lo\n"
             ".amdgpu_lds b, 4, 16",
             row);
    const Kernel *kernel = &program->kernels.items[0];
    ck_assert(kernel->abi == ABI_LISTING && kernel->end == kernel->entry + 16);
    const Symbol *gone = program_find_symbol(program, "gone");
    ck_assert(gone->kind == SYMBOL_UNDEFINED &&
              program_symbol_at(program, gone->address + 8) == gone);
    Arena arena = {0};
    EXPECT_CONTAINS(program_place(program, gone->address, &arena).text, "undefined symbol gone");
    arena_free(&arena);
    ck_assert_uint_eq(read_at(program, kernel->entry + 4, 4), gone->address >> 32);
    ck_assert_uint_eq(read_at(program, kernel->entry + 12, 4), 16);
    program_free(program);
}

TEST(metadata_may_quote_a_number_and_other_text_gets_a_warning)
{
    const char *text = fixture_text("tests/isa/object/quoted_metadata.s");
    Diag diag = {0};
    Program *program = program_from_bytes("test", text, strlen(text), NULL, &diag);
    ck_assert_uint_eq(program->kernels.items[0].signature.params[0].offset, 8);
    ck_assert_uint_eq(diag.entries.count, 1);
    EXPECT_CONTAINS(diag.entries.items[0].message, "'WIDTH' where a number belongs");
    diag_free(&diag);
    program_free(program);
}

TEST(a_v2_kernel_starts_after_its_header)
{
    Program *program = load(fixture_text("tests/isa/object/v2_kernel.s"), true);
    const Kernel *kernel = &program->kernels.items[0];
    ck_assert(program->code_object_version == 2 && program_pc(kernel->entry) == 256);
    ck_assert(kernel->signature.params[1].offset == 8 &&
              kernel->signature.params[1].type == SCALAR_F32);
    ck_assert(kernel->hidden->kind == HIDDEN_GLOBAL_OFFSET_X && kernel->hidden->offset == 16);
    program_free(program);
}

static const struct {
    unsigned user_sgpr_count, kernarg_register;
    uint32_t user_sgprs;
} layouts[] = {
    {2, 0, USER_SGPR_KERNARG_POINTER},
    {4, 0, USER_SGPR_KERNARG_POINTER | USER_SGPR_DISPATCH_ID},
    {4, 2, USER_SGPR_DISPATCH_POINTER | USER_SGPR_KERNARG_POINTER},
    {8, 4,
     USER_SGPR_DISPATCH_POINTER | USER_SGPR_QUEUE_POINTER | USER_SGPR_KERNARG_POINTER |
         USER_SGPR_DISPATCH_ID},
};

TEST_ROWS(with_no_os_the_code_shows_where_the_arguments_are, COUNT_OF(layouts))
{
    Text text = {0};
    text_printf(
        &text,
        ".section .AMDGPU.config\n.long 47176, 0xaf0000, 47180, 0x80 | %u << 1, 47200, 2 << 12\n"
        ".text\n.type k,@function\nk: s_load_dword s10, s[%u:%u], 36\ns_endpgm",
        layouts[row].user_sgpr_count, layouts[row].kernarg_register,
        layouts[row].kernarg_register + 1);
    Program *program = load(text.data, true);
    const Kernel *kernel = &program->kernels.items[0];
    ck_assert(kernel->abi == ABI_MESA && kernel->explicit_offset == 36);
    ck_assert_uint_eq(kernel->descriptor.user_sgprs, layouts[row].user_sgprs);
    ck_assert_uint_eq(kernel->descriptor.scratch_bytes, 32);
    program_free(program);
    text_free(&text);
}

TEST(pal_metadata_describes_a_kernel)
{
    Program *program = load(fixture_text("tests/isa/object/pal_kernel.s"), true);
    const Kernel *kernel = &program->kernels.items[0];
    ck_assert_uint_eq(program->kernels.count, 1);
    ck_assert(kernel->abi == ABI_PAL && kernel->descriptor.item_id_count == 2);
    ck_assert_uint_eq(kernel->descriptor.scratch_bytes, 16);
    program_free(program);
}

TEST(choosing_among_several_lists_them)
{
    Program *program =
        load(".irp k, first, second, _Z3addPi\n\\k: s_endpgm\n.amdhsa_kernel \\k\n"
             ".amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n.endr",
             false);
    Diag diag = {0};
    ck_assert_ptr_null(program_select_kernel(program, NULL, &diag));
    ck_assert_ptr_null(program_select_kernel(program, "secnod", &diag));
    EXPECT_CONTAINS(diag.entries.items[0].message, "--kernel: first, second");
    EXPECT_CONTAINS(diag.entries.items[1].message, "did you mean 'second'");
    ck_assert_str_eq(program_select_kernel(program, "add", &diag)->signature.name, "_Z3addPi");
    diag_free(&diag);
    program_free(program);
}

TEST(a_bundle_gives_the_code_for_the_target)
{
    static const char *const ids[] = {"host-x86_64-unknown-linux",
                                      "hipv4-amdgcn-amd-amdhsa--gfx906:xnack-"};
    enum { CODE_OFFSET = 256 };
    Text code = object_file(sample_kernel()), bundle = {0};
    text_add(&bundle, "__CLANG_OFFLOAD_BUNDLE__");
    text_add_le(&bundle, 8, COUNT_OF(ids));
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        text_add_le(&bundle, 8, CODE_OFFSET);
        text_add_le(&bundle, 8, i * code.length);
        text_add_le(&bundle, 8, strlen(ids[i]));
        text_add(&bundle, ids[i]);
    }
    text_add_repeated(&bundle, 0, CODE_OFFSET - bundle.length);
    text_add_bytes(&bundle, code.data, code.length);
    Program *program = load_bytes(bundle.data, bundle.length, NULL);
    ck_assert_ptr_nonnull(program_find_kernel(program, "store"));
    expect_refusal(&bundle, "gfx803",
                   "no code for gfx803; it holds host-x86_64-unknown-linux, hipv4");
    program_free(program);
    text_free(&code);
    text_free(&bundle);
}

TEST(an_object_that_cannot_run_is_refused)
{
    Text file = object_file(sample_kernel());
    expect_refusal(&file, "tahiti", "the code is for gfx906, and cannot run on gfx600");
    file.data[offsetof(Elf64_Ehdr, e_flags)] = 0x49;
    expect_refusal(&file, NULL, "that is not supported");
    file.data[EI_ABIVERSION] = 9;
    expect_refusal(&file, NULL, "code object version 11");
    while ((file.length /= 2) >= SELFMAG)
        expect_refusal(&file, NULL, "malformed ELF file");
    text_free(&file);
}
