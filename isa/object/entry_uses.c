/* Records what the first values of registers are used for, above all by memory instructions. */
#include "isa/object/entry_values.h"
#include "isa/object/loader.h"

enum { MOST_LOADED_OFFSET = 1 << 16 };

Held held_in(const Follower *follower, const Inst *inst, const Operand *operand, unsigned dword)
{
    if (dword >= operand->dwords)
        return (Held){0};
    if (code_is_constant(operand->code)) {
        uint64_t bits = constant_bits(operand->code, operand->type, inst->literal);
        return (Held){.kind = HOLDS_CONSTANT,
                      .number = dword < 2 ? (uint32_t)(bits >> 32 * dword) : 0};
    }
    return operand->code + dword < REG_AGPR ? follower->now.held[operand->code + dword] : (Held){0};
}

Held held_source(const Follower *follower, const Inst *inst, unsigned which)
{
    return held_in(follower, inst, &inst->src[which], 0);
}

bool held_is_first_sgpr(Held held)
{
    return held.kind == HOLDS_ENTRY && held.code < ENTRY_SGPRS;
}

static void note_register(Follower *follower, unsigned code, unsigned uses)
{
    if (code < ENTRY_SGPRS)
        follower->reads->sgprs[code] |= (uint8_t)uses;
    else if (code - REG_VGPR < ENTRY_VGPRS)
        follower->reads->vgprs[code - REG_VGPR] |= (uint8_t)uses;
}

void note_held(Follower *follower, Held held, unsigned uses)
{
    if (held.on_some_paths && uses & USE_SURELY)
        uses ^= USE_SURELY | USE_MAYBE;
    if (held.kind == HOLDS_LOADED)
        int_map_at(&follower->loads, (uint64_t)held.code << 32 | held.number)->number |= uses;
    if (held.kind == HOLDS_ENTRY || held.kind == HOLDS_SUM)
        note_register(follower, held.code, uses);
    if (held.kind == HOLDS_SUM)
        note_register(follower, held.number, uses);
}

/* Compilers leave the high half of a 64-bit operand unset where only the low one matters. */
void note_held_operand(Follower *follower, const Inst *inst, const Operand *operand)
{
    for (unsigned i = 0; i < operand->dwords; i++)
        note_held(follower, held_in(follower, inst, operand, i),
                  operand->dwords == 2 && i ? USE_MAYBE : USE_SURELY);
}

/* The address at which the flat scratch or the scratch descriptor starts, plus the wave's offset.
 */
void note_scratch_base(Follower *follower, Held base, bool is_flat)
{
    EntryReads *reads = follower->reads;
    if (base.kind != HOLDS_SUM)
        return;
    reads->scratch_offset_sgpr = (uint8_t)MAX_OF(base.code, base.number);
    if (is_flat)
        reads->flat_scratch_sgpr = (uint8_t)MIN_OF(base.code, base.number);
    else
        reads->has_scratch_descriptor = true;
}

static void note_resource(Follower *follower, const Inst *inst)
{
    Held low = held_source(follower, inst, SRC_BASE),
         offset = held_source(follower, inst, SRC_OFFSET);
    Held high = held_in(follower, inst, &inst->src[SRC_BASE], 1);
    if (low.kind == HOLDS_SUM) {
        note_scratch_base(follower, low, false);
    } else if (held_is_first_sgpr(low) && high.kind < HOLDS_ENTRY &&
               low.number == (uint32_t)ADDRESS_SCRATCH) {
        follower->reads->scratch_offset_sgpr = (uint8_t)low.code; /* added to SCRATCH_RSRC_DWORD0 */
    } else {
        note_held(follower, low,
                  low.kind == HOLDS_LOADED ? USE_ADDRESS
                  : inst->idxen            ? USE_INDEXED
                                           : 0);
        note_held_operand(follower, inst, &inst->src[SRC_BASE]);
    }
    note_held(follower, offset, USE_SURELY);
}

/* The first value that an operand holds as a pointer, if it does. */
static Held note_pointer(Follower *follower, const Inst *inst, const Operand *operand)
{
    Held low = held_in(follower, inst, operand, 0), high = held_in(follower, inst, operand, 1);
    /* The low half may have had another argument added to it, as an offset. */
    if (high.kind == HOLDS_LOADED && high.number)
        note_held(follower, (Held){HOLDS_LOADED, false, high.code, high.number - 4}, USE_ADDRESS);
    if (!held_is_first_sgpr(low) || low.code % 2 || !held_is_first_sgpr(high) ||
        high.code != low.code + 1) {
        note_held_operand(follower, inst, operand);
        return (Held){0};
    }
    note_held(follower, low,
              low.on_some_paths
                  ? USE_MAYBE
                  : USE_ADDRESS | (follower->now.has_branched ? 0 : USE_FIRST_ADDRESS));
    return low;
}

/* A call through the GOT loads its callee's address. */
static Held loaded_address(const Follower *follower, const Inst *inst)
{
    const Program *program = follower->program;
    Held slot = held_source(follower, inst, SRC_BASE);
    const uint8_t *bytes =
        slot.kind == HOLDS_PC && inst->dst[0].dwords == 2
            ? program_bytes(program, program->base + slot.number + (uint64_t)inst->offset,
                            sizeof(uint64_t))
            : NULL;
    uint64_t place = bytes ? load_le(bytes, sizeof(uint64_t)) - program->base : PROGRAM_SPAN;
    return place < PROGRAM_SPAN ? (Held){HOLDS_PC, .number = (uint32_t)place} : (Held){0};
}

void follow_memory_access(Follower *follower, const Inst *inst, Held *results)
{
    const InstRow *row = isa_row(inst);
    const Operand *base = &inst->src[SRC_BASE], *address = &inst->src[SRC_ADDRESS];
    bool is_scalar = row->method == METHOD_SCALAR;
    note_held_operand(follower, inst, &inst->src[SRC_DATA]);
    if (row->method == METHOD_BUFFER || row->method == METHOD_SCALAR_BUFFER) {
        note_held_operand(follower, inst, address);
        note_resource(follower, inst);
        return;
    }
    const Operand *index = is_scalar ? &inst->src[SRC_OFFSET] : base->dwords ? address : NULL;
    Held pointer = note_pointer(follower, inst, base->dwords ? base : address);
    Held extra = index ? held_in(follower, inst, index, 0) : (Held){0};
    if (index)
        note_held_operand(follower, inst, index);
    if (is_scalar)
        *results = loaded_address(follower, inst);
    if (is_scalar && row->data >= DATA_B32 && inst->offset % 4 && !index->dwords)
        follower->reads->misaligns_scalar_load = true;
    uint32_t offset = pointer.number + (uint32_t)inst->offset + extra.number;
    if (!pointer.kind || (index && index->dwords && extra.kind != HOLDS_CONSTANT) ||
        offset >= MOST_LOADED_OFFSET || !isa_is(inst, LOADS))
        return;
    for (unsigned i = 0; i < inst->dst[0].dwords; i++) {
        results[i] =
            (Held){HOLDS_LOADED, pointer.on_some_paths, pointer.code, (offset & ~3u) + 4 * i};
        note_held(follower, results[i],
                  row->data == DATA_U16 || row->data == DATA_U16_HI ? USE_HALVES
                  : inst->dst[0].dwords == 1                        ? USE_ALONE
                                                                    : USE_MOVED);
    }
    if (offset % 4 && row->data >= DATA_B32)
        note_held(
            follower,
            (Held){HOLDS_LOADED, false, pointer.code, (offset & ~3u) + 4u * inst->dst[0].dwords},
            USE_MAYBE);
}
