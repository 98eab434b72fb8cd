/* Which chip, with which settings, a file's code is taken to be for. */
#include "isa/asm/load.h"
#include "isa/object/elf.h"
#include "isa/object/metadata.h"
#include "tests/isa/asm/assembled.h"
#include "tests/support/command.h"

#include <zlib.h>
#include <zstd.h>

static Text object_file(const char *text)
{
    Text file = {0};
    text_add(&file, text);
    ck_assert(assemble_in_place("test.s", &(AssemblyOptions){0}, &file, &(Diag){0}));
    return file;
}

/* Appends the target id of what was loaded, and then the messages. */
static void describe(const Text *file, const char *mcpu, Text *out)
{
    Diag diag = {0};
    Target wanted;
    ck_assert(!mcpu || target_parse(mcpu, &wanted, NO_LOC, &diag));
    Program *program =
        program_from_bytes("test", file->data, file->length,
                           &(ProgramOptions){.target = mcpu ? &wanted : NULL}, &diag);
    char id[TARGET_ID_SIZE];
    if (program)
        text_printf(out, "<%s>", target_id(program->target, id));
    diag_render(&diag, false, out);
    diag_free(&diag);
    program_free(program);
}

static const struct {
    unsigned major, minor, stepping;
    uint8_t flags;
    const char *outcome;
} old_objects[] = {
    {6, 0, 2, 0, "<gfx602>"},
    {7, 0, 1, 2, "<gfx701>"},
    {8, 0, 0, 0, "<gfx802>"},
    {8, 0, 1, 1, "<gfx801:xnack+>"},
    {8, 0, 4, 2, "<gfx803>"},
    {8, 1, 0, 0, "<gfx810:xnack+>"},
    {9, 0, 0, 0, "<gfx900:xnack->"},
    {9, 0, 0, 3, "<gfx900:xnack+>"},
    {9, 0, 1, 0, "<gfx900:xnack+>"},
    {9, 0, 3, 0, "<gfx902:xnack+>"},
    {9, 0, 5, 0, "<gfx904:xnack+>"},
    {9, 0, 6, 0, "<gfx906:sramecc-:xnack->"},
    {9, 0, 7, 0, "<gfx906:sramecc-:xnack+>"},
    {9, 0, 12, 0, "<gfx90c:xnack->"},
    {13, 1, 0, 0, "that is not supported (ISA version 13:1:0)"},
};

TEST_ROWS(an_early_v2_object_names_its_chip_in_a_note, COUNT_OF(old_objects))
{
    Text text = {0}, outcome = {0};
    text_printf(&text,
                "s_endpgm\n.hsa_code_object_version 2, 1\n.section .note\n.long 4, 16, %d\n"
                ".asciz \"AMD\"\n.long 0, %u, %u, %u",
                NOTE_ISA_VERSION, old_objects[row].major, old_objects[row].minor,
                old_objects[row].stepping);
    Text file = object_file(text.data);
    store_le(file.data + offsetof(Elf64_Ehdr, e_flags), 4, old_objects[row].flags);
    describe(&file, NULL, &outcome);
    EXPECT_CONTAINS(text_string(&outcome), old_objects[row].outcome);
    text_free(&text);
    text_free(&file);
    text_free(&outcome);
}

TEST_ROWS(a_hand_written_v2_kernel_runs, 2)
{
    Outcome outcome = shell("gcnsim as $SOURCE/tests/isa/object/old_kernel.s --defsym STEPPING=%d "
                            "-o k.o && gcnsim dis k.o | gcnsim run - --json --buf result=u32:1 "
                            "--expect result=u32:1:42",
                            row ? 4 : 0);
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.out, row ? "\"gfx803\"" : "\"gfx802\"");
}

static Text bundle_of(const char *const *chips, size_t count)
{
    enum { ENTRY_BYTES = 4096 };
    Text bundle = {0}, entries = {0};
    text_add(&bundle, "__CLANG_OFFLOAD_BUNDLE__");
    text_add_le(&bundle, 8, count);
    for (size_t i = 0; i < count; i++) {
        Text text = {0};
        text_printf(&text, ".amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n.byte %zu", chips[i], i);
        Text code = object_file(text.data);
        text_add_bytes(&entries, code.data, code.length);
        text_add_repeated(&entries, 0, ENTRY_BYTES - code.length);
        text_truncate(&text, 0);
        text_printf(&text, "hipv4-amdgcn-amd-amdhsa--%s", chips[i]);
        text_add_le(&bundle, 8, (i + 1) * ENTRY_BYTES);
        text_add_le(&bundle, 8, code.length);
        text_add_le(&bundle, 8, text.length);
        text_add(&bundle, text.data);
        text_free(&text);
        text_free(&code);
    }
    text_add_repeated(&bundle, 0, ENTRY_BYTES - bundle.length);
    text_add_bytes(&bundle, entries.data, entries.length);
    text_free(&entries);
    return bundle;
}

static const char *const bundled[] = {
    "gfx9-generic:xnack-",
    "gfx906:sramecc-:xnack-",
    "gfx906:sramecc+:xnack-",
    "gfx906:sramecc+:xnack+",
    "gfx900",
    "gfx9-4-generic",
    "gfx11-generic",
    "gfx1100",
};

