/*
 * Where arguments and results are: for kernels as in the HSA ABI, for shaders and called functions
 * in LLVM's registers. Unlike LLVM's, a called function keeps no register for its caller but the
 * stack pointers and the scratch descriptor, and what does not fit in v0 to v29 goes in the
 * caller's frame, at an address given in v30.
 */
#include "frontend/lower/select/selector.h"

#include "frontend/ir/assembly.h"
#include "frontend/ir/packed.h"

#include "core/limits.h"

enum {
    BANK_SGPR,
    BANK_VGPR,
    ARGUMENT_VGPRS = 30,
    VGPR_OVERFLOW = 30,
    VGPR_PACKED_ITEMS = 31,
    ITEM_ID_BITS = 10,
    MAX_SHADER_SGPRS = 80,
    MAX_SHADER_VGPRS = 200,
    SIMDS_PER_UNIT = 4,
    SGPRS_WITH_INIT_BUG = 90,
    LEAST_INITIAL_SGPRS = 16, /* with FEATURE_USER_SGPR_INIT16_BUG */
    TTMP_GROUP_X = REG_TTMP + 9,
    TTMP_GROUP_YZ = REG_TTMP + 7,
    LEAST_SGPR_BUDGET = 40,
    LEAST_VGPR_BUDGET = 24,
    LEAST_VGPR_BUDGET_FOR_MATRICES = 96,
};

static const uint8_t callee_sgpr[INPUT_ITEM_X] = {4, 6, 8, 10, 12, 13, 14};

static bool packs_halves(const Selector *s, const IrType *type)
{
    return ir_is_vector(type) && type->element->bits == 16 &&
           target_has(s->builder.target, FEATURE_16_BIT_INSTS);
}

static uint32_t registers_for(const Selector *s, const IrType *type)
{
    if (!ir_is_aggregate(type))
        return packs_halves(s, type) ? dwords_for(type->bits) : dwords_in(type);
    uint32_t count = 0;
    for (uint64_t i = 0; i < type->count && dwords_in(type); i++)
        count += registers_for(s, ir_member_type(type, i));
    return count;
}

typedef VEC(Val) Registers;

/* A shader's integers and doubles go in lists[BANK_SGPR]; all else goes in lists[BANK_VGPR]. */
static void add_registers(Selector *s, Registers lists[2], const IrType *type, Vals value,
                          uint32_t flags)
{
    Builder *b = &s->builder;
    if (ir_is_aggregate(type)) {
        for (uint64_t i = 0; i < type->count && value.count; i++)
            add_registers(s, lists, ir_member_type(type, i), member_in(type, value, i), flags);
        return;
    }
    value = packs_halves(s, type) ? pack_bits(b, value, 16, ir_length(type)) : as_numbers(b, value);
    if (ir_is_int(type) && ((flags & (IR_ATTR_ZEROEXT | IR_ATTR_SIGNEXT)) || type->bits == 1))
        value = int_extend(b, value, type->bits, value.count, flags & IR_ATTR_SIGNEXT);
    const IrType *element = ir_scalar(type);
    bool scalar = s->machine->role == ROLE_SHADER &&
                  (!ir_is_float(element) || element->kind == IR_TYPE_DOUBLE);
    for (uint32_t i = 0; i < value.count; i++)
        VEC_PUSH_IN(s->arena, &lists[!scalar], scalar ? to_scalar(b, value.at[i]) : value.at[i]);
}

static Vals take_registers(Selector *s, const IrType *type, Val **next)
{
    if (!ir_is_aggregate(type)) {
        Vals registers = {*next, registers_for(s, type)};
        *next += registers.count;
        return packs_halves(s, type) ? unpack_bits(&s->builder, registers, 16, ir_length(type))
                                     : copy_vals(s->machine, registers);
    }
    Vals value = new_vals(s->machine, dwords_in(type));
    for (uint64_t i = 0, filled = 0; i < type->count && value.count; i++) {
        Vals member = take_registers(s, ir_member_type(type, i), next);
        for (uint32_t k = 0; k < member.count; k++)
            value.at[filled++] = member.at[k];
    }
    return value;
}

