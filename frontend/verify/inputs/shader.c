#include "frontend/verify/inputs/shader.h"

#include "frontend/verify/harness/junk.h"

#include <string.h>

enum { DWORD = 4, MOST_SGPRS = 44, MOST_VGPRS = 136, ALL_PIXEL_INPUTS = 0xffff };

typedef struct {
    const Target *target;
    enum { ALL_SCALAR, ALL_VECTOR, BY_TYPE } bank;
    unsigned sgprs, vgprs;
    Parts parts;
    bool unplaceable;
} Placer;

static void add_parts(Placer *placer, const IrType *scalar, uint64_t offset, uint64_t size)
{
    /* A result is in VGPRs if it is a float that fits one; a double is split into integers. */
    bool vector = placer->bank == ALL_VECTOR ||
                  (placer->bank == BY_TYPE && ir_is_float(scalar) && scalar->bits <= 32);
    for (uint64_t done = 0; done < size; done += DWORD)
        VEC_PUSH(&placer->parts,
                 (Part){(uint32_t)(offset + done), (uint32_t)MIN_OF(size - done, DWORD),
                        vector ? REG_VGPR + placer->vgprs++ : placer->sgprs++});
}

static void place(Placer *placer, const IrType *type, uint64_t offset)
{
    const IrType *scalar = ir_scalar(type);
    bool has_16_bits = target_has(placer->target, FEATURE_16_BIT_INSTS);
    /* Without 16-bit instructions, LLVM passes such floats converted to 32 bits. */
    placer->unplaceable |= (ir_is_vector(type) && scalar->bits % 8) ||
                           (ir_is_float(scalar) && scalar->bits == 16 && !has_16_bits);
    if (ir_is_aggregate(type)) {
        for (uint64_t i = 0; i < type->count; i++)
            place(placer, ir_member_type(type, i), offset + ir_member_offset(type, i));
    } else if (scalar->bits == 16 && has_16_bits) {
        add_parts(placer, scalar, offset, type->store_size);
    } else {
        for (uint64_t i = 0; i < ir_length(type); i++)
            add_parts(placer, scalar, offset + i * scalar->store_size, scalar->store_size);
    }
}

static void place_argument(Placer *placer, const IrFunction *shader, uint32_t index)
{
    placer->parts.count = 0;
    placer->bank = shader->argument_attrs[index].flags & IR_ATTR_INREG ? ALL_SCALAR : ALL_VECTOR;
    place(placer, shader->arguments[index]->type, 0);
}

static bool may_skip_inputs(const IrFunction *shader)
{
    const char *inputs = ir_attr_value(&shader->attrs, "InitialPSInputAddr");
    return shader->convention == IR_CC_PS &&
           (!inputs || (strtoull(inputs, NULL, 0) & ALL_PIXEL_INPUTS) != ALL_PIXEL_INPUTS);
}

static bool is_unused(const IrFunction *function, const IrValue *value)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            for (uint32_t i = 0; i < inst->operand_count; i++)
                if (inst->operands[i] == value)
                    return false;
    return true;
}

const char *shader_obstacle(const Harness *harness, const Target *target)
{
    const IrFunction *shader = harness->function;
    const char *obstacle = NULL;
    Placer arguments = {.target = target}, results = {.target = target, .bank = BY_TYPE};
    for (uint32_t i = 0; i < shader->argument_count; i++) {
        const IrType *type = shader->arguments[i]->type;
        place_argument(&arguments, shader, i);
        if (ir_is_pointer(type) && type->bits == 32)
            obstacle = "a shader's parameter that is a 32-bit pointer";
        if (arguments.bank == ALL_VECTOR && may_skip_inputs(shader) &&
            is_unused(shader, shader->arguments[i]))
            obstacle = "a compiled pixel shader with an input that it does not use";
    }
    place(&results, shader->type->element, 0);
    VEC_FREE(&arguments.parts);
    VEC_FREE(&results.parts);
    if (arguments.unplaceable || results.unplaceable ||
        MAX_OF(arguments.sgprs, results.sgprs) > MOST_SGPRS ||
        MAX_OF(arguments.vgprs, results.vgprs) > MOST_VGPRS)
        return "a shader's parameter or result that does not go in registers as it is";
    return obstacle;
}

