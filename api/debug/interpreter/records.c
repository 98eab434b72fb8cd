#include "api/debug/interpreter/records.h"

#include "api/debug/location_stack.h"
#include "frontend/ir/cfg.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Metadata *metadata;
    Arena *arena;
    NameMap values; /* by their names as they are written */
    IrDominators dominators;
    const IrInst *next; /* that the records at hand stand before */
} Reader;

static void learn_name(Reader *reader, const IrValue *value)
{
    const char *name = value->loc.file ? value->loc.file->text + value->loc.offset : "";
    const char *quote = *name == '%' && name[1] == '"' ? strchr(name + 2, '"') : NULL;
    if (*name == '%')
        name_map_put(&reader->values, name,
                     quote ? (size_t)(quote + 1 - name) : strcspn(name, " \t\n=,)"), (void *)value);
}

static bool read_literal(const char *type, const char *text, RecordOperand *operand)
{
    bool is_single = starts_with(type, "float "), is_hex = starts_with(text, "0x");
    char *end;
    operand->width = *type == 'i' ? (unsigned)strtoul(type + 1, NULL, 10) : is_single ? 32 : 64;
    if (string_equal(text, "true") || string_equal(text, "false") ||
        (string_equal(text, "null") && !strstr(type, "addrspace(3)") &&
         !strstr(type, "addrspace(5)"))) {
        operand->bits = *text == 't';
        return true;
    }
    if (starts_with(text, "0xH") || starts_with(text, "0xR")) {
        *operand = (RecordOperand){.bits = strtoull(text + 3, &end, 16), .width = 16};
    } else if (is_single || starts_with(type, "double ")) {
        operand->bits =
            is_hex ? strtoull(text, &end, 16) : scalar_from_double(SCALAR_F64, strtod(text, &end));
        if (is_single)
            operand->bits =
                scalar_from_double(SCALAR_F32, scalar_to_double(SCALAR_F64, operand->bits));
    } else {
        operand->bits = strtoull(text, &end, 10);
    }
    return end > text && !*end && operand->width && operand->width <= 64;
}

/* A pass that moves an instruction down may leave its records where they were. */
static bool is_ready(const Reader *reader, const IrValue *value)
{
    if (value->kind != IR_VALUE_INST)
        return true;
    return value->parent == reader->next->parent
               ? value->loc.offset < reader->next->loc.offset
               : ir_dominates(&reader->dominators, value->parent, reader->next->parent);
}

/* TYPE VALUE. A constant that is more than a number is not read, nor is a !DIArgList: LLVM
 * often gets a value wrong that it works out from several others. */
static bool read_operand(Reader *reader, const char *text, Record *record)
{
    const char *quoted = strstr(text, " %\""), *word = quoted ? quoted : strrchr(text, ' ');
    RecordOperand operand = {0};
    if (*text == '!' || !word++)
        return false;
    const IrGlobal *global =
        *word == '@' ? ir_find_global(reader->metadata->module, word + 1) : NULL;
    operand.value = global ? global->address : name_map_get(&reader->values, word, strlen(word));
    if (operand.value ? !is_ready(reader, operand.value) : !read_literal(text, word, &operand))
        return false;
    record->operand = operand;
    return true;
}

enum { OP_FRAGMENT = 0x1000, OP_UNKNOWN };

#define SAME_NAME(name, operands) \
    {                             \
#name, name, operands     \
    }
static const struct {
    const char *name;
    unsigned code, operands;
} operations[] = {
    SAME_NAME(DW_OP_constu, 1),
    SAME_NAME(DW_OP_plus_uconst, 1),
    SAME_NAME(DW_OP_plus, 0),
    SAME_NAME(DW_OP_minus, 0),
    SAME_NAME(DW_OP_mul, 0),
    SAME_NAME(DW_OP_div, 0),
    SAME_NAME(DW_OP_mod, 0),
    SAME_NAME(DW_OP_and, 0),
    SAME_NAME(DW_OP_or, 0),
    SAME_NAME(DW_OP_xor, 0),
    SAME_NAME(DW_OP_shl, 0),
    SAME_NAME(DW_OP_shr, 0),
    SAME_NAME(DW_OP_shra, 0),
    SAME_NAME(DW_OP_not, 0),
    SAME_NAME(DW_OP_eq, 0),
    SAME_NAME(DW_OP_ne, 0),
    SAME_NAME(DW_OP_lt, 0),
    SAME_NAME(DW_OP_le, 0),
    SAME_NAME(DW_OP_gt, 0),
    SAME_NAME(DW_OP_ge, 0),
    SAME_NAME(DW_OP_swap, 0),
    SAME_NAME(DW_OP_xderef, 0),
    SAME_NAME(DW_OP_deref, 0),
    SAME_NAME(DW_OP_stack_value, 0),
    {"DW_OP_consts", DW_OP_constu, 1},
    {"DW_OP_LLVM_convert", DW_OP_convert, 2},
    {"DW_OP_LLVM_fragment", OP_FRAGMENT, 2},
};

static LocationOp take_op(const Texts *words, size_t *at)
{
    const char *name = words->items[(*at)++];
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (!string_equal(name, operations[i].name) || words->count - *at < operations[i].operands)
            continue;
        uint64_t numbers[2] = {0};
        for (unsigned j = 0; j < operations[i].operands; j++, ++*at)
            numbers[j] = strtoull(words->items[*at], NULL, 10) +
                         string_equal(words->items[*at], "DW_ATE_signed");
        return (LocationOp){operations[i].code, numbers[0], numbers[1]};
    }
    return (LocationOp){.code = OP_UNKNOWN};
}

