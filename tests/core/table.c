#include "core/table.h"

#include "tests/support/test.h"

static Arena arena;
static Diag diag;

/* The values with spaces between them; NULL if the table is refused. */
static const char *read_table(ScalarType type, const char *text)
{
    Source *source = source_from_bytes("t.csv", text, strlen(text), &diag);
    Data data = {.type = type};
    bool ok = table_parse(&arena, source, &data, &diag);
    source_free(source);
    const char *values = "";
    for (uint64_t at = 0; at < data.size; at += scalar_size(type)) {
        Text value = {0};
        scalar_print(type, scalar_load(type, data.pattern + at), &value);
        values = arena_printf(&arena, "%s%s%s", values, at ? " " : "", value.data);
        text_free(&value);
    }
    return ok ? values : NULL;
}

static const struct {
    ScalarType type;
    const char *text, *values;
} clear[] = {
    {SCALAR_F32, "1.5,2\n-3,4e2", "1.5 2 -3 400"},
    {SCALAR_F32, "\xef\xbb\xbfx,y\r\n\"1.5\",2\r\n\r\n,\r\n3, \"4\"\r\n", "1.5 2 3 4"},
    {SCALAR_F32, "Run 7, final\n\n\"two\nlines\";b;c\n1;2;3;\n4;5;6;\n", "1 2 3 4 5 6"},
    {SCALAR_F32, "left side\tright, side\n\t1\t2\n\t3\t4\n", "1 2 3 4"},
    {SCALAR_F32, "# x y\n  1   2 # first\n 30  40\n# the end\n", "1 2 30 40"},
    {SCALAR_F32, "a,b\n1,5\n2,5\n", "1 5 2 5"},
    {SCALAR_F64, "nan\n-inf\nInfinity\n", "nan -inf inf"},
    {SCALAR_I32, "1.000000000000000000e+00 -2.500000000000000000e+01\n", "1 -25"},
    {SCALAR_U64, "9.007199254740993000e+15\n0xff\n", "9007199254740993 255"},
    {SCALAR_I32, "1,5\n2,5\n", "1 5 2 5"},
    {SCALAR_BF16, "1.00390625\n1.01171875\n257.5\n", "1 1.016 258"},
};

TEST_ROWS(tables_are_read_row_by_row, COUNT_OF(clear))
{
    const char *values = read_table(clear[row].type, clear[row].text);
    EXPECT(!diag.entries.count, "%s", diag.entries.items[0].message);
    ck_assert_str_eq(values, clear[row].values);
}

static const struct {
    ScalarType type;
    const char *text, *values; /* NULL if it is refused */
    uint32_t line;
    const char *message;
} doubtful[] = {
    {SCALAR_F32, "1,5;2,5\n", NULL, 1, "decimal point"},
    {SCALAR_F32, "x\n1,5\n2,25\n", NULL, 2, "decimal comma"},
    {SCALAR_F32, "1,5\n2,25\n", "1 5 2 25", 1, "decimal comma"},
    {SCALAR_F32, "1,5\n2\n", NULL, 1, "decimal point"},
    {SCALAR_I32, "\"1,000\"\n7\n", NULL, 1, "thousands"},
    {SCALAR_I32, "12 000\n13 500\n", "12 0 13 500", 1, "thousands"},
    {SCALAR_I32, "7\n1.000\n", "7 1", 2, "thousands"},
    {SCALAR_F32, "2;4.000\n", "2 4", 1, "thousands"},
    {SCALAR_F32, "x\nabout 1.5\n2\n", "2", 2, "second title"},
    {SCALAR_F32, "x\n\n2\n", "2", 2, "blank row"},
    {SCALAR_F32, "x,y\n1,\n2,\n", "1 2", 1, "more titles"},
    {SCALAR_F32, "1,,3\n4,5,6\n", NULL, 1, "empty"},
    {SCALAR_F32, "1.0,2\n,4\n", NULL, 2, "columns 2 to 2"},
    {SCALAR_F32, "1 2 3\n4 5\n", NULL, 2, "columns 1 to 2"},
    {SCALAR_F32, "1\n\n3\n", "1 3", 2, "blank row"},
    {SCALAR_F32, "#N/A\n2\n", NULL, 1, "#N/A"},
    {SCALAR_F32, "1.5,two\n3.5,4\n", NULL, 1, "words and numbers"},
    {SCALAR_F32, ",x\n0,1.5\n", "0 1.5", 2, "row numbers"},
    {SCALAR_F32, "1\nTotal\n", NULL, 2, "Total"},
    {SCALAR_F32, "1\n\"2\n", NULL, 2, "quote"},
    {SCALAR_F32, "x,y\n", NULL, 0, "no numbers"},
    {SCALAR_U8, "2.56e2\n", NULL, 1, "u8"},
    {SCALAR_I32, "1.5\n", NULL, 1, "i32"},
    {SCALAR_I32, "nan\n", NULL, 1, "i32"},
};

TEST_ROWS(nothing_is_guessed_in_silence, COUNT_OF(doubtful))
{
    ck_assert_pstr_eq(read_table(doubtful[row].type, doubtful[row].text), doubtful[row].values);
    ck_assert_uint_gt(diag.entries.count, 0);
    EXPECT_CONTAINS(diag.entries.items[0].message, doubtful[row].message);
    ck_assert_uint_eq(diag.entries.items[0].line, doubtful[row].line);
}
