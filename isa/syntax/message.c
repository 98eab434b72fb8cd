/* sendmsg(MSG_GS, GS_OP_EMIT, 0) */
#include "isa/encoding_set.h"
#include "isa/hwreg.h"
#include "isa/syntax/immediates.h"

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
    "MSG_GET_DDID",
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

/* From gfx11 a message is a whole byte, and has neither an operation nor a stream. */

static const struct PlainMessage {
    const char *name;
    unsigned id, encodings;
} plain_messages[] = {
    {"MSG_INTERRUPT", MSG_INTERRUPT, GFX11 | GFX12},
    {"MSG_HS_TESSFACTOR", 2, GFX11 | GFX12},
    {"MSG_DEALLOC_VGPRS", MSG_DEALLOC_VGPRS, GFX11 | GFX12},
    {"MSG_STALL_WAVE_GEN", 5, GFX11},
    {"MSG_HALT_WAVES", 6, GFX11},
    {"MSG_GS_ALLOC_REQ", 9, GFX11 | GFX12},
    {"MSG_RTN_GET_DOORBELL", MSG_RTN_GET_DOORBELL, GFX11 | GFX12},
    {"MSG_RTN_GET_DDID", MSG_RTN_GET_DDID, GFX11 | GFX12},
    {"MSG_RTN_GET_TMA", MSG_RTN_GET_TMA, GFX11 | GFX12},
    {"MSG_RTN_GET_REALTIME", MSG_RTN_GET_REALTIME, GFX11 | GFX12},
    {"MSG_RTN_SAVE_WAVE", MSG_RTN_SAVE_WAVE, GFX11 | GFX12},
    {"MSG_RTN_GET_TBA", MSG_RTN_GET_TBA, GFX11 | GFX12},
    {"MSG_RTN_GET_TBA_TO_PC", MSG_RTN_GET_TBA_TO_PC, GFX11 | GFX12},
    {"MSG_RTN_GET_SE_AID_ID", MSG_RTN_GET_SE_AID_ID, GFX12},
};

static bool has_plain_messages(const Target *target)
{
    return target_is_encoded_as(target, GFX11 | GFX12);
}

static const struct PlainMessage *accept_plain_message(Cursor *cursor)
{
    for (size_t i = 0; i < COUNT_OF(plain_messages); i++)
        if (cursor_accept_word(cursor, plain_messages[i].name))
            return &plain_messages[i];
    return NULL;
}

static void print_plain_message(const Target *target, unsigned imm, Text *out)
{
    for (size_t i = 0; i < COUNT_OF(plain_messages); i++)
        if (plain_messages[i].id == imm &&
            target_is_encoded_as(target, plain_messages[i].encodings)) {
            text_printf(out, "sendmsg(%s)", plain_messages[i].name);
            return;
        }
    text_printf(out, imm > UINT8_MAX ? "%u" : "sendmsg(%u, 0, 0)", imm);
}

static bool parse_any_message(const Parser *p, unsigned *imm)
{
    Cursor *cursor = p->cursor;
    Message message = {0};
    if (!syntax_accept_call(cursor, "sendmsg"))
        return syntax_parse_raw(p, 0, imm);
    const char *at = cursor->at;
    bool is_plain = has_plain_messages(p->target);
    const struct PlainMessage *plain = accept_plain_message(cursor);
    if (plain && target_is_encoded_as(p->target, plain->encodings)) {
        *imm = plain->id;
        return cursor_expect(cursor, ')');
    }
    cursor->at = at;
    bool named = syntax_accept_name(cursor, message_names, COUNT_OF(message_names), &message.id);
    if (named ? is_plain : plain != NULL)
        return cursor_fail(cursor, at, "%s has no %s", p->target->name,
                           named ? message_names[message.id] : plain->name);
    if (!named && !syntax_parse_unsigned(p, "a message", 0, is_plain ? UINT8_MAX : 15, &message.id))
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

bool syntax_parse_message(const Parser *p, unsigned *imm)
{
    const char *at = p->cursor->at;
    return parse_any_message(p, imm) &&
           (*imm <= UINT8_MAX || isa_row(p->inst)->format != FORMAT_SOP1 ||
            cursor_fail(p->cursor, at, "a message that returns a value has only 8 bits"));
}

void syntax_print_message(const Target *target, unsigned imm, Text *out)
{
    Message message = {imm & 15, imm >> 4 & 7, imm >> 8 & 3};
    if (has_plain_messages(target)) {
        print_plain_message(target, imm, out);
    } else if (message_pack(message) != imm) {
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