/* Whatever is left in `ops` is arithmetic, or else fails when it is applied. */
static void read_expression(Reader *reader, const char *node, Record *record)
{
    Texts words = split_operands(reader->arena, node);
    bool is_computed = false;
    for (size_t at = 0; at < words.count;) {
        LocationOp op = take_op(&words, &at);
        if (op.code == OP_FRAGMENT) {
            bool fits = !((op.first | op.second) % 8) && op.second / 8 <= record->size &&
                        op.first / 8 <= record->size - op.second / 8;
            record->offset = fits ? op.first / 8 : 0;
            record->size = fits ? op.second / 8 : record->size;
            record->kind = fits ? record->kind : RECORD_UNKNOWN;
            break;
        }
        is_computed |= op.code == DW_OP_stack_value;
        if (op.code != DW_OP_stack_value)
            VEC_PUSH_IN(reader->arena, &record->ops, op);
        LocationOp *end = record->ops.items ? record->ops.items + record->ops.count : NULL;
        if (record->ops.count >= SPACE_MARK_OPS &&
            location_is_space_mark(end - SPACE_MARK_OPS, end))
            record->ops.count -= SPACE_MARK_OPS;
    }
    if (record->kind == RECORD_VALUE && !is_computed && record->ops.count) {
        record->kind = VEC_LAST(&record->ops).code == DW_OP_deref ? RECORD_ADDRESS : RECORD_UNKNOWN;
        record->ops.count--;
    }
}

static const char *without_metadata(const char *operand)
{
    return starts_with(operand, "metadata ") ? operand + strlen("metadata ") : operand;
}

/* The operands of #dbg_assign, whose variable may still lie in memory. */
enum { ASSIGNED_ADDRESS = 4, ASSIGNED_EXPRESSION };

static void read_record(Reader *reader, const char *line, Records *records)
{
    const char *hash = strstr(line, "#dbg_"), *call = strstr(line, "@llvm.dbg.");
    const char *kind = hash ? hash + strlen("#dbg_") : call ? call + strlen("@llvm.dbg.") : NULL;
    Texts operands = kind ? split_operands(reader->arena, kind) : (Texts){0};
    if (operands.count < 3)
        return;
    const char *attachment = strstr(kind, "!dbg !");
    const char *location =
        hash || !attachment
            ? VEC_LAST(&operands)
            : arena_substring(reader->arena, attachment + strlen("!dbg "),
                              1 + strspn(attachment + strlen("!dbg !"), "0123456789"));
    const char *expression = di_text(reader->metadata, without_metadata(operands.items[2]));
    Record record = {.variable = metadata_variable(
                         reader->metadata,
                         di_text(reader->metadata, without_metadata(operands.items[1])),
                         di_text(reader->metadata, location)),
                     .kind = starts_with(kind, "value(")     ? RECORD_VALUE
                             : starts_with(kind, "declare(") ? RECORD_ADDRESS
                                                             : RECORD_UNKNOWN};
    if (!record.variable || !expression)
        return;
    record.size = record.variable->type->size;
    const char *operand = without_metadata(operands.items[0]);
    bool is_assignment = starts_with(kind, "assign(") && operands.count > ASSIGNED_EXPRESSION;
    bool is_stored = is_assignment && strchr(operands.items[ASSIGNED_ADDRESS], '%');
    if (is_stored && strstr(expression, "fragment")) /* the whole has a record of its own */
        return;
    if (is_stored) {
        operand = without_metadata(operands.items[ASSIGNED_ADDRESS]);
        expression = without_metadata(operands.items[ASSIGNED_EXPRESSION]);
    }
    record.kind = !is_assignment ? record.kind : is_stored ? RECORD_ADDRESS : RECORD_VALUE;
    read_expression(reader, expression, &record);
    if (!read_operand(reader, operand, &record))
        record.kind = RECORD_UNKNOWN;
    VEC_PUSH_IN(reader->arena, records, record);
}

/* A record stands on a line of its own. */
static Records read_between(Reader *reader, Loc from, Loc to)
{
    Records records = {0};
    const char *end = to.file->text + to.offset;
    for (const char *at = strchr(from.file->text + from.offset, '\n'); at && at < end;
         at = strchr(at + 1, '\n')) {
        const char *line = at + 1 + strspn(at + 1, " \t");
        if (line < end && *line != ';')
            read_record(reader, arena_substring(reader->arena, line, strcspn(line, "\n")),
                        &records);
    }
    return records;
}

void records_read(Metadata *metadata, const IrFunction *function, IntMap *records)
{
    Reader reader = {.metadata = metadata, .arena = &metadata->info->arena};
    for (uint32_t i = 0; i < function->argument_count; i++)
        learn_name(&reader, function->arguments[i]);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            learn_name(&reader, inst);
    reader.dominators = ir_dominators(reader.arena, function);
    Loc last = function->global->loc;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            if (!inst->loc.file || !last.file)
                continue;
            reader.next = inst;
            Records found = read_between(&reader, last, inst->loc);
            if (found.count)
                int_map_at(records, (uintptr_t)inst)->pointer =
                    arena_copy(reader.arena, &found, sizeof found);
            last = inst->loc;
        }
    }
    name_map_free(&reader.values);
}
