/* Registers and memory, and which registers an instruction reads and writes. */
#include "api/debug/datum.h"
#include "api/debug/simulator/machine.h"

enum { HALF_BITS = 16 };

static const char *register_name(Machine *machine, Arena *arena, unsigned code, unsigned dwords)
{
    Text text = {0};
    if (code == REG_SCC)
        text_add(&text, "scc");
    else
        isa_print_register(&machine->setup->entry->target, code, dwords, &text);
    const char *name = arena_string(arena, text.data);
    text_free(&text);
    return name;
}

/* The numbered registers that the kernel's code names; all that it has if it calls other code. */
static void count_registers(Machine *machine, unsigned *sgprs, unsigned *vgprs, unsigned *agprs)
{
    const Kernel *kernel = machine->setup->entry->kernel;
    const Target *target = &machine->setup->entry->target;
    const Segment *code = program_segment_at(machine->setup->module->program, kernel->entry);
    *sgprs = kernel->descriptor.user_sgpr_count +
             (unsigned)__builtin_popcount(kernel->descriptor.system_sgprs);
    *vgprs = target_has(target, FEATURE_PACKED_ITEM_IDS) ? 1 : kernel->descriptor.item_id_count;
    *agprs = 0;
    Inst inst;
    for (uint64_t at = kernel->entry;
         code && code->bytes && at < MIN_OF(kernel->end, code->address + code->size);
         at += inst.size) {
        uint64_t offset = at - code->address;
        if (!isa_decode(target, code->bytes + offset, code->size - offset, &inst)) {
            inst.size = DWORD_BYTES;
            continue;
        }
        if (kernel->abi != ABI_LISTING && isa_flow(&inst) >= FLOW_CALL &&
            isa_flow(&inst) != FLOW_END) {
            *sgprs = MIN_OF(kernel->descriptor.sgpr_count, target_sgprs(target));
            *vgprs = kernel->descriptor.vgpr_count;
            *agprs = kernel->descriptor.agpr_count;
            return;
        }
        for (unsigned i = 0; i < MAX_OPERANDS; i++) {
            Operand operand = i < MAX_DSTS ? inst.dst[i] : inst.src[i - MAX_DSTS];
            if (operand.dwords && code_is_agpr(operand.code))
                *agprs = MAX_OF(*agprs, (unsigned)operand.code - REG_AGPR + operand.dwords);
            else if (operand.dwords && code_is_vgpr(operand.code))
                *vgprs = MAX_OF(*vgprs, (unsigned)operand.code - REG_VGPR + operand.dwords);
            else if (operand.dwords && operand.code < target_sgprs(target))
                *sgprs = MAX_OF(*sgprs, (unsigned)operand.code + operand.dwords);
        }
    }
}

void simulator_list_variables(Machine *machine, Focus focus UNUSED, Arena *arena, Names *names)
{
    const Target *target = &machine->setup->entry->target;
    const char *const special[] = {
        "pc", register_name(machine, arena, REG_EXEC, target_mask_dwords(target)),
        register_name(machine, arena, REG_VCC, target_mask_dwords(target)), "scc", "m0"};
    static const char *const group_ids[] = {"ttmp7", "ttmp8", "ttmp9"};
    unsigned sgprs, vgprs, agprs;
    count_registers(machine, &sgprs, &vgprs, &agprs);
    for (size_t i = 0; i < COUNT_OF(special); i++)
        VEC_PUSH_IN(arena, names, special[i]);
    for (size_t i = 0; target_has(target, FEATURE_GROUP_IDS_IN_TTMPS) && i < COUNT_OF(group_ids);
         i++)
        VEC_PUSH_IN(arena, names, group_ids[i]);
    for (unsigned i = 0; i < sgprs + vgprs; i++)
        VEC_PUSH_IN(arena, names,
                    register_name(machine, arena, i < sgprs ? i : REG_VGPR + i - sgprs, 1));
    for (unsigned i = 0; i < agprs; i++)
        VEC_PUSH_IN(arena, names, register_name(machine, arena, REG_AGPR + i, 1));
}

