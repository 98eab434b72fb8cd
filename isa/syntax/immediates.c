/* The symbolic immediates: wait counts, hardware registers, messages, attributes and so on. */
#include "isa/effects.h"
#include "isa/syntax/grammar.h"

#include <stdio.h>

static bool parse_raw(const Parser *p, int64_t low, unsigned *imm)
{
    int64_t value = 0;
    bool ok = syntax_parse_integer(p, "the immediate", low, UINT16_MAX, &value);
    *imm = (uint16_t)value;
    return ok;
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

static bool parse_waitcnt(const Parser *p, unsigned *imm)
{
    Waitcnt wait = {{UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    Counter counter;
    bool saturates;
    if (!accept_counter(p->cursor, &counter, &saturates))
        return parse_raw(p, INT16_MIN, imm);
    for (;;) {
        int64_t count = 0, limit = counter_limit(p->target, counter);
        if (!syntax_parse_integer(p, counter_name(counter), 0, saturates ? INT64_MAX : limit,
                                  &count) ||
            !cursor_expect(p->cursor, ')'))
            return false;
        wait.count[counter] = (uint8_t)MIN_OF(count, limit);
        *imm = waitcnt_pack(p->target, wait);
        if (!cursor_accept(p->cursor, '&') && !cursor_accept(p->cursor, ',') &&
            !cursor_peek(p->cursor))
            return true;
        if (!accept_counter(p->cursor, &counter, &saturates))
            return cursor_fail(p->cursor, p->cursor->at, "expected vmcnt(), expcnt() or lgkmcnt()");
    }
}

static void print_waitcnt(const Target *target, unsigned imm, Text *out)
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

/* hwreg(HW_REG_MODE, 4, 2), or {id: 1, offset: 4, size: 2} */

static const char *const hwreg_names[] = {
    [HWREG_MODE] = "HW_REG_MODE",
    "HW_REG_STATUS",
    "HW_REG_TRAPSTS",
    "HW_REG_HW_ID",
    "HW_REG_GPR_ALLOC",
    "HW_REG_LDS_ALLOC",
    "HW_REG_IB_STS",
    [HWREG_SH_MEM_BASES] = "HW_REG_SH_MEM_BASES",
    "HW_REG_TBA_LO",
    "HW_REG_TBA_HI",
    "HW_REG_TMA_LO",
    "HW_REG_TMA_HI",
    [HWREG_XCC_ID] = "HW_REG_XCC_ID",
    "HW_REG_SQ_PERF_SNAPSHOT_DATA",
    "HW_REG_SQ_PERF_SNAPSHOT_DATA1",
    "HW_REG_SQ_PERF_SNAPSHOT_PC_LO",
    "HW_REG_SQ_PERF_SNAPSHOT_PC_HI",
};

static size_t hwreg_count(const Target *target)
{
    if (target_has(target, FEATURE_XCC_ID))
        return COUNT_OF(hwreg_names);
    return target_has(target, FEATURE_APERTURE_REGS) ? HWREG_XCC_ID : HWREG_IB_STS + 1;
}

enum { HWREG_FIELD_ID, HWREG_FIELD_OFFSET, HWREG_FIELD_SIZE };

static bool parse_hwreg_field(const Parser *p, unsigned field, Hwreg *hwreg)
{
    const char *at = p->cursor->at;
    if (field == HWREG_FIELD_OFFSET)
        return syntax_parse_unsigned(p, "the bit offset", 0, 31, &hwreg->offset);
    if (field == HWREG_FIELD_SIZE)
        return syntax_parse_unsigned(p, "the width", 1, 32, &hwreg->width);
    if (!syntax_accept_name(p->cursor, hwreg_names, COUNT_OF(hwreg_names), &hwreg->id))
        return syntax_parse_unsigned(p, "a hardware register", 0, 63, &hwreg->id);
    return hwreg->id < hwreg_count(p->target) ||
           cursor_fail(p->cursor, at, "%s has no %s", p->target->name, hwreg_names[hwreg->id]);
}

static bool parse_hwreg_by_names(const Parser *p, Hwreg *hwreg)
{
    static const char *const fields[] = {"id", "offset", "size"};
    unsigned seen = 0, field;
    do {
        const char *at = p->cursor->at;
        if (!syntax_expect_name(p->cursor, "a field", fields, COUNT_OF(fields), &field) ||
            !cursor_expect(p->cursor, ':') || !parse_hwreg_field(p, field, hwreg))
            return false;
        if (seen >> field & 1)
            return cursor_fail(p->cursor, at, "%s is given twice", fields[field]);
        seen |= 1u << field;
    } while (cursor_accept(p->cursor, ','));
    return cursor_expect(p->cursor, '}');
}

static bool parse_hwreg_by_order(const Parser *p, Hwreg *hwreg)
{
    if (!parse_hwreg_field(p, HWREG_FIELD_ID, hwreg))
        return false;
    if (cursor_accept(p->cursor, ',') &&
        !(parse_hwreg_field(p, HWREG_FIELD_OFFSET, hwreg) && cursor_expect(p->cursor, ',') &&
          parse_hwreg_field(p, HWREG_FIELD_SIZE, hwreg)))
        return false;
    return cursor_expect(p->cursor, ')');
}

static bool parse_hwreg(const Parser *p, unsigned *imm)
{
    Hwreg hwreg = {.width = 32};
    bool by_names = cursor_accept(p->cursor, '{');
    if (!by_names && !syntax_accept_call(p->cursor, "hwreg"))
        return parse_raw(p, 0, imm);
    bool ok = by_names ? parse_hwreg_by_names(p, &hwreg) : parse_hwreg_by_order(p, &hwreg);
    *imm = hwreg_pack(hwreg);
    return ok;
}

static void print_hwreg(const Target *target, unsigned imm, Text *out)
{
    Hwreg hwreg = hwreg_unpack(imm);
    if (hwreg.id < hwreg_count(target) && hwreg_names[hwreg.id])
        text_printf(out, "hwreg(%s", hwreg_names[hwreg.id]);
    else
        text_printf(out, "hwreg(%u", hwreg.id);
    if (hwreg.offset || hwreg.width != 32)
        text_printf(out, ", %u, %u", hwreg.offset, hwreg.width);
    text_add_char(out, ')');
}

/* sendmsg(MSG_GS, GS_OP_EMIT, 0) */

enum { MSG_GS = 2, MSG_GS_DONE = 3, MSG_SYSMSG = 15, HOST_TRAP_ACK = 3, OPERATIONS = 8 };

static const char *const message_names[] = {
    NULL,
    "MSG_INTERRUPT",
    "MSG_GS",
    "MSG_GS_DONE",
    "MSG_SAVEWAVE",
    "MSG_STALL_WAVE_GEN",
    "MSG_HALT_WAVES",
    "MSG_ORDERED_PS_DONE",
    "MSG_EARLY_PRIM_DEALLOC",
    "MSG_GS_ALLOC_REQ",
    "MSG_GET_DOORBELL",
    [MSG_SYSMSG] = "MSG_SYSMSG",
};

typedef struct {
    unsigned id, operation, stream;
} Message;

static unsigned message_pack(Message message)
{
    return message.id | message.operation << 4 | message.stream << 8;
}

static const char *const *operation_names(unsigned id)
{
    static const char *const gs[OPERATIONS] = {"GS_OP_NOP", "GS_OP_CUT", "GS_OP_EMIT",
                                               "GS_OP_EMIT_CUT"};
    static const char *const system[OPERATIONS] = {NULL, "SYSMSG_OP_ECC_ERR_INTERRUPT",
                                                   "SYSMSG_OP_REG_RD", "SYSMSG_OP_HOST_TRAP_ACK",
                                                   "SYSMSG_OP_TTRACE_PC"};
    return id == MSG_GS || id == MSG_GS_DONE ? gs : id == MSG_SYSMSG ? system : NULL;
}

static bool has_stream(Message message)
{
    return (message.id == MSG_GS || message.id == MSG_GS_DONE) && message.operation;
}

static bool message_is_defined(const Target *target, Message message)
{
    bool known = message.id <= target->family->last_message || message.id == MSG_SYSMSG;
    const char *const *operations = operation_names(message.id);
    if (!message_names[message.id] || !known || (message.stream && !has_stream(message)))
        return false;
    if (message.id == MSG_SYSMSG && message.operation == HOST_TRAP_ACK)
        return target_has(target, FEATURE_HOST_TRAP_ACK);
    if (!message.operation)
        return !operations || message.id == MSG_GS_DONE;
    return operations && operations[message.operation];
}

static bool parse_message(const Parser *p, unsigned *imm)
{
    Cursor *cursor = p->cursor;
    Message message = {0};
    if (!syntax_accept_call(cursor, "sendmsg"))
        return parse_raw(p, 0, imm);
    const char *at = cursor->at;
    bool named = syntax_accept_name(cursor, message_names, COUNT_OF(message_names), &message.id);
    if (!named && !syntax_parse_unsigned(p, "a message", 0, 15, &message.id))
        return false;
    const char *const *operations = operation_names(message.id);
    bool gives_operation = cursor_accept(cursor, ',');
    if (gives_operation &&
        !(operations && syntax_accept_name(cursor, operations, OPERATIONS, &message.operation)) &&
        !syntax_parse_unsigned(p, "an operation", 0, OPERATIONS - 1, &message.operation))
        return false;
    bool gives_stream = cursor_accept(cursor, ',');
    if (gives_stream && !syntax_parse_unsigned(p, "a stream", 0, 3, &message.stream))
        return false;
    if (named &&
        (!message_is_defined(p->target, message) || gives_operation != (operations != NULL) ||
         (gives_stream && !has_stream(message))))
        return cursor_fail(cursor, at, "%s has no such message, operation or stream",
                           p->target->name);
    *imm = message_pack(message);
    return cursor_expect(cursor, ')');
}

static void print_message(const Target *target, unsigned imm, Text *out)
{
    Message message = {imm & 15, imm >> 4 & 7, imm >> 8 & 3};
    if (message_pack(message) != imm) {
        text_printf(out, "%u", imm);
    } else if (!message_is_defined(target, message)) {
        text_printf(out, "sendmsg(%u, %u, %u)", message.id, message.operation, message.stream);
    } else {
        text_printf(out, "sendmsg(%s", message_names[message.id]);
        if (operation_names(message.id))
            text_printf(out, ", %s", operation_names(message.id)[message.operation]);
        if (has_stream(message))
            text_printf(out, ", %u", message.stream);
        text_add_char(out, ')');
    }
}

/* gpr_idx(SRC0,DST) */

static const char *const indexed_names[] = {"SRC0", "SRC1", "SRC2", "DST"};

static bool parse_gpr_idx(const Parser *p, unsigned *imm)
{
    if (!syntax_accept_call(p->cursor, "gpr_idx"))
        return syntax_parse_unsigned(p, "the mode", 0, 15, imm);
    if (cursor_accept(p->cursor, ')'))
        return true;
    do {
        const char *at = p->cursor->at;
        unsigned bit;
        if (!syntax_expect_name(p->cursor, "an operand", indexed_names, COUNT_OF(indexed_names),
                                &bit))
            return false;
        if (*imm >> bit & 1)
            return cursor_fail(p->cursor, at, "%s is given twice", indexed_names[bit]);
        *imm |= 1u << bit;
    } while (cursor_accept(p->cursor, ','));
    return cursor_expect(p->cursor, ')');
}

static void print_gpr_idx(unsigned imm, Text *out)
{
    if (imm >> COUNT_OF(indexed_names)) {
        text_printf(out, "0x%x", imm);
        return;
    }
    text_add(out, "gpr_idx(");
    FOR_EACH_BIT(bit, imm)
        text_printf(out, "%s%s", imm & low_bits((unsigned)bit) ? "," : "", indexed_names[bit]);
    text_add_char(out, ')');
}

/* attr3.x and the export targets, each read by finding the value that prints so. */

enum { NAME_SIZE = 32, EXPORT_TARGETS = 64 };

static void name_attribute(unsigned imm, char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, "attr%u.%c", imm / 4, "xyzw"[imm % 4]);
}

static void name_export_target(unsigned imm, char name[NAME_SIZE])
{
    enum { MRTZ = 8, NOWHERE = 9, POSITION = 12, POSITION_END = 16, PARAMETER = 32 };
    if (imm < MRTZ)
        snprintf(name, NAME_SIZE, "mrt%u", imm);
    else if (imm <= NOWHERE)
        snprintf(name, NAME_SIZE, "%s", imm == MRTZ ? "mrtz" : "null");
    else if (imm >= POSITION && imm < POSITION_END)
        snprintf(name, NAME_SIZE, "pos%u", imm - POSITION);
    else if (imm >= PARAMETER)
        snprintf(name, NAME_SIZE, "param%u", imm - PARAMETER);
    else
        snprintf(name, NAME_SIZE, "invalid_target_%u", imm);
}

static bool parse_by_name(Cursor *cursor, void (*name_of)(unsigned, char[NAME_SIZE]),
                          unsigned count, const char *what, unsigned *imm)
{
    Lexeme word = cursor_word(cursor);
    for (*imm = 0; *imm < count; ++*imm) {
        char name[NAME_SIZE];
        name_of(*imm, name);
        if (word_is(word, name) && !starts_with(name, "invalid"))
            return true;
    }
    return cursor_fail(cursor, word.text, "expected %s", what);
}

static const char *const parameter_names[] = {"p10", "p20", "p0"};

bool syntax_parse_parameter(Parser *p, Operand *operand)
{
    unsigned index = 0;
    bool ok = syntax_expect_name(p->cursor, "a parameter", parameter_names,
                                 COUNT_OF(parameter_names), &index);
    operand->code = (uint16_t)(CODE_INT_ZERO + index);
    return ok;
}

void syntax_print_parameter(const Operand *operand, Text *out)
{
    text_add(out, parameter_names[operand->code - CODE_INT_ZERO]);
}

static bool parse_branch(Parser *p, unsigned *imm)
{
    Cursor ahead = {.at = p->cursor->at, .end = p->cursor->end};
    Operand ignored;
    const char *at = p->cursor->at;
    ExprValue value;
    if (*at >= 'a' && isa_parse_register(p->syntax, &ahead, &ignored) == REGISTER_FOUND)
        return cursor_fail(p->cursor, at, "expected a label; s_setpc_b64 jumps through registers");
    if (!syntax_parse_expression(p->syntax, p->cursor, false, &value))
        return false;
    if (value.symbolic) {
        p->parsed->fixup = FIXUP_BRANCH;
        p->parsed->symbolic = value.symbolic;
        p->parsed->symbolic_at = at;
        return true;
    }
    *imm = (uint16_t)value.number;
    return (value.number >= INT16_MIN && value.number <= UINT16_MAX) ||
           cursor_fail(p->cursor, at, "a branch offset has only 16 bits");
}

static bool parse_bits(Parser *p, unsigned *imm)
{
    const InstRow *row = isa_row(p->inst);
    switch (row->immediate) {
    case IMM_BRANCH: return parse_branch(p, imm);
    case IMM_WAITCNT: return parse_waitcnt(p, imm);
    case IMM_HWREG: return parse_hwreg(p, imm);
    case IMM_SENDMSG: return parse_message(p, imm);
    case IMM_GPR_IDX: return parse_gpr_idx(p, imm);
    case IMM_PROBE: return syntax_parse_unsigned(p, "the probe", 0, 127, imm);
    case IMM_ATTRIBUTE:
        return parse_by_name(p->cursor, name_attribute, 4 * ATTRIBUTE_COUNT,
                             "an attribute from attr0.x to attr32.w", imm);
    case IMM_EXPORT:
        return parse_by_name(p->cursor, name_export_target, EXPORT_TARGETS,
                             "mrt0 to mrt7, mrtz, null, pos0 to pos3, or param0 to param31", imm);
    case IMM_OPTIONAL: return parse_raw(p, 0, imm);
    case IMM_UNSIGNED: return parse_raw(p, row->format == FORMAT_SOPK ? 0 : INT16_MIN, imm);
    default: return parse_raw(p, INT16_MIN, imm);
    }
}

bool syntax_parse_immediate(Parser *p)
{
    Immediate kind = isa_row(p->inst)->immediate;
    unsigned imm = 0;
    bool ok = parse_bits(p, &imm);
    p->inst->imm = kind == IMM_SIGNED || kind == IMM_BRANCH ? (int16_t)imm : (int32_t)imm;
    return ok;
}

void syntax_print_immediate(const Target *target, const Inst *inst, Text *out)
{
    enum { LARGEST_DECIMAL = 64 };
    const InstRow *row = isa_row(inst);
    unsigned imm = (uint16_t)inst->imm;
    char name[NAME_SIZE];
    switch (row->immediate) {
    case IMM_WAITCNT: print_waitcnt(target, imm, out); break;
    case IMM_HWREG: print_hwreg(target, imm, out); break;
    case IMM_SENDMSG: print_message(target, imm, out); break;
    case IMM_GPR_IDX: print_gpr_idx(imm, out); break;
    case IMM_BRANCH:
    case IMM_OPTIONAL: text_printf(out, "%u", imm); break;
    case IMM_ATTRIBUTE:
    case IMM_EXPORT:
        (row->immediate == IMM_EXPORT ? name_export_target : name_attribute)(imm, name);
        text_add(out, name);
        break;
    default:
        text_printf(out, row->format == FORMAT_SOPK || imm > LARGEST_DECIMAL ? "0x%x" : "%u", imm);
    }
}