uint64_t shader_lanes(const InputPlan *plan, const Trial *trial)
{
    uint64_t lanes = low_bits((unsigned)MIN_OF(trial_items(trial), plan->wave_lanes));
    FOR_EACH(slot, &plan->slots)
        if (slot->binding.kind == BINDING_MASK)
            lanes &= trial->mask;
    return lanes;
}

static uint32_t part_value(const InputPlan *plan, const Trial *trial, const TrialSetup *setup,
                           uint32_t index, const Part *part, unsigned lane)
{
    const Binding *binding = &plan->slots.items[index].binding;
    const uint8_t *bytes = setup->launch.arguments.items[index].value;
    uint64_t address;
    if (binding->kind == BINDING_LANE_VALUES) {
        bytes = setup->bytes[index] + lane * binding->type->size;
    } else if (binding->kind == BINDING_SPREAD) {
        memcpy(&address, bytes, sizeof address);
        address += (uint64_t)lane * trial->stride;
        bytes = (const uint8_t *)&address;
    }
    uint32_t value = 0;
    memcpy(&value, bytes + part->offset, part->size);
    uint32_t flags = plan->harness->function->argument_attrs[index].flags;
    unsigned bits = ir_is_int(binding->type) ? MIN_OF(binding->type->bits - 8 * part->offset, 32)
                                             : 8 * part->size;
    uint32_t above = (uint32_t)~low_bits(bits);
    if (flags & IR_ATTR_SIGNEXT && value >> (bits - 1))
        value |= above;
    else if (!(flags & (IR_ATTR_SIGNEXT | IR_ATTR_ZEROEXT)))
        value |= above & (uint32_t)JUNK_BITS;
    return value;
}

void shader_load_registers(const InputPlan *plan, const Trial *trial, const Target *target,
                           TrialSetup *setup)
{
    const IrFunction *shader = plan->harness->function;
    Arena *arena = &setup->memory.arena;
    Launch *launch = &setup->launch;
    Placer placer = {.target = target};
    uint64_t active = shader_lanes(plan, trial);
    for (uint32_t i = 0; i < shader->argument_count; i++) {
        place_argument(&placer, shader, i);
        FOR_EACH(part, &placer.parts) {
            bool vector = code_is_vgpr(part->code);
            uint32_t *lanes = ARENA_NEW(arena, uint32_t, WAVE_LANES);
            FOR_EACH_BIT(lane, vector ? active : 1)
                lanes[lane] = part_value(plan, trial, setup, i, part, (unsigned)lane);
            RegisterSetting setting = {.name = arena_printf(arena, "%c%u", vector ? 'v' : 's',
                                                            part->code - (vector ? REG_VGPR : 0)),
                                       .kind = vector ? SETTING_PER_LANE : SETTING_NUMBER,
                                       .number = lanes[0],
                                       .lanes = lanes};
            VEC_PUSH_IN(arena, &launch->settings, setting);
        }
    }
    const char *exec = plan->wave_lanes == WAVE_LANES ? "exec" : "exec_lo";
    VEC_PUSH_IN(arena, &launch->settings, (RegisterSetting){.name = exec, .number = active});
    launch->arguments.count = 0;
    VEC_FREE(&placer.parts);
}

bool shader_returns_in(const InputPlan *plan, size_t slot)
{
    return ir_is_shader(plan->harness->function) && slot < plan->slots.count &&
           plan->slots.items[slot].binding.kind == BINDING_RESULTS;
}

Parts shader_result_parts(const InputPlan *plan, const Target *target)
{
    Placer placer = {.target = target, .bank = BY_TYPE};
    place(&placer, plan->harness->function->type->element, 0);
    return placer.parts;
}

void shader_store_results(const InputPlan *plan, const Trial *trial, const Target *target,
                          const Registers *registers, const TrialSetup *expected, TrialSetup *setup)
{
    size_t slot = plan->harness->argument_count;
    uint64_t active = shader_lanes(plan, trial);
    uint64_t size = plan->harness->function->type->element->size;
    Parts parts = shader_result_parts(plan, target);
    FOR_EACH(part, &parts) {
        FOR_EACH_BIT(lane, active) {
            uint64_t offset = lane * size + part->offset;
            uint32_t value = registers_read(registers, part->code, (unsigned)lane);
            if (!code_is_vgpr(part->code) && (active & low_bits((unsigned)lane)))
                memcpy(&value, expected->bytes[slot] + offset, part->size);
            memcpy(setup->bytes[slot] + offset, &value, part->size);
        }
    }
    VEC_FREE(&parts);
}