static void read_registers(const Wave *wave, RegRange range, Datum *datum)
{
    *datum =
        (Datum){.type = range.count == 2 ? SCALAR_U64 : SCALAR_UNKNOWN,
                .untyped = true,
                .per_lane = code_is_vgpr(range.first),
                .is_mask = wave_lanes(wave) == 32 && range.count == 1 &&
                           (range.first == REG_EXEC || range.first == REG_VCC),
                .home = {HOME_VARIABLE, range.first, range.count * DWORD_BYTES, .lane = NO_LANE}};
    for (unsigned lane = 0; lane < (datum->per_lane ? wave_lanes(wave) : 1u); lane++)
        for (unsigned i = 0; i < MIN_OF(range.count, 2u); i++)
            datum->bits[lane] |= (uint64_t)register_read(wave, range.first + i, lane) << 32 * i;
}

/* More than a pair: one row of dwords, or one line for each VGPR. */
static const char *wide_text(Machine *machine, const Wave *wave, RegRange range, int lane,
                             Arena *arena)
{
    Text text = {0};
    for (unsigned code = range.first; code < range.first + range.count; code++) {
        if (!code_is_vgpr(code) || lane != NO_LANE) {
            text_printf(&text, "%s0x%x%s", code == range.first ? "{" : ", ",
                        register_read(wave, code, (unsigned)MAX_OF(lane, 0)),
                        code + 1 == range.first + range.count ? "}" : "");
            continue;
        }
        Datum one;
        read_registers(wave, (RegRange){.first = (uint16_t)code, .count = 1}, &one);
        text_printf(&text, "\n  %s = ", register_name(machine, arena, code, 1));
        datum_format(machine, &one, 0, wave_exec(wave), &text);
    }
    const char *copy = arena_string(arena, text.data);
    text_free(&text);
    return copy;
}

static void keep_half(bool high, Datum *datum)
{
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        datum->bits[lane] = (uint16_t)(datum->bits[lane] >> (high ? HALF_BITS : 0));
    datum->type = SCALAR_U16;
    datum->home.size = sizeof(uint16_t);
    datum->home.high_half = high;
}

bool simulator_read_name(Machine *machine, Focus focus, const char *name, int lane, Arena *arena,
                         Datum *datum)
{
    Group *group;
    unsigned index;
    RegRange range;
    bool is_half = ends_with(name, ".l") || ends_with(name, ".h");
    const char *whole = is_half ? arena_substring(arena, name, strlen(name) - 2) : name;
    if (register_parse(&machine->setup->entry->target, whole, &range) &&
        (!is_half || (range.count == 1 && code_is_vgpr(range.first))) &&
        replay_find_wave(replay_of(machine), focus.wave, &group, &index)) {
        read_registers(group->waves[index].wave, range, datum);
        if (is_half)
            keep_half(ends_with(name, ".h"), datum);
        if (range.count > 2)
            datum->text = wide_text(machine, group->waves[index].wave, range, lane, arena);
        return true;
    }
    if (string_equal(name, "pc")) {
        *datum = pointer_datum(SPACE_GLOBAL, simulator_frame_pc(machine, focus.wave, focus.frame),
                               SCALAR_UNKNOWN, 0);
        return true;
    }
    const Symbol *symbol =
        program_find_symbol(machine->setup->module->program, name + (*name == '@'));
    if (symbol)
        *datum =
            pointer_datum(symbol->kind == SYMBOL_LDS ? SPACE_LDS : SPACE_GLOBAL, symbol->address,
                          SCALAR_UNKNOWN, symbol->kind == SYMBOL_FUNCTION ? 0 : symbol->size);
    return symbol != NULL;
}

bool simulator_read_memory(Machine *machine, Focus focus, Space space, uint64_t address,
                           void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ReplayCell cell = {
            .wave = focus.wave, .lane = focus.lane, .space = space, .address = address + i};
        const uint8_t *byte = replay_byte(replay_of(machine), cell);
        if (!byte)
            return false;
        ((uint8_t *)bytes)[i] = *byte;
    }
    return true;
}

