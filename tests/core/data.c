#include "core/data.h"

#include "core/random.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

static Arena arena;
static Diag diag;

/* NULL if it is refused. */
static const void *load(const char *text, Data *data)
{
    if (!data_parse(&arena, text, NO_LOC, data, &diag))
        return NULL;
    uint8_t *bytes = arena_array(&arena, 1, data->size);
    return data_fill(data, 1, bytes, &diag) ? bytes : NULL;
}

static const char *at(const char *path)
{
    return arena_printf(&arena, "@%s", path);
}

static void expect_bytes(const char *text, ScalarType type, const void *wanted, size_t size)
{
    Data data;
    const void *bytes = load(text, &data);
    EXPECT(bytes, "%s: %s", text, diag_first_error(&diag)->message);
    ck_assert_int_eq(data.type, type);
    ck_assert_uint_eq(data.size, size);
    ck_assert_mem_eq(bytes, wanted, size);
}

static void expect_refusal(const char *text, const char *message)
{
    Data data;
    diag_free(&diag);
    EXPECT(!load(text, &data), "%s was accepted", text);
    EXPECT_CONTAINS(diag_first_error(&diag)->message, message);
}

TEST(fills)
{
    expect_bytes("u16:3", SCALAR_U16, (uint16_t[]){0, 0, 0}, 6);
    expect_bytes("F32:3:IOTA", SCALAR_F32, (float[]){0, 1, 2}, 12);
    expect_bytes("i8:5:1,-2", SCALAR_I8, (int8_t[]){1, -2, 1, -2, 1}, 5);
    expect_refusal("u32:2:1,2,3", "3 values are given for a count of 2");
    expect_refusal("u33:2", "not a type");
    expect_refusal("u64:9999999999999999999", "over the limit");
    expect_refusal("x.npy", "write @x.npy");
}

TEST(every_format_keeps_every_bit)
{
    static const char *const names[] = {"a.npy", "a.txt", "a.bin"};
    Random random = {1};
    uint64_t words[100] = {0};
    for (ScalarType type = SCALAR_I8; type <= SCALAR_F64; type++) {
        for (size_t i = 0; i < COUNT_OF(words); i++)
            words[i] = i % 50 < 20 ? random_bits(&random) : UINT64_MAX;
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            ck_assert(data_save(scratch_path(names[i]), type, (const uint8_t *)words, sizeof words,
                                &diag));
            expect_bytes(at(scratch_path(names[i])), i == 2 ? SCALAR_UNKNOWN : type, words,
                         sizeof words);
        }
    }
}

static const char *const same_dumps[] = {
    "# gcnsim dump, format 1\ni32:4\n0: 1 -2 7 7\n",
    "\xef\xbb\xbf# results\r\n\r\nI32:4\r\n1,\t-2,\r\n2: 0x7*2",
    "i32:4 1;-2;7;7 # the end",
};

TEST_ROWS(a_dump_reads_the_same_however_it_was_saved, COUNT_OF(same_dumps))
{
    expect_bytes(at(scratch_write("d.txt", same_dumps[row])), SCALAR_I32, (int32_t[]){1, -2, 7, 7},
                 16);
}

TEST(a_damaged_dump_is_refused_at_its_line)
{
    expect_refusal(at(scratch_write("d.txt", "u32:3\n1 2\n")), "ends after 2 of its 3");
    expect_refusal(at(scratch_write("d.txt", "u32:3\n1 2*3\n")), "more values");
    expect_refusal(at(scratch_write("d.txt", "u32:3\n0: 1\n2: 3 4\n")), "missing or extra");
    expect_refusal(at(scratch_write("d.txt", "# gcnsim dump, format 2\nu32:1 0")), "newer");
    expect_refusal(at(scratch_write_bytes("d.txt", "\xff\xfeu\0", 4)), "UTF-16");
    expect_refusal(at(scratch_write("d.txt", "u8:2\n1\n  256\n")),
                   "'256' is not a value of type u8");
    ck_assert_uint_eq(diag_first_error(&diag)->line, 3);
    ck_assert_uint_eq(diag_first_error(&diag)->column, 3);
}

static const char *npy_file(char version, const char *header, const void *bytes, size_t size)
{
    Text file = {0};
    uint32_t length = (uint32_t)strlen(header);
    text_add(&file, "\x93NUMPY");
    text_add_bytes(&file, (char[]){version, 0}, 2);
    text_add_bytes(&file, &length, version == 1 ? 2 : 4);
    text_add(&file, header);
    text_add_bytes(&file, bytes, size);
    const char *path = scratch_write_bytes("a.NPY", file.data, file.length);
    text_free(&file);
    return at(path);
}

TEST(npy_files_load_in_c_order_and_little_endian)
{
    const uint8_t columns[] = {0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6};
    for (char version = 1; version <= 3; version++)
        expect_bytes(npy_file(version,
                              "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n",
                              columns, 12),
                     SCALAR_I16, (int16_t[]){1, 2, 3, 4, 5, 6}, 12);
    expect_bytes(npy_file(1, "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2, 2)}",
                          "\0\4\2\6\1\5\3\7", 8),
                 SCALAR_U8, "\0\1\2\3\4\5\6\7", 8);
    expect_bytes(
        npy_file(1, "{'shape': (), 'descr': '<f4', 'fortran_order': False}", &(float){2}, 4),
        SCALAR_F32, &(float){2}, 4);
}

TEST(npy_files_that_cannot_be_read_say_why)
{
    expect_refusal(
        npy_file(1, "{'descr': '<u4', 'fortran_order': False, 'shape': (2,)}", "1234", 4),
        "cut short");
    expect_refusal(npy_file(1, "{'descr': '<U4', 'fortran_order': False, 'shape': (1,)}", "", 0),
                   "'<U4'");
    expect_refusal(
        npy_file(1, "{'descr': [('a', '<u4')], 'fortran_order': False, 'shape': (1,)}", "", 0),
        "structured");
    expect_refusal(
        npy_file(1, "{'descr': '<u8', 'fortran_order': False, 'shape': (4294967296, 4294967296)}",
                 "", 0),
        "over the limit");
    expect_refusal(npy_file(4, "", "", 0), "version 4");
    expect_refusal(at(scratch_write("a.npy", "1 2 3")), "not a NumPy");
}
