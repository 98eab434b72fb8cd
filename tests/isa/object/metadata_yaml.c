#include "isa/object/metadata.h"
#include "tests/support/test.h"

static const struct {
    const char *yaml, *json;
} documents[] = {
    {"", "{}"},
    {"---\na: 1\nb:\n- x\n- y: true\n  z: '2'\nc:\n  - [1, 0x10,]\n...\n",
     "{\"a\":1,\"b\":[\"x\",{\"y\":true,\"z\":\"2\"}],\"c\":[[1,16]]}"},
    {"a:\nb: !str 5\nc: &name !int '6'\nd:\n-\n- 1",
     "{\"a\":\"\",\"b\":\"5\",\"c\":6,\"d\":[\"\",1]}"},
    {"{a: {b: 1}\n c: [2] d: 3}", "{\"a\":{\"b\":1},\"c\":[2],\"d\":3}"},
    {"{a:\n - {b: 1}\n - {c:\n   - 2\n }\n d: 3,}", "{\"a\":[{\"b\":1},{\"c\":[2]}],\"d\":3}"},
};

static json_t *read_text(const char *text, YamlError *error)
{
    return metadata_from_yaml((Bytes){(const uint8_t *)text, strlen(text)}, error);
}

TEST_ROWS(yaml_is_read_as_llvm_reads_it, COUNT_OF(documents))
{
    YamlError error;
    json_t *metadata = read_text(documents[row].yaml, &error);
    EXPECT(metadata, "%s", error.message);
    char *json = json_dumps(metadata, JSON_COMPACT);
    ck_assert_str_eq(json, documents[row].json);
    free(json);
    json_decref(metadata);
}

static const struct {
    const char *yaml;
    size_t line; /* from 0 */
    const char *message;
} mistakes[] = {
    {"a: [1,\n[2] [3]]", 1, "expected ',' or ']'"},
    {"a: [1,, 2]", 0, "expected a value"},
    {"a: {b: 1\n  c: 2}", 1, "expected ',' or '}'"},
    {"a: {b: 1", 1, "expected ',' or '}'"},
    {"a:\n  b: 1\n c: 2", 2, "indented as the others"},
    {"a: 1\nb: *a", 1, "aliases"},
    {"a: 'open", 0, "end of stream"},
    {"- 1", 0, "must be a map"},
    {"{a: 1}\n{b: 2}", 1, "outside the map"},
    {"a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]", 0, "too deeply"},
};

TEST_ROWS(bad_yaml_is_named_with_its_line, COUNT_OF(mistakes))
{
    YamlError error;
    ck_assert_ptr_null(read_text(mistakes[row].yaml, &error));
    EXPECT_CONTAINS(error.message, mistakes[row].message);
    ck_assert_uint_eq(error.line, mistakes[row].line);
}
