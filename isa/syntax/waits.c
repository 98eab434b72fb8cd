/* The immediates of the instructions that wait. */
#include "isa/effects.h"
#include "isa/syntax/immediates.h"

#include <stdio.h>

static bool has_further_field(Cursor *cursor)
{
    return cursor_accept(cursor, '&') || cursor_accept(cursor, ',') || cursor_peek(cursor);
}

/* s_waitcnt vmcnt(0) & lgkmcnt(1); vmcnt_sat(n) takes any count. */

static bool accept_counter(Cursor *cursor, Counter *counter, bool *saturates)
{
    for (*counter = 0; *counter < WAITCNT_FIELDS; ++*counter) {
        char name[16];
        snprintf(name, sizeof name, "%s_sat", counter_name(*counter));
        *saturates = syntax_accept_call(cursor, name);
        if (*saturates || syntax_accept_call(cursor, counter_name(*counter)))
            return true;
    }
    return false;
}

bool syntax_parse_waitcnt(const Parser *p, unsigned *imm)
{
    Waitcnt wait = {{UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    Counter counter;
    bool saturates;
    if (!accept_counter(p->cursor, &counter, &saturates))
        return syntax_parse_raw(p, INT16_MIN, imm);
    for (;;) {
        int64_t count = 0, limit = counter_limit(p->target, counter);
        if (!syntax_parse_integer(p, counter_name(counter), 0, saturates ? INT64_MAX : limit,
                                  &count) ||
            !cursor_expect(p->cursor, ')'))
            return false;
        wait.count[counter] = (uint8_t)MIN_OF(count, limit);
        *imm = waitcnt_pack(p->target, wait);
        if (!has_further_field(p->cursor))
            return true;
        if (!accept_counter(p->cursor, &counter, &saturates))
            return cursor_fail(p->cursor, p->cursor->at, "expected vmcnt(), expcnt() or lgkmcnt()");
    }
}

void syntax_print_waitcnt(const Target *target, unsigned imm, Text *out)
{
    Waitcnt wait = waitcnt_unpack(target, imm);
    bool idle = imm == waitcnt_pack(target, waitcnt_unpack(target, UINT16_MAX));
    const char *separator = "";
    if (waitcnt_pack(target, wait) != imm) {
        text_printf(out, "0x%x", imm);
        return;
    }
    for (Counter c = 0; c < WAITCNT_FIELDS; c++)
        if (idle || wait.count[c] != counter_limit(target, c)) {
            text_printf(out, "%s%s(%u)", separator, counter_name(c), wait.count[c]);
            separator = " ";
        }
}

/* s_waitcnt_depctr depctr_va_vdst(0) depctr_sa_sdst(0) */

static const struct DepctrField {
    const char *name;
    uint8_t at, width;
    Feature needs;
} depctr_fields[] = {
    {"depctr_hold_cnt", 7, 1, FEATURE_GFX10_3_INSTS}, {"depctr_sa_sdst", 0, 1, FEATURE_NONE},
    {"depctr_va_vdst", 12, 4, FEATURE_NONE},          {"depctr_va_sdst", 9, 3, FEATURE_NONE},
    {"depctr_va_ssrc", 8, 1, FEATURE_NONE},           {"depctr_va_vcc", 1, 1, FEATURE_NONE},
    {"depctr_vm_vsrc", 2, 3, FEATURE_NONE},
};

/* The bits of the field, if the target has it. With all of them set, it waits for nothing. */
static unsigned depctr_mask(const Target *target, const struct DepctrField *field)
{
    return target_meets(target, field->needs) ? (unsigned)low_bits(field->width) << field->at : 0;
}

static unsigned idle_depctr(const Target *target)
{
    unsigned bits = 0;
    for (size_t i = 0; i < COUNT_OF(depctr_fields); i++)
        bits |= depctr_mask(target, &depctr_fields[i]);
    return bits;
}

static const struct DepctrField *accept_depctr_field(Cursor *cursor)
{
    for (size_t i = 0; i < COUNT_OF(depctr_fields); i++)
        if (syntax_accept_call(cursor, depctr_fields[i].name))
            return &depctr_fields[i];
    return NULL;
}

bool syntax_parse_depctr(const Parser *p, unsigned *imm)
{
    const char *at = p->cursor->at;
    const struct DepctrField *field = accept_depctr_field(p->cursor);
    if (!field)
        return syntax_parse_raw(p, INT16_MIN, imm);
    *imm = idle_depctr(p->target);
    for (unsigned seen = 0, count; field; field = accept_depctr_field(p->cursor)) {
        unsigned mask = depctr_mask(p->target, field);
        if (!mask)
            return cursor_fail(p->cursor, at, "%s has no %s", p->target->name, field->name);
        if (seen & mask)
            return cursor_fail(p->cursor, at, "%s is given twice", field->name);
        if (!syntax_parse_unsigned(p, field->name, 0, mask >> field->at, &count) ||
            !cursor_expect(p->cursor, ')'))
            return false;
        seen |= mask;
        *imm = (*imm & ~mask) | count << field->at;
        if (!has_further_field(p->cursor))
            return true;
        at = p->cursor->at;
    }
    return cursor_fail(p->cursor, at, "expected a counter, such as depctr_va_vdst(0)");
}

void syntax_print_depctr(const Target *target, unsigned imm, Text *out)
{
    unsigned idle = idle_depctr(target);
    const char *separator = "";
    if (imm & ~idle) {
        text_printf(out, "0x%x", imm);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(depctr_fields); i++) {
        const struct DepctrField *field = &depctr_fields[i];
        unsigned mask = depctr_mask(target, field);
        if (mask && (imm == idle || (imm & mask) != mask)) {
            text_printf(out, "%s%s(%u)", separator, field->name, (imm & mask) >> field->at);
            separator = " ";
        }
    }
}

/* s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1) */

static const char *const delays[] = {"NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",
                                     "VALU_DEP_3",    "VALU_DEP_4",    "TRANS32_DEP_1",
                                     "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1",
                                     "SALU_CYCLE_1",  "SALU_CYCLE_2",  "SALU_CYCLE_3"};
static const char *const skips[] = {"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};

static const struct DelayField {
    const char *name;
    const char *const *values;
    uint8_t count, at, width;
} delay_fields[] = {
    {"instid0", delays, COUNT_OF(delays), 0, 4},
    {"instskip", skips, COUNT_OF(skips), 4, 3},
    {"instid1", delays, COUNT_OF(delays), 7, 4},
};

static const struct DelayField *accept_delay_field(Cursor *cursor)
{
    for (size_t i = 0; i < COUNT_OF(delay_fields); i++)
        if (syntax_accept_call(cursor, delay_fields[i].name))
            return &delay_fields[i];
    return NULL;
}

bool syntax_parse_delay(const Parser *p, unsigned *imm)
{
    const struct DelayField *field = accept_delay_field(p->cursor);
    if (!field)
        return syntax_parse_raw(p, INT16_MIN, imm);
    for (unsigned value; field; field = accept_delay_field(p->cursor)) {
        if (!syntax_expect_name(p->cursor, "a value", field->values, field->count, &value) ||
            !cursor_expect(p->cursor, ')'))
            return false;
        *imm |= value << field->at;
        if (!cursor_accept(p->cursor, '|'))
            return true;
    }
    return cursor_fail(p->cursor, p->cursor->at, "expected instid0(), instskip() or instid1()");
}

void syntax_print_delay(unsigned imm, Text *out)
{
    unsigned values[COUNT_OF(delay_fields)], named = 0;
    for (size_t i = 0; i < COUNT_OF(delay_fields); i++) {
        values[i] = imm >> delay_fields[i].at & (unsigned)low_bits(delay_fields[i].width);
        named |= values[i] < delay_fields[i].count ? values[i] << delay_fields[i].at : 0;
    }
    if (!imm || named != imm) {
        text_printf(out, "%#x", imm);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(delay_fields); i++)
        if (values[i])
            text_printf(out, "%s%s(%s)", imm & low_bits(delay_fields[i].at) ? " | " : "",
                        delay_fields[i].name, delay_fields[i].values[values[i]]);
}