/* Adds `parts`, in registers from `first_code` on, to an operand whose registers are prescribed. */
static void prescribe(Selector *s, Vals *operand, const uint16_t **fixed, Vals parts,
                      unsigned first_code)
{
    uint16_t *codes = ARENA_NEW(&s->machine->arena, uint16_t, operand->count + parts.count + 1);
    for (uint32_t i = 0; i < operand->count + parts.count; i++)
        codes[i] = i < operand->count ? (*fixed)[i] : (uint16_t)(first_code + i - operand->count);
    *operand = concatenate(s, *operand, parts);
    *fixed = codes;
}

static void receive_in(Selector *s, MInst *inst, Vals parts, unsigned first_code)
{
    unsigned bank = code_is_vgpr(first_code);
    prescribe(s, &inst->dst[bank], &inst->fixed_dst[bank], parts, first_code);
}

static void send_in(Selector *s, MInst *inst, Vals parts, unsigned first_code)
{
    unsigned bank = code_is_vgpr(first_code);
    prescribe(s, &inst->src[bank], &inst->fixed_src[bank], parts, first_code);
}

static Val packed_item_id(Selector *s, unsigned axis)
{
    if (s->packed_items.kind == VAL_NONE)
        s->packed_items = new_temp(s->machine, VAL_VGPR);
    s->interface->inputs |= 1u << (INPUT_ITEM_X + axis);
    return word_field(&s->builder, s->packed_items, ITEM_ID_BITS * axis, ITEM_ID_BITS, false);
}

static Val item_id(Selector *s, unsigned axis)
{
    Builder *b = &s->builder;
    if (s->machine->role == ROLE_CALLEE)
        return packed_item_id(s, axis);
    uint32_t required = s->interface->signature.required_group[axis];
    uint32_t most = required ? required : LIMIT_GROUP_ITEMS;
    int zeros = (int)known_zeros(b, constant(MAX_OF(most, 2) - 1));
    if (target_has(b->target, FEATURE_PACKED_ITEM_IDS))
        return note_zeros(b, packed_item_id(s, axis), zeros);
    Vals *input = &s->inputs[INPUT_ITEM_X + axis];
    if (!input->count)
        *input = new_temps(s->machine, VAL_VGPR, 1);
    return note_zeros(b, input->at[0], zeros);
}

static bool is_in_ttmp(const Selector *s, Input input)
{
    return input >= INPUT_GROUP_X && input <= INPUT_GROUP_Z &&
           target_has(s->builder.target, FEATURE_GROUP_IDS_IN_TTMPS);
}

static Val group_id_in_ttmp(Selector *s, Input input)
{
    Builder *b = &s->builder;
    Val id = alu(b, OP_s_mov_b32, physical(input == INPUT_GROUP_X ? TTMP_GROUP_X : TTMP_GROUP_YZ),
                 NO_VAL, NO_VAL);
    s->interface->inputs |= 1u << input;
    return input == INPUT_GROUP_X ? id
                                  : word_field(b, id, input == INPUT_GROUP_Y ? 0 : 16, 16, false);
}

Vals read_input(Selector *s, Input input)
{
    if (s->machine->role == ROLE_SHADER)
        refuse(s, "a kernel's launch values in a shader");
    if (input >= INPUT_ITEM_X)
        return one_part(s, item_id(s, input - INPUT_ITEM_X));
    if (is_in_ttmp(s, input))
        return one_part(s, group_id_in_ttmp(s, input));
    if (!s->inputs[input].count)
        s->inputs[input] = new_temps(s->machine, VAL_SGPR, input < INPUT_GROUP_X ? 2 : 1);
    return s->inputs[input];
}

Address input_address(Selector *s, Input input)
{
    Address address = address_at(s, read_input(s, input), IR_SPACE_CONSTANT);
    address.dword_aligned = true;
    return address;
}

Address hidden_arguments(Selector *s)
{
    Address address = input_address(s, INPUT_ARGUMENT_PTR);
    address.offset = (int64_t)s->interface->hidden_offset;
    s->interface->uses_hidden_arguments = true;
    return address;
}