bool simulator_write_home(Machine *machine, Focus focus, const Home *home, uint64_t bits)
{
    ReplayCell cell = {focus.wave, focus.lane, home->kind == HOME_VARIABLE, home->space, home->at};
    unsigned cell_bytes = cell.is_register ? DWORD_BYTES : 1;
    Group *group;
    unsigned wave;
    if (cell.is_register && home->size < DWORD_BYTES &&
        replay_find_wave(replay_of(machine), focus.wave, &group, &wave)) {
        unsigned shift = home->high_half ? HALF_BITS : 0;
        uint32_t old = register_read(group->waves[wave].wave, (unsigned)home->at, focus.lane);
        bits = (old & ~((uint32_t)UINT16_MAX << shift)) | bits << shift;
    }
    for (unsigned at = 0; at < home->size; at += cell_bytes, cell.address++)
        if (!replay_edit(replay_of(machine), cell, (uint32_t)(bits >> 8 * at)))
            return false;
    return true;
}

/* False if the current wave has no valid instruction next. */
static Step next_step(Machine *machine)
{
    Group *group;
    unsigned wave;
    scheduler_current(replay_scheduler(replay_of(machine)), &group, &wave);
    return group_peek(group, wave);
}

static OperandType type_of(const Inst *inst, RegRange range)
{
    return range.operand == NO_OPERAND ? TYPE_NONE
           : range.operand < MAX_DSTS  ? inst->dst[range.operand].type
                                       : inst->src[range.operand - MAX_DSTS].type;
}

/* 'l' or 'h' if the operand is half of a VGPR, and the chip names such halves; else 0. */
static char half_of(const Machine *machine, const Inst *inst, RegRange range)
{
    OperandType type = type_of(inst, range);
    if (!target_has(&machine->setup->entry->target, FEATURE_TRUE16) || !code_is_vgpr(range.first) ||
        (type != TYPE_B16 && type != TYPE_F16 && type != TYPE_BF16) ||
        isa_unit(inst) != UNIT_VALU || isa_row(inst)->format == FORMAT_VOP3P)
        return 0;
    unsigned bit = range.operand < MAX_DSTS ? OP_SEL_DST : 1u << (range.operand - MAX_DSTS);
    return inst->op_sel & bit ? 'h' : 'l';
}

static NamedOperand name_range(Machine *machine, Arena *arena, const Inst *inst, RegRange range)
{
    OperandType type = type_of(inst, range);
    const char *name = register_name(machine, arena, range.first, range.count);
    char half = half_of(machine, inst, range);
    return (NamedOperand){.name = half ? arena_printf(arena, "%s.%c", name, half) : name,
                          .type = type == TYPE_F32           ? SCALAR_F32
                                  : type == TYPE_F64         ? SCALAR_F64
                                  : type == TYPE_F16 && half ? SCALAR_F16
                                                             : SCALAR_UNKNOWN,
                          .is_mask = type == TYPE_MASK && range.count == 1};
}

static bool crosses_lanes(const Inst *inst)
{
    return inst->form == FORM_DPP || inst->op == OP_ds_swizzle_b32 ||
           inst->op == OP_ds_permute_b32 || inst->op == OP_ds_bpermute_b32 ||
           inst->op == OP_v_permlane16_swap_b32 || inst->op == OP_v_permlane32_swap_b32 ||
           inst->op == OP_v_permlane64_b32 || isa_row(inst)->variant == VARIANT_PERMLANE ||
           isa_is_matrix(inst);
}

bool simulator_operands(Machine *machine, Arena *arena, NamedOperands *named)
{
    Step next = next_step(machine);
    if (!next.inst)
        return false;
    Effects effects;
    register_effects(&machine->setup->entry->target, next.wave, next.inst, &effects);
    for (unsigned i = 0; i < effects.read_count; i++) {
        RegRange range = effects.reads[i];
        if (range.operand != NO_OPERAND || range.first != REG_EXEC ||
            isa_unit(next.inst) == UNIT_SALU)
            VEC_PUSH_IN(arena, &named->reads, name_range(machine, arena, next.inst, range));
    }
    for (unsigned i = 0; i < effects.write_count; i++)
        VEC_PUSH_IN(arena, &named->writes,
                    name_range(machine, arena, next.inst, effects.writes[i]));
    return crosses_lanes(next.inst);
}

bool simulator_will_write(Machine *machine, const Home *variable)
{
    Step next = next_step(machine);
    Destination registers = home_destination(variable);
    if (!next.inst || !step_writes_into(&machine->setup->entry->target, &next, &registers))
        return false;
    RegRange result = {next.inst->dst[0].code, 1, 0};
    return variable->size >= DWORD_BYTES ||
           half_of(machine, next.inst, result) != (variable->high_half ? 'l' : 'h');
}