static const struct {
    const char *mcpu;
    int entry; /* -1 if none will do */
} choices[] = {
    {"gfx906", 1},
    {"gfx906:sramecc+", 2},
    {"gfx906:xnack+", 3},
    {"gfx900:xnack+", 4},
    {"gfx906:sramecc-:xnack+", -1},
    {"gfx900:xnack-", 4},
    {"gfx90c", 0},
    {"gfx90c:xnack+", -1},
    {"gfx803", -1},
    {"gfx908", -1},
    {"gfx942", 5},
    {"gfx950", 5},
    {"gfx1100", 7},
    {"gfx1151", 6},
    {"gfx1200", -1},
};

TEST_ROWS(settings_choose_the_entry_of_a_bundle, COUNT_OF(choices))
{
    Text bundle = bundle_of(bundled, COUNT_OF(bundled));
    Diag diag = {0};
    Target target;
    Object object = {0};
    ck_assert(target_parse(choices[row].mcpu, &target, NO_LOC, &diag));
    bool read = object_read(&object, "test", bundle.data, bundle.length, &target, &diag);
    ck_assert_int_eq(read ? object_section_named(&object, ".text")->bytes.data[0] : -1,
                     choices[row].entry);
    if (!read)
        EXPECT_CONTAINS(diag_first_error(&diag)->message, choices[row].mcpu);
    object_free(&object);
    diag_free(&diag);
    text_free(&bundle);
}

TEST(with_no_chip_named_a_bundle_gives_rdna_last)
{
    static const char *const chips[] = {"gfx1030", "gfx1100", "gfx906"};
    for (size_t count = 2; count <= COUNT_OF(chips); count++) {
        Text bundle = bundle_of(chips, count);
        Diag diag = {0};
        Object object = {0};
        ck_assert(object_read(&object, "test", bundle.data, bundle.length, NULL, &diag));
        ck_assert_str_eq(object.target.name, count == 2 ? "gfx1030" : "gfx906");
        object_free(&object);
        diag_free(&diag);
        text_free(&bundle);
    }
}

static Text compressed(const Text *bundle, unsigned version, bool zstd)
{
    uint8_t data[16384];
    uLongf size = sizeof data;
    if (zstd)
        size = ZSTD_compress(data, size, bundle->data, bundle->length, 1);
    else
        ck_assert(compress(data, &size, (const uint8_t *)bundle->data, bundle->length) == Z_OK);
    unsigned width = version == 3 ? 8 : 4;
    Text file = {0};
    text_add(&file, "CCOB");
    text_add_le(&file, 2, version);
    text_add_le(&file, 2, zstd);
    if (version > 1)
        text_add_le(&file, width, 16 + 2 * width + size);
    text_add_le(&file, width, bundle->length);
    text_add_le(&file, 8, 0);
    text_add_bytes(&file, data, size);
    return file;
}

TEST_ROWS(a_compressed_bundle_is_read_whole_or_refused, 6)
{
    Text bundle = bundle_of(bundled, COUNT_OF(bundled)), outcome = {0};
    Text file = compressed(&bundle, 1 + (unsigned)row / 2, row % 2);
    size_t whole = file.length;
    text_add_repeated(&file, 0, 100);
    describe(&file, "gfx950", &outcome);
    ck_assert_str_eq(text_string(&outcome), "<gfx950>");
    for (size_t length = whole - 1; length >= 4; length = length * 3 / 4) {
        text_truncate(&file, length);
        text_truncate(&outcome, 0);
        describe(&file, "gfx950", &outcome);
        EXPECT_CONTAINS(text_string(&outcome), "cut short");
    }
    text_free(&bundle);
    text_free(&file);
    text_free(&outcome);
}

#define FOR(version, chip) \
    ".amdhsa_code_object_version " version "\n.amdgcn_target \"amdgcn-amd-amdhsa--" chip "\"\n"
#define HALF_LOAD "ds_read_u16_d16 v0, v1"

static const struct {
    const char *text, *mcpu, *outcome;
} settings[] = {
    {FOR("3", "gfx906") "s_endpgm", NULL, "<gfx906:sramecc+>"},
    {FOR("3", "gfx906") HALF_LOAD, NULL,
     "<gfx906:sramecc+>gcnsim: note: test has d16 loads, which clear the register's other half "
     "here; with --mcpu gfx906:sramecc- they keep it\n"},
    {FOR("3", "gfx906") HALF_LOAD, "gfx906:sramecc-", "<gfx906:sramecc->"},
    {FOR("4", "gfx906") HALF_LOAD, NULL,
     "<gfx906>gcnsim: note: test has d16 loads, which keep the register's other half here; with "
     "--mcpu gfx906:sramecc+ they clear it\n"},
    {FOR("4", "gfx900") HALF_LOAD, "gfx900:xnack+", "<gfx900:xnack+>"},
    {FOR("4", "gfx900:xnack-") "s_endpgm", "gfx900:xnack+",
     "<gfx900:xnack->gcnsim: warning: test is for gfx900:xnack-, so a GPU set up as gfx900:xnack+ "
     "would refuse it\n"},
};

TEST_ROWS(a_setting_that_is_left_open_or_contradicted_is_mentioned, COUNT_OF(settings))
{
    Text file = object_file(settings[row].text), outcome = {0};
    describe(&file, settings[row].mcpu, &outcome);
    ck_assert_str_eq(text_string(&outcome), settings[row].outcome);
    text_free(&file);
    text_free(&outcome);
}
