/* Location expressions, brought to the few forms that LocationOp allows. */
#include "isa/object/dwarf_reader.h"
#include "isa/object/object.h"

#include <string.h>

/* DWARF's numbers of registers. The vector ones depend on the size of the wave. */
static const struct {
    unsigned first, count, code;
} register_files[] = {{32, 64, 0},           {1088, 42, 64},        {1536, 256, REG_VGPR},
                      {2048, 256, REG_AGPR}, {2560, 256, REG_VGPR}, {3072, 256, REG_AGPR}};

static bool register_code(uint64_t number, uint64_t *code)
{
    for (size_t i = 0; i < COUNT_OF(register_files); i++) {
        if (number - register_files[i].first < register_files[i].count) {
            *code = register_files[i].code + number - register_files[i].first;
            return true;
        }
    }
    return false;
}

unsigned frame_register_of(Dwarf_Die *function)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *ops;
    size_t count;
    uint64_t code;
    return dwarf_getlocation(dwarf_attr(function, DW_AT_frame_base, &attribute), &ops, &count) ==
                       0 &&
                   count == 1 && ops->atom == DW_OP_regx && register_code(ops->number, &code)
               ? (unsigned)code
               : NO_FRAME_REGISTER;
}

/* LLVM says how wide such a type is only in its name, as in DW_ATE_unsigned_1. */
static bool read_conversion(Dwarf_Attribute *attribute, const Dwarf_Op *from, LocationOp *op)
{
    Dwarf_Die type;
    if (dwarf_getlocation_die(attribute, from, &type))
        return false;
    const char *name = dwarf_diename(&type);
    op->first = name && starts_with(name, "DW_ATE_") ? strtoul(strrchr(name, '_') + 1, NULL, 10)
                                                     : 8 * entry_number(&type, DW_AT_byte_size, 0);
    op->second = entry_number(&type, DW_AT_encoding, 0) == DW_ATE_signed;
    return entry_number(&type, DW_AT_encoding, 0) != DW_ATE_float;
}

typedef VEC(LocationOp) LocationOps;

static bool add_op(DwarfReader *reader, Dwarf_Attribute *attribute, const Dwarf_Op *from,
                   LocationOps *ops)
{
    LocationOp op = {from->atom, from->number, from->number2};
    Dwarf_Attribute indirect;
    Dwarf_Addr address = from->number;
    Dwarf_Block block;
    bool ok = true;
    if (op.code >= DW_OP_lit0 && op.code <= DW_OP_lit31) {
        op = (LocationOp){DW_OP_constu, op.code - DW_OP_lit0, 0};
    } else if (op.code >= DW_OP_const1u && op.code <= DW_OP_consts) {
        op.code = DW_OP_constu;
    } else if (op.code == DW_OP_regx || op.code == DW_OP_bregx) {
        ok = register_code(from->number, &op.first);
    } else if (op.code == DW_OP_convert) {
        ok = read_conversion(attribute, from, &op);
    } else if (op.code == DW_OP_addr || op.code == DW_OP_addrx) {
        ok = op.code == DW_OP_addr || (!dwarf_getlocation_attr(attribute, from, &indirect) &&
                                       !dwarf_formaddr(&indirect, &address));
        op = (LocationOp){DW_OP_addr, reader->program->base + address, 0};
    } else if (op.code == DW_OP_implicit_value) {
        if (dwarf_getlocation_implicit_value(attribute, from, &block) || block.length > 8)
            return false;
        VEC_PUSH_IN(reader->arena, ops,
                    (LocationOp){DW_OP_constu, load_le(block.data, (unsigned)block.length), 0});
        op = (LocationOp){.code = DW_OP_stack_value};
    }
    VEC_PUSH_IN(reader->arena, ops, op);
    return ok;
}

static bool is_same_place(const VariableLocation *a, const VariableLocation *b)
{
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (a->ops[i].code != b->ops[i].code || a->ops[i].first != b->ops[i].first ||
            a->ops[i].second != b->ops[i].second)
            return false;
    return a->count == b->count;
}

static void add_location(DwarfReader *reader, SourceVariable *variable, PcRange range,
                         const LocationOps *ops)
{
    VariableLocation location = {range, ops->items, ops->count,
                                 (uint32_t)variable->locations.count + 1};
    FOR_EACH(earlier, &variable->locations)
        if (is_same_place(earlier, &location))
            location.place = earlier->place;
    VEC_PUSH_IN(reader->arena, &variable->locations, location);
}

static void read_constant(DwarfReader *reader, Dwarf_Attribute *attribute, SourceVariable *variable)
{
    Dwarf_Word value;
    Dwarf_Block block;
    if (dwarf_formblock(attribute, &block) == 0 && block.length <= sizeof value)
        value = load_le(block.data, (unsigned)block.length);
    else if (dwarf_formudata(attribute, &value))
        return;
    LocationOps ops = {0};
    VEC_PUSH_IN(reader->arena, &ops, (LocationOp){DW_OP_constu, value, 0});
    VEC_PUSH_IN(reader->arena, &ops, (LocationOp){.code = DW_OP_stack_value});
    add_location(reader, variable, (PcRange){0}, &ops);
    variable->is_throughout = true;
}

void read_variable_locations(DwarfReader *reader, Dwarf_Die *entry, SourceVariable *variable)
{
    Dwarf_Attribute attribute;
    if (dwarf_attr_integrate(entry, DW_AT_const_value, &attribute))
        read_constant(reader, &attribute, variable);
    if (variable->is_throughout || !dwarf_attr(entry, DW_AT_location, &attribute))
        return;
    Dwarf_Addr base, low, high;
    Dwarf_Op *from;
    size_t count;
    for (ptrdiff_t at = 0;
         (at = dwarf_getlocations(&attribute, at, &base, &low, &high, &from, &count)) > 0;) {
        LocationOps ops = {0};
        bool ok = count != 0;
        for (size_t i = 0; ok && i < count; i++)
            ok = add_op(reader, &attribute, &from[i], &ops);
        if (!ok)
            continue;
        uint64_t start = reader->program->base;
        add_location(reader, variable, (PcRange){start + low, start + high}, &ops);
        variable->is_throughout = high == UINT64_MAX;
        variable->is_static |= variable->is_throughout && ops.items[0].code == DW_OP_addr &&
                               VEC_LAST(&ops).code != DW_OP_stack_value;
    }
}
