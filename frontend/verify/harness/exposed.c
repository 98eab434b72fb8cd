#include "frontend/verify/harness/exposed.h"

#include "core/launch.h"
#include "frontend/verify/harness/usage.h"

enum { BYTE_BITS = 8, WORD_BITS = 32, HASH_FACTOR = 31, CHANGE = 0x55 };

static bool is_writable_space(uint32_t space)
{
    return space == IR_SPACE_FLAT || space == IR_SPACE_GLOBAL || space == IR_SPACE_LOCAL ||
           space == IR_SPACE_PRIVATE;
}

bool parameter_is_exposed(const IrFunction *function, uint32_t index)
{
    const IrType *type = function->arguments[index]->type;
    const IrAttrs *attrs = &function->argument_attrs[index];
    return ir_is_pointer(type) && is_writable_space(type->space) && !attrs->type &&
           !(attrs->flags & IR_ATTR_NOALIAS);
}

bool variable_is_exposed(const IrGlobal *variable)
{
    return variable->kind == IR_GLOBAL_VARIABLE && !variable->is_constant &&
           !ir_is_local(variable) && variable->type->size && is_writable_space(variable->space) &&
           space_is_buffer(variable->space) && !starts_with(variable->name, "llvm.");
}

/* Each table has an element for every address of every lane. One with no first value is drawn. */
static IrValue *element_of_table(IrBuilder *b, const char *name, const IrType *type, bool is_drawn,
                                 IrValue *item, unsigned index)
{
    IrModule *module = b->module;
    IrGlobal *table = ir_find_global(module, name);
    if (!table) {
        const IrType *array = ir_array_type(module, type, (uint64_t)MOST_EXPOSED * WAVE_LANES);
        table = ir_add_variable(module, name, array, IR_SPACE_GLOBAL);
        table->is_constant = is_drawn;
        table->linkage = is_drawn ? "external" : NULL;
        table->initializer = is_drawn ? NULL : ir_zero(module, array);
    }
    IrValue *first = ir_binary(b, IR_MUL, item, ir_const_int(module, WORD_BITS, MOST_EXPOSED));
    return ir_gep(b, type, table->address,
                  ir_binary(b, IR_ADD, first, ir_const_int(module, WORD_BITS, index)));
}

static IrValue *listed_address(IrBuilder *b, IrValue *item, unsigned index)
{
    return element_of_table(b, "harness.exposed", ir_pointer_type(b->module, IR_SPACE_FLAT, NULL),
                            false, item, index);
}

static IrValue *as_flat(IrBuilder *b, IrValue *pointer)
{
    return ir_cast(b, pointer->type->space ? IR_ADDRSPACECAST : IR_BITCAST, pointer,
                   ir_pointer_type(b->module, IR_SPACE_FLAT, NULL));
}

void expose_pointers(IrBuilder *b, IrValue *item, IrValue *const *pointers, size_t count)
{
    for (unsigned i = 0; i < count; i++)
        ir_store(b, as_flat(b, pointers[i]), listed_address(b, item, i), 0);
}

static IrValue *has_bit(IrBuilder *b, IrValue *value, unsigned bit)
{
    return ir_compare(b, IR_NE, ir_binary(b, IR_AND, value, ir_const(b->module, value->type, bit)),
                      ir_zero(b->module, value->type));
}

/* An access that is not to happen goes to a spare byte, so that there is no branch to cover. */
static void touch_one(IrBuilder *b, IrValue *item, unsigned index, unsigned effects)
{
    IrModule *module = b->module;
    const IrType *byte = ir_int_type(module, BYTE_BITS), *word = ir_int_type(module, WORD_BITS);
    const IrType *flat = ir_pointer_type(module, IR_SPACE_FLAT, NULL);
    IrValue *spare = as_flat(b, element_of_table(b, "harness.spare", byte, false, item, index));
    IrValue *listed = ir_load(b, flat, listed_address(b, item, index), 0);
    IrValue *address =
        ir_select(b, ir_compare(b, IR_EQ, listed, ir_zero(module, flat)), spare, listed);
    IrValue *wanted =
        ir_load(b, byte, element_of_table(b, "harness.calls_touch", byte, true, item, index), 0);
    if (effects & IR_READS) {
        IrValue *seen = element_of_table(b, "harness.seen_by_calls", word, false, item, index);
        IrValue *read =
            ir_load(b, byte, ir_select(b, has_bit(b, wanted, IR_READS), address, spare), 0);
        IrValue *earlier =
            ir_binary(b, IR_MUL, ir_load(b, word, seen, 0), ir_const(module, word, HASH_FACTOR));
        ir_store(b, ir_binary(b, IR_ADD, earlier, ir_resize(b, read, word, false)), seen, 0);
    }
    if (effects & IR_WRITES) {
        IrValue *next =
            ir_binary(b, IR_ADD, ir_load(b, byte, spare, 0), ir_const(module, byte, CHANGE));
        ir_store(b, next, spare, 0);
        ir_store(b, next, ir_select(b, has_bit(b, wanted, IR_WRITES), address, spare), 0);
    }
}

void touch_exposed(IrBuilder *b, IrValue *item, unsigned effects)
{
    for (unsigned i = 0; i < MOST_EXPOSED; i++)
        touch_one(b, item, i, effects);
}
