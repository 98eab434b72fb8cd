/* Variables in global memory and their initialisers. */
#include "frontend/interp/run/machine.h"

/* Writes the bytes when `worker` is NULL; otherwise marks those that are not exact. */
typedef struct {
    const InterpProgram *program;
    const Memory *memory;
    const Region *region;
    InterpWorker *worker;
} Initialiser;

static Value address_of(const Initialiser *job, const IrGlobal *global)
{
    if (job->worker)
        return global_pointer(job->worker, global);
    if (global->kind == IR_GLOBAL_FUNCTION)
        return EXACT(ADDRESS_INTERP_FUNCTIONS + (uint64_t)global->id * FUNCTION_SPACING);
    const InterpProgram *program = job->program;
    uint32_t slot = program->variables.items[program->variable_of[global->id] - 1].slot;
    return EXACT(slot ? slot_address(slot) : memory_named(job->memory, global->name)->base);
}

static bool add_offsets(const IrValue *gep, uint64_t *address)
{
    const IrType *type = gep->subject_type;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        if (gep->operands[i]->kind != IR_VALUE_INT)
            return false;
        uint64_t index = (uint64_t)ir_signed_value(gep->operands[i]);
        *address += i == 1 ? index * type->size : ir_member_offset(type, index);
        type = i == 1 ? type : ir_member_type(type, index);
    }
    return true;
}

/* A linker can only add to an address and convert it, so little else occurs here. */
static Value evaluate(const Initialiser *job, const IrValue *constant, unsigned depth)
{
    uint64_t bits = 0;
    if (constant->kind == IR_VALUE_ZERO || ir_constant_bits(constant, &bits))
        return EXACT(bits);
    if (depth > IR_LIMIT_NESTING || !constant->type->bits || constant->type->bits > CELL_BITS)
        return UNKNOWN(0);
    if (constant->kind == IR_VALUE_GLOBAL)
        return constant->global->kind == IR_GLOBAL_ALIAS
                   ? evaluate(job, constant->global->initializer, depth + 1)
               : global_is_usable(job->program, constant->global)
                   ? address_of(job, constant->global)
                   : UNKNOWN(0);
    if (constant->kind != IR_VALUE_EXPR)
        return constant->kind == IR_VALUE_POISON ? POISON : UNDEF;
    const IrType *from = constant->operands[0]->type;
    Value value = evaluate(job, constant->operands[0], depth + 1);
    bool resized = from->bits != constant->type->bits;
    if (constant->op == IR_ADDRSPACECAST && resized && from->bits < CELL_BITS)
        value.bits = value.bits == UINT32_MAX ? 0 : flat_address(from->space, value.bits);
    else if (constant->op == IR_ADDRSPACECAST && resized && !value.bits)
        value.bits = UINT32_MAX;
    else if (constant->op == IR_GETELEMENTPTR ? !add_offsets(constant, &value.bits)
                                              : ir_op_class(constant->op) != IR_CLASS_CAST)
        return UNKNOWN(0);
    value.bits &= low_bits(constant->type->bits);
    return value;
}

static void place(const Initialiser *job, uint64_t bit, unsigned width, Value value)
{
    if (job->worker && value.allowed) {
        bool whole = bit % 8 == 0 && width % 8 == 0;
        Object *object = object_of_region(job->worker, job->region);
        for (uint64_t byte = bit / 8; !whole && byte * 8 < bit + width; byte++)
            shadow_preset(job->worker, object, byte, 1, UNKNOWN(job->region->bytes[byte]));
        if (whole)
            shadow_preset(job->worker, object, bit / 8, width / 8, value);
    }
    for (unsigned i = 0; !job->worker && i < width; i++)
        job->region->bytes[(bit + i) / 8] |= (uint8_t)((value.bits >> i & 1) << (bit + i) % 8);
}

static void initialise(const Initialiser *job, const IrValue *constant, uint64_t bit)
{
    const IrType *type = constant->type;
    if (constant->kind == IR_VALUE_ZERO || (!job->worker && ir_is_undefined(constant)))
        return;
    if (constant->kind == IR_VALUE_AGGREGATE) {
        for (uint32_t i = 0; i < constant->operand_count; i++)
            initialise(job, constant->operands[i],
                       bit + (ir_is_vector(type) ? (uint64_t)i * type->element->bits
                                                 : 8 * ir_member_offset(type, i)));
        return;
    }
    uint64_t width = type->bits ? type->bits : 8 * type->store_size;
    bool literal = constant->kind == IR_VALUE_INT || constant->kind == IR_VALUE_FLOAT;
    for (uint64_t done = 0; done < width; done += CELL_BITS)
        place(job, bit + done, (unsigned)MIN_OF(width - done, CELL_BITS),
              literal ? EXACT(constant->words[done / CELL_BITS]) : evaluate(job, constant, 0));
}

bool interp_add_globals(const InterpProgram *program, Memory *memory, Diag *diag)
{
    size_t first_new = memory->regions.count;
    FOR_EACH(variable, &program->variables) {
        const IrGlobal *global = variable->global;
        if (variable->slot || memory_named(memory, global->name))
            continue;
        Region *region = memory_add(memory, REGION_PROGRAM, global->name, global->type->size, diag);
        if (!region)
            return false;
        region->read_only = global->is_constant;
    }
    FOR_EACH(variable, &program->variables) {
        const Region *region = variable->slot ? NULL : memory_named(memory, variable->global->name);
        if (region && region->index >= first_new && variable->global->initializer)
            initialise(&(Initialiser){program, memory, region, NULL}, variable->global->initializer,
                       0);
    }
    return true;
}

void globals_mark_initialisers(InterpWorker *worker)
{
    const InterpProgram *program = worker->run->program;
    for (size_t i = 0; i < program->variables.count; i++) {
        const IrGlobal *global = program->variables.items[i].global;
        Object *object = worker->variables[i];
        if (!object->region || !global->initializer || object->size < global->type->size)
            continue;
        if (ir_is_undefined(global->initializer))
            object->initial = &ALLOWED_UNDEF_OR_POISON;
        else
            initialise(&(Initialiser){program, worker->run->memory, object->region, worker},
                       global->initializer, 0);
    }
}