static void receive_kernel_arguments(Selector *s)
{
    const IrFunction *function = s->function;
    Interface *interface = s->interface;
    if (interface->argument_bytes > LIMIT_ARGUMENT_BYTES)
        refuse(s, "more than %d bytes of arguments", LIMIT_ARGUMENT_BYTES);
    interface->argument_align = 4;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const IrValue *argument = function->arguments[i];
        const IrType *referenced = referenced_type(function, i);
        uint64_t align = referenced ? MAX_OF(referenced->align, function->argument_attrs[i].align)
                                    : argument->type->align;
        interface->argument_align = MAX_OF(interface->argument_align, align);
        if (!ir_use_count(&s->uses, argument))
            continue;
        Address address = input_address(s, INPUT_ARGUMENT_PTR);
        address.offset = interface->signature.params[i].offset;
        if (referenced && dwords_in(argument->type) != 2)
            refuse(s, "a byref argument in address space %u", argument->type->space);
        s->values[i] = referenced ? remember_address(s, argument, address)
                                  : load_value(s, address, argument->type, (Access){.align = 1});
    }
    interface->hidden_offset = align_up(interface->argument_bytes, HIDDEN_ARGUMENT_ALIGN);
}

static void receive_shader_arguments(Selector *s)
{
    for (uint32_t i = 0; i < s->function->argument_count; i++) {
        const IrType *type = s->function->arguments[i]->type;
        unsigned bank =
            s->function->argument_attrs[i].flags & IR_ATTR_INREG ? BANK_SGPR : BANK_VGPR;
        Vals parts = new_temps(s->machine, bank ? VAL_VGPR : VAL_SGPR, registers_for(s, type));
        s->entry[bank] = concatenate(s, s->entry[bank], parts);
        s->values[i] = take_registers(s, type, &parts.at);
    }
    if (s->entry[BANK_SGPR].count > MAX_SHADER_SGPRS ||
        s->entry[BANK_VGPR].count > MAX_SHADER_VGPRS)
        refuse(s, "a shader with more arguments than there are registers");
}

static uint32_t overflow_of(uint32_t registers)
{
    return registers - MIN_OF(registers, ARGUMENT_VGPRS);
}

static Vals gather_dwords(Selector *s, uint32_t count, Vals in_registers, Address overflow)
{
    return concatenate(
        s, in_registers,
        load_dwords(s, overflow, 4 * (uint64_t)overflow_of(count), (Access){.align = 4}));
}

static void scatter_dwords(Selector *s, MInst *inst, const Registers *list, Address overflow)
{
    uint32_t count = (uint32_t)list->count, extra = overflow_of(count);
    if (extra)
        store_dwords(s, overflow, (Vals){list->items + ARGUMENT_VGPRS, extra}, 4 * (uint64_t)extra,
                     (Access){.align = 4});
    send_in(s, inst, (Vals){list->items, count - extra}, REG_VGPR);
}

static Address own_overflow(Selector *s)
{
    return address_at(s, one_part(s, s->overflow), IR_SPACE_PRIVATE);
}

static void receive_callee_arguments(Selector *s)
{
    const IrFunction *function = s->function;
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->argument_count; i++)
        count += registers_for(s, function->arguments[i]->type);
    s->overflow = constant(0);
    if (overflow_of(count) || overflow_of(registers_for(s, function->type->element)))
        s->overflow = note_zeros(&s->builder, new_temp(s->machine, VAL_VGPR), 1);
    s->entry[BANK_VGPR] = new_temps(s->machine, VAL_VGPR, count - overflow_of(count));
    Val *next = gather_dwords(s, count, s->entry[BANK_VGPR], own_overflow(s)).at;
    for (uint32_t i = 0; i < function->argument_count; i++)
        s->values[i] = take_registers(s, function->arguments[i]->type, &next);
    s->return_address = new_temps(s->machine, VAL_SGPR, 2);
}

static bool calls_functions(const IrFunction *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            if (inst->op == IR_CALL && ir_intrinsic_of(inst) == IR_NOT_INTRINSIC &&
                !ir_is_empty_asm(inst))
                return true;
    return false;
}

static void lay_out_lds(Selector *s)
{
    const LdsLayout *shared = &s->compilation->shared_lds;
    if (s->machine->role == ROLE_CALLEE || calls_functions(s->function)) {
        s->lds.end = shared->end;
        for (size_t i = 0; i < shared->offsets.capacity; i++)
            if (shared->offsets.slots[i].used)
                *int_map_at(&s->lds.offsets, shared->offsets.slots[i].key) =
                    shared->offsets.slots[i].value;
    }
    lds_layout_add(&s->lds, s->function);
    s->interface->lds_bytes = align_up(s->lds.end, MAX_OF(s->lds.open_align, 1));
    if (s->machine->role != ROLE_CALLEE && s->lds.end > target_lds_bytes(s->builder.target))
        refuse(s, "%llu bytes of LDS, where %s has %u", (unsigned long long)s->lds.end,
               s->builder.target->name, target_lds_bytes(s->builder.target));
}

