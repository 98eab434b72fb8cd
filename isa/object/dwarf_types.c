#include "isa/object/dwarf_reader.h"

/* AMDGPU's address spaces, and the attribute that newer compilers put them in. */
enum { DWARF_SPACE_REGION = 2, DWARF_SPACE_LOCAL = 3, DWARF_SPACE_PRIVATE = 5 };
enum { OLD_CLASS_PRIVATE = 1, OLD_CLASS_LOCAL = 2, FIRST_CLANG_WITH_SPACES = 22 };
enum { DW_AT_LLVM_ADDRESS_SPACE = 0x3e0e };

uint64_t entry_number(Dwarf_Die *entry, unsigned name, uint64_t fallback)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number) ? fallback
                                                                                   : number;
}

const char *entry_string(DwarfReader *reader, Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    const char *text = dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
    return text ? arena_string(reader->arena, text) : NULL;
}

static PointerSpace pointer_space(const DwarfReader *reader, Dwarf_Die *entry)
{
    uint64_t number = entry_number(entry, DW_AT_address_class, 0);
    if (dwarf_hasattr(entry, DW_AT_LLVM_ADDRESS_SPACE))
        number = entry_number(entry, DW_AT_LLVM_ADDRESS_SPACE, 0);
    else if (reader->clang_version && reader->clang_version < FIRST_CLANG_WITH_SPACES)
        number = number == OLD_CLASS_PRIVATE ? DWARF_SPACE_PRIVATE
                 : number == OLD_CLASS_LOCAL ? DWARF_SPACE_LOCAL
                                             : number;
    return number == DWARF_SPACE_PRIVATE  ? POINTS_INTO_SCRATCH
           : number == DWARF_SPACE_LOCAL  ? POINTS_INTO_LDS
           : number == DWARF_SPACE_REGION ? POINTS_INTO_GDS
                                          : POINTS_FLAT;
}

static SourceType *read_array(DwarfReader *reader, Dwarf_Die *entry)
{
    VEC(uint64_t) counts = {0};
    FOR_EACH_CHILD(child, entry)
        if (dwarf_tag(&child) == DW_TAG_subrange_type && counts.count < LIMIT_DWARF_NESTING)
            VEC_PUSH_IN(reader->arena, &counts,
                        entry_number(&child, DW_AT_count,
                                     entry_number(&child, DW_AT_upper_bound, UINT64_MAX) + 1));
    SourceType *type = source_array_type(reader->arena, entry_type(reader, entry),
                                         counts.count ? VEC_POP(&counts) : 0);
    while (counts.count)
        type = source_array_type(reader->arena, type, VEC_POP(&counts));
    type->is_vector = dwarf_hasattr(entry, DW_AT_GNU_vector);
    /* A vector of three has the size of four. */
    type->size = MAX_OF(type->size, entry_number(entry, DW_AT_byte_size, 0));
    return type;
}

static SourceType *read_enumeration(DwarfReader *reader, Dwarf_Die *entry)
{
    SourceType *type = source_enum_type(reader->info, entry_type(reader, entry),
                                        entry_number(entry, DW_AT_byte_size, 0));
    FOR_EACH_CHILD(child, entry)
        source_add_enumerator(reader->info, type, entry_string(reader, &child, DW_AT_name),
                              entry_number(&child, DW_AT_const_value, 0));
    return type;
}

/* A static member and a virtual base have no offset, and are left out. */
static void read_member(DwarfReader *reader, Dwarf_Die *entry, SourceType *owner)
{
    if (dwarf_hasattr(entry, DW_AT_declaration) || dwarf_hasattr(entry, DW_AT_virtuality))
        return;
    SourceMember member = {
        .name = entry_string(reader, entry, DW_AT_name),
        .type = entry_type(reader, entry),
        .bit_offset = entry_number(entry, DW_AT_data_bit_offset,
                                   8 * entry_number(entry, DW_AT_data_member_location, 0)),
        .bit_size = (unsigned)MIN_OF(entry_number(entry, DW_AT_bit_size, 0), 64)};
    if (dwarf_hasattr(entry, DW_AT_bit_offset)) /* DWARF 2 counts from the top of the word */
        member.bit_offset += 8 * entry_number(entry, DW_AT_byte_size, member.type->size) -
                             entry_number(entry, DW_AT_bit_offset, 0) - member.bit_size;
    VEC_PUSH_IN(reader->arena, &owner->members, member);
}

static const SourceType *read_struct(DwarfReader *reader, Dwarf_Die *entry)
{
    SourceType *type = ARENA_NEW(reader->arena, SourceType, 1);
    if (dwarf_hasattr(entry, DW_AT_declaration))
        return type;
    type->kind = SOURCE_STRUCT;
    type->size = entry_number(entry, DW_AT_byte_size, 0);
    type->is_passed_by_address =
        entry_number(entry, DW_AT_calling_convention, 0) == DW_CC_pass_by_reference;
    int_map_at(&reader->types, dwarf_dieoffset(entry))->pointer = type; /* members may name it */
    FOR_EACH_CHILD(child, entry)
        if (dwarf_tag(&child) == DW_TAG_member || dwarf_tag(&child) == DW_TAG_inheritance)
            read_member(reader, &child, type);
    return type;
}

static const SourceType *read_type(DwarfReader *reader, Dwarf_Die *entry)
{
    SourceType *type;
    switch (dwarf_tag(entry)) {
    case DW_TAG_base_type:
        return source_base_type(reader->arena, dwarf_diename(entry),
                                (unsigned)entry_number(entry, DW_AT_encoding, 0),
                                entry_number(entry, DW_AT_byte_size, 0));
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        type = source_pointer_type(reader->arena, entry_type(reader, entry),
                                   pointer_space(reader, entry));
        type->kind = dwarf_tag(entry) == DW_TAG_pointer_type ? SOURCE_POINTER : SOURCE_REFERENCE;
        return type;
    case DW_TAG_typedef:
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type: return entry_type(reader, entry);
    case DW_TAG_array_type: return read_array(reader, entry);
    case DW_TAG_enumeration_type: return read_enumeration(reader, entry);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type: return read_struct(reader, entry);
    default: return ARENA_NEW(reader->arena, SourceType, 1);
    }
}

const SourceType *entry_type(DwarfReader *reader, Dwarf_Die *entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Die named;
    if (reader->depth >= LIMIT_DWARF_NESTING ||
        !dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &named))
        return ARENA_NEW(reader->arena, SourceType, 1);
    const IntValue *known = int_map_find(&reader->types, dwarf_dieoffset(&named));
    if (known)
        return known->pointer;
    reader->depth++;
    const SourceType *type = read_type(reader, &named);
    reader->depth--;
    int_map_at(&reader->types, dwarf_dieoffset(&named))->pointer = (void *)type;
    return type;
}
