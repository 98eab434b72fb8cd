/* Helpers for tests of single instructions. */
#ifndef TESTS_ISA_ONE_INSTRUCTION_H
#define TESTS_ISA_ONE_INSTRUCTION_H

#include "isa/effects.h"
#include "isa/syntax/parse.h"
#include "tests/support/test.h"

static inline bool try_instruction(const Target *target, const char *text, Cursor *cursor,
                                   Inst *inst)
{
    ParsedInst parsed = {0};
    *cursor = (Cursor){.at = text, .end = text + strlen(text)};
    bool ok = isa_parse(&(Syntax){.target = target}, cursor, &parsed);
    *inst = parsed.inst;
    return ok;
}

static inline Inst instruction(const Target *target, const char *text)
{
    Cursor cursor;
    Inst inst;
    EXPECT(try_instruction(target, text, &cursor, &inst), "%s: %s", text, cursor.error);
    return inst;
}

/* The first dword is in the low half. */
static inline uint64_t encoding_of(const Target *target, const Inst *inst)
{
    uint8_t bytes[MAX_INST_BYTES];
    uint64_t bits = 0;
    for (unsigned i = isa_encode(target, inst, bytes); i--;)
        bits = bits << 8 | bytes[i];
    return bits;
}

static inline bool same_encoding(const Target *target, const Inst *a, const Inst *b)
{
    uint8_t first[MAX_INST_BYTES], second[MAX_INST_BYTES];
    unsigned size = isa_encode(target, a, first);
    return isa_encode(target, b, second) == size && !memcmp(first, second, size);
}

/* `caret` is the start of the text that the error points at. */
static inline void expect_refusal(const Target *target, const char *text, const char *caret,
                                  const char *message)
{
    Cursor cursor;
    Inst inst;
    EXPECT(!try_instruction(target, text, &cursor, &inst), "%s is taken", text);
    EXPECT_CONTAINS(cursor.error, message);
    EXPECT(starts_with(cursor.error_at, caret), "the caret is at '%s'", cursor.error_at);
}

static inline void add_ranges(const Target *target, const RegRange *ranges, unsigned count,
                              Text *out)
{
    for (unsigned i = 0; i < count; i++) {
        isa_print_register(target, ranges[i].first, ranges[i].count, out);
        text_add_char(out, ' ');
    }
}

/* `expected` lists the reads and then the writes: "v1 exec -> v0 ". */
static inline void expect_effects(const Target *target, const Effects *effects,
                                  const char *expected)
{
    Text text = {0};
    add_ranges(target, effects->reads, effects->read_count, &text);
    text_add(&text, "-> ");
    add_ranges(target, effects->writes, effects->write_count, &text);
    ck_assert_str_eq(text.data, expected);
    text_free(&text);
}

#endif