/* A kernel may ask to be kept to fewer registers. Calls need those of the convention. */
static unsigned requested_budget(const Selector *s, const char *attribute, unsigned least,
                                 unsigned most)
{
    const char *value = ir_attr_value(&s->function->attrs, attribute);
    uint64_t wanted = value ? strtoul(value, NULL, 10) : 0;
    if (!wanted || s->machine->role != ROLE_KERNEL || calls_functions(s->function))
        return most;
    return (unsigned)MIN_OF(MAX_OF(wanted, least), most);
}

static unsigned least_vgpr_budget(const IrFunction *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            if (ir_matrix_form(ir_intrinsic_of(inst)) || ir_conversion(ir_intrinsic_of(inst)))
                return LEAST_VGPR_BUDGET_FOR_MATRICES;
    return LEAST_VGPR_BUDGET;
}

/* All the waves of a workgroup must fit in one compute unit, or workgroup processor. A SIMD of that
 * has 512 VGPRs of 64 lanes, or 1,024 of 32. */
static void set_budgets(Selector *s)
{
    const uint32_t *size = s->interface->signature.required_group;
    uint64_t most = s->interface->signature.max_group_items;
    if (size[0])
        most = (uint64_t)size[0] * size[1] * size[2];
    if (!most || most > LIMIT_GROUP_ITEMS || s->machine->role == ROLE_CALLEE)
        most = LIMIT_GROUP_ITEMS;
    s->interface->max_group_size = (uint32_t)most;
    uint64_t waves = divide_up(most, SIMDS_PER_UNIT * WAVE_LANES);
    const Target *target = s->builder.target;
    unsigned share =
        target_has(target, FEATURE_UNIFIED_VGPRS) || target_has(target, FEATURE_WGP_MODE)
            ? 2 * MAX_VGPRS / waves & (target_has(target, FEATURE_WGP_MODE) ? ~15u : ~7u)
            : MAX_VGPRS / waves & ~3u;
    unsigned vgprs = s->machine->role == ROLE_SHADER ? MAX_VGPRS : MIN_OF(share, MAX_VGPRS);
    unsigned sgprs =
        target_has(target, FEATURE_SGPR_INIT_BUG) ? SGPRS_WITH_INIT_BUG : target_sgprs(target);
    s->machine->vgpr_budget =
        requested_budget(s, "amdgpu-num-vgpr", least_vgpr_budget(s->function), vgprs);
    s->machine->sgpr_budget = requested_budget(s, "amdgpu-num-sgpr", LEAST_SGPR_BUDGET, sgprs);
}

void receive_arguments(Selector *s)
{
    if (s->function->type->variadic)
        refuse(s, "a variable number of arguments");
    lay_out_lds(s);
    set_budgets(s);
    s->machine->frame_align = s->compilation->stack_align;
    if (s->machine->role == ROLE_KERNEL)
        receive_kernel_arguments(s);
    else if (s->machine->role == ROLE_SHADER)
        receive_shader_arguments(s);
    else
        receive_callee_arguments(s);
    open_stack(s);
}

/* Where the ids of the workgroup start, if `used` SGPRs come before them. */
static unsigned pad_user_sgprs(Selector *s, unsigned used)
{
    const Target *target = s->builder.target;
    unsigned least = LEAST_INITIAL_SGPRS;
    for (Input input = INPUT_GROUP_X; input <= INPUT_GROUP_Z; input++)
        least -= s->inputs[input].count;
    if (!target_has(target, FEATURE_USER_SGPR_INIT16_BUG) || target_wave_lanes(target) != 32 ||
        used >= least)
        return used;
    return s->interface->padded_user_sgprs = least;
}

