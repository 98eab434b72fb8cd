#include "frontend/ir/layout.h"

#include <string.h>

enum { MOST_FIELDS = 5, MOST_TYPES_VISITED = 1 << 12 };

/* LLVM's defaults for what a layout may leave out. Later entries replace earlier ones. */
#define DEFAULTS "p:64:64-i8:8-i16:16-i32:32-i64:32-"

/* The numbers of an entry such as p3:32:32, in bits. One that is left out is 0. */
typedef struct {
    uint64_t fields[MOST_FIELDS];
} Entry;

typedef struct {
    const char *text;
    unsigned visits; /* for one type, whose fields may repeat without end */
} Layout;

static bool next_entry(const char **text, char letter, Entry *entry)
{
    for (; **text; *text += strcspn(*text, "-"), *text += **text == '-') {
        if (**text != letter)
            continue;
        *entry = (Entry){0};
        for (unsigned i = 0; i < MOST_FIELDS && (!i || **text == ':'); i++) {
            const char *digits = *text + 1;
            *text = digits + strspn(digits, "0123456789");
            entry->fields[i] = *text > digits ? strtoull(digits, NULL, 10) : 0;
        }
        return true;
    }
    return false;
}

static bool find_entry(const Layout *layout, char letter, uint64_t key, Entry *found)
{
    bool any = false;
    Entry entry;
    for (const char *text = layout->text; next_entry(&text, letter, &entry);) {
        if (entry.fields[0] == key) {
            *found = entry;
            any = true;
        }
    }
    return any;
}

/* That of the narrowest entry that is wide enough, or else of the widest. */
static uint64_t integer_align_bits(const Layout *layout, uint32_t bits)
{
    Entry entry, best = {0};
    for (const char *text = layout->text; next_entry(&text, 'i', &entry);) {
        uint64_t width = entry.fields[0], known = best.fields[0];
        if (known < bits ? width >= known : width >= bits && width <= known)
            best = entry;
    }
    return best.fields[1];
}

/* These give the type's alignment in bytes, or 0 if its bytes lie otherwise than here. */
static uint64_t align_under(Layout *layout, const IrType *type);

static uint64_t pointer_align(const Layout *layout, const IrType *type)
{
    Entry entry = {0};
    if (!find_entry(layout, 'p', type->space, &entry))
        find_entry(layout, 'p', IR_SPACE_FLAT, &entry);
    uint64_t bits = entry.fields[1], index_bits = entry.fields[4] ? entry.fields[4] : bits;
    return bits == type->bits && index_bits == ir_index_bits(type->space) ? entry.fields[2] / 8 : 0;
}

static uint64_t struct_align(Layout *layout, const IrType *type)
{
    uint64_t end = 0, most = 1;
    for (size_t i = 0; i < type->count; i++) {
        uint64_t align = align_under(layout, type->fields[i]);
        if (!align || align_up(end, type->packed ? 1 : align) != type->offsets[i])
            return 0;
        end = type->offsets[i] + type->fields[i]->size;
        most = type->packed ? 1 : MAX_OF(most, align);
    }
    return align_up(end, most) == type->size ? most : 0;
}

static uint64_t align_under(Layout *layout, const IrType *type)
{
    if (!type->sized || ++layout->visits > MOST_TYPES_VISITED)
        return MAX_OF(type->align, 1);
    if (type->kind == IR_TYPE_STRUCT)
        return struct_align(layout, type);
    if (type->kind == IR_TYPE_ARRAY)
        return align_under(layout, type->element);
    if (ir_is_vector(type) && ir_is_pointer(type->element) && !pointer_align(layout, type->element))
        return 0;
    Entry entry;
    uint64_t align = type->align;
    if (ir_is_pointer(type))
        align = pointer_align(layout, type);
    else if (ir_is_int(type))
        align = integer_align_bits(layout, type->bits) / 8;
    else if (find_entry(layout, ir_is_vector(type) ? 'v' : 'f', type->bits, &entry))
        align = entry.fields[1] / 8;
    return align && align_up(type->store_size, align) == type->size ? align : 0;
}

static bool agrees(const char *text, const IrType *type)
{
    uint64_t align = align_under(&(Layout){.text = text}, type);
    return align && align <= MAX_OF(type->align, 1);
}

/* An integer that is only computed with has no layout to speak of. */
static const IrType *type_in(const char *text, const IrInst *inst)
{
    bool accesses = ir_address_of(inst) != NULL;
    if (inst->subject_type && !agrees(text, inst->subject_type))
        return inst->subject_type;
    if (inst->op == IR_LOAD && !agrees(text, inst->type))
        return inst->type;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const IrValue *value = inst->operands[i];
        const IrType *inner = value->kind == IR_VALUE_EXPR ? type_in(text, value) : NULL;
        if (inner)
            return inner;
        if (value->kind == IR_VALUE_GLOBAL && !agrees(text, value->global->type))
            return value->global->type;
        if ((accesses || ir_is_pointer(ir_scalar(value->type))) && !agrees(text, value->type))
            return value->type;
    }
    return NULL;
}

bool ir_layout_is_big_endian(const char *layout)
{
    return next_entry(&layout, 'E', &(Entry){0});
}

const IrType *ir_type_laid_out_otherwise(const char *layout, const IrFunction *function)
{
    Text text = {0};
    text_printf(&text, DEFAULTS "%s", layout);
    const IrType *found = NULL;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            found = found ? found : type_in(text.data, inst);
    text_free(&text);
    return found;
}