static void place_kernel_inputs(Selector *s, MInst *entry)
{
    MFunction *machine = s->machine;
    bool has_descriptor = has_scratch_descriptor(s->builder.target);
    unsigned sgpr = has_descriptor ? DESCRIPTOR_DWORDS : 0;
    machine->uses_flat_scratch |= machine->makes_calls && s->compilation->callees_use_flat_scratch;
    machine->uses_flat_scratch &= target_has(s->builder.target, FEATURE_FLAT);
    machine->uses_scratch |= machine->uses_flat_scratch;
    machine->uses_flat_scratch &= has_descriptor;
    for (Input input = 0; input < INPUT_COUNT; input++) {
        if (input == INPUT_GROUP_X && machine->uses_flat_scratch) {
            machine->flat_scratch_init = sgpr;
            sgpr += 2;
        }
        if (input == INPUT_GROUP_X)
            sgpr = pad_user_sgprs(s, sgpr);
        Vals parts = s->inputs[input];
        s->interface->inputs |= parts.count ? 1u << input : 0;
        receive_in(s, entry, parts, input < INPUT_ITEM_X ? sgpr : REG_VGPR + input - INPUT_ITEM_X);
        sgpr += input < INPUT_ITEM_X ? parts.count : 0;
    }
    receive_in(s, entry, one_part(s, s->packed_items), REG_VGPR);
    machine->wave_offset = sgpr;
}

void complete_entry(Selector *s)
{
    MInst *entry = new_pseudo(s->machine, M_ENTRY);
    receive_in(s, entry, s->entry[BANK_SGPR], 0);
    receive_in(s, entry, s->entry[BANK_VGPR], REG_VGPR);
    if (s->machine->role == ROLE_KERNEL) {
        place_kernel_inputs(s, entry);
    } else if (s->machine->role == ROLE_CALLEE) {
        for (Input input = 0; input < INPUT_ITEM_X; input++)
            receive_in(s, entry, s->inputs[input], callee_sgpr[input]);
        receive_in(s, entry, s->return_address, REG_RETURN_ADDRESS);
        if (is_temp(s->overflow))
            receive_in(s, entry, one_part(s, s->overflow), REG_VGPR + VGPR_OVERFLOW);
        receive_in(s, entry, one_part(s, s->packed_items), REG_VGPR + VGPR_PACKED_ITEMS);
    }
    MBlock *block = s->machine->blocks.items[0];
    entry->loc = s->function->global->loc;
    insert_inst(s->machine, block, block->first, entry);
}

static void pass_inputs(Selector *s, MInst *call)
{
    Builder *b = &s->builder;
    Val items = constant(0);
    FOR_EACH_BIT(input, s->compilation->callee_inputs) {
        Vals parts = input == INPUT_ARGUMENT_PTR ? pointer_to(s, hidden_arguments(s))
                                                 : read_input(s, (Input)input);
        if (is_in_ttmp(s, (Input)input))
            continue;
        if (input < INPUT_ITEM_X)
            send_in(s, call, parts, callee_sgpr[input]);
        else
            items =
                word_or(b, items,
                        word_shl(b, parts.at[0], constant(ITEM_ID_BITS * (input - INPUT_ITEM_X))));
    }
    if (!equals(items, 0))
        send_in(s, call, one_part(s, items), REG_VGPR + VGPR_PACKED_ITEMS);
}

static Vals argument_value(Selector *s, const IrInst *call, uint32_t index)
{
    const IrFunction *callee = ir_callee(call);
    const IrAttrs *attrs = call->call->arguments ? &call->call->arguments[index] : NULL;
    if ((!attrs || !(attrs->flags & IR_ATTR_BYVAL)) && callee && index < callee->argument_count)
        attrs = &callee->argument_attrs[index];
    if (!attrs || !(attrs->flags & IR_ATTR_BYVAL))
        return value_of(s, call->operands[index]);
    if (!attrs->type || call->operands[index]->type->space != IR_SPACE_PRIVATE ||
        attrs->type->size > 4 * (uint64_t)LIMIT_VALUE_DWORDS) {
        refuse(s, "a byval argument that is too large, or is not in scratch memory");
        return value_of(s, call->operands[index]);
    }
    Access access = {.align = attrs->align ? attrs->align : attrs->type->align};
    Address copy = new_frame_slot(s, attrs->type->size, access.align);
    Vals bytes = load_dwords(s, address_in(s, call->operands[index]), attrs->type->size, access);
    store_dwords(s, copy, bytes, attrs->type->size, access);
    return pointer_to(s, copy);
}

static const char *why_not_callable(const Selector *s, const IrInst *inst)
{
    const IrFunction *callee = ir_callee(inst);
    if (ir_called_value(inst)->kind == IR_VALUE_ASM)
        return "inline assembly";
    if (s->machine->role == ROLE_SHADER)
        return "a call from a shader";
    if (inst->subject_type->variadic)
        return "a call with a variable number of arguments";
    if (callee && (ir_is_kernel(callee) || ir_is_shader(callee)))
        return "a call of a kernel or a shader";
    if (callee && !callee->first)
        return arena_printf(s->arena, "a call of @%s, which is %s", callee->name,
                            callee->global->broken ? callee->global->broken : "not defined here");
    if (ir_is_divergent(&s->divergence, ir_called_value(inst)))
        return "a call through a pointer that differs between lanes";
    return NULL;
}

static Vals select_empty_assembly(Selector *s, const IrInst *call)
{
    Vals result = {0};
    for (uint32_t i = 0; i < ir_asm_output_count(call); i++) {
        IrAsmOutput output = ir_asm_output(call, i);
        result = concatenate(s, result,
                             output.input ? value_of(s, output.input)
                                          : int_constant(&s->builder, 0, dwords_in(output.type)));
    }
    if (ir_called_value(call)->assembly->side_effects) /* no access is moved across it */
        put_inst(&s->builder, new_soft_wait(s->machine));
    return result;
}

Vals select_call(Selector *s, const IrInst *inst)
{
    Builder *b = &s->builder;
    if (ir_is_empty_asm(inst))
        return select_empty_assembly(s, inst);
    if (why_not_callable(s, inst))
        return refuse(s, "%s", why_not_callable(s, inst));
    MInst *call = new_pseudo(s->machine, M_CALL);
    Registers lists[2] = {0};
    for (uint32_t i = 0; i < ir_argument_count(inst); i++)
        add_registers(s, lists, inst->operands[i]->type, argument_value(s, inst, i),
                      ir_argument_flags(inst, i));
    uint32_t results = registers_for(s, inst->type);
    uint32_t extra = overflow_of(MAX_OF(results, (uint32_t)lists[BANK_VGPR].count));
    Address overflow = new_frame_slot(s, 4 * (uint64_t)extra, 4);
    scatter_dwords(s, call, &lists[BANK_VGPR], overflow);
    if (extra)
        send_in(s, call, pointer_to(s, overflow), REG_VGPR + VGPR_OVERFLOW);
    pass_inputs(s, call);
    Pair target = pair_of(value_of(s, ir_called_value(inst)));
    target.lo = to_scalar(b, target.lo);
    call->src[2] = vals_of(s->machine, (Pair){target.lo, to_scalar(b, target.hi)});
    receive_in(s, call, new_temps(s->machine, VAL_VGPR, results - overflow_of(results)), REG_VGPR);
    put_inst(b, call);
    s->machine->makes_calls = true;
    s->accumulating = NULL;
    Val *next = gather_dwords(s, results, call->dst[BANK_VGPR], overflow).at;
    return results ? take_registers(s, inst->type, &next) : (Vals){0};
}

void select_return(Selector *s, const IrInst *inst)
{
    MInst *exit = new_pseudo(s->machine, M_RETURN);
    Registers lists[2] = {0};
    if (inst->operand_count && s->machine->role != ROLE_KERNEL)
        add_registers(s, lists, inst->operands[0]->type, value_of(s, inst->operands[0]),
                      s->function->result_attrs.flags);
    if (s->machine->role == ROLE_CALLEE) {
        scatter_dwords(s, exit, &lists[BANK_VGPR], own_overflow(s));
        send_in(s, exit, s->return_address, REG_RETURN_ADDRESS);
        set_stack_top(s, s->callers_stack_top);
    } else if (lists[BANK_SGPR].count > MAX_SHADER_SGPRS ||
               lists[BANK_VGPR].count > MAX_SHADER_VGPRS) {
        refuse(s, "a shader with more results than there are registers");
    } else {
        send_in(s, exit, (Vals){lists[BANK_SGPR].items, (uint32_t)lists[BANK_SGPR].count}, 0);
        send_in(s, exit, (Vals){lists[BANK_VGPR].items, (uint32_t)lists[BANK_VGPR].count},
                REG_VGPR);
    }
    put_inst(&s->builder, exit);
}
