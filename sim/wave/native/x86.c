#include "sim/wave/native/x86.h"

#include <string.h>

void x86_byte(HostCode *code, unsigned byte)
{
    VEC_PUSH(code, (uint8_t)byte);
}

static void add_bytes(HostCode *code, uint64_t value, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        x86_byte(code, (uint8_t)(value >> 8 * i));
}

/* A short offset counts in units of `scale`. No base here has an encoding of its own. */
static void add_operands(HostCode *code, unsigned reg, HostOperand place, int32_t scale)
{
    enum { SHORT_OFFSET = 0x40, LONG_OFFSET = 0x80, REGISTER = 0xc0, HAS_INDEX = 4 };
    int32_t units = place.offset / scale;
    bool is_short = units * scale == place.offset && units == (int8_t)units;
    unsigned mode = !place.in_memory ? REGISTER : is_short ? SHORT_OFFSET : LONG_OFFSET;
    x86_byte(code, mode | (reg & 7) << 3 | (place.adds_rdx ? HAS_INDEX : place.number & 7));
    if (place.adds_rdx)
        x86_byte(code, RDX << 3 | (place.number & 7));
    if (place.in_memory)
        add_bytes(code, (uint32_t)(is_short ? units : place.offset), is_short ? 1 : 4);
}

/* Of the longer opcodes some name a register's low byte, which needs the prefix even if empty. */
void x86_general(HostCode *code, unsigned encoding, unsigned reg, HostOperand place)
{
    unsigned extension = (encoding & WIDE ? 8 : 0) | (reg >> 3) << 2 | place.number >> 3;
    if (extension || encoding & MAP_0F)
        x86_byte(code, 0x40 | extension);
    if (encoding & MAP_0F)
        x86_byte(code, 0x0f);
    x86_byte(code, encoding & 0xff);
    add_operands(code, reg, place, 1);
}

void x86_immediate(HostCode *code, unsigned encoding, HostOperand place, int32_t value)
{
    bool is_short = value == (int8_t)value;
    x86_general(code, (encoding & WIDE) | (is_short ? 0x83 : 0x81), encoding >> 3 & 7, place);
    add_bytes(code, (uint32_t)value, is_short ? 1 : 4);
}

void x86_constant(HostCode *code, unsigned reg, uint64_t value)
{
    bool is_wide = value > UINT32_MAX;
    if (is_wide || reg >= R8)
        x86_byte(code, 0x40 | is_wide << 3 | reg >> 3);
    x86_byte(code, 0xb8 | (reg & 7));
    add_bytes(code, value, is_wide ? 8 : 4);
}

/* The byte that both vector prefixes have, but for its bit 2. */
static unsigned source_byte(unsigned encoding, unsigned source)
{
    return (encoding & WIDE ? 0x80 : 0) | (~source & 15) << 3 | (encoding >> 10 & 3);
}

void x86_vex(HostCode *code, unsigned encoding, unsigned reg, unsigned source, HostOperand place)
{
    x86_byte(code, 0xc4);
    x86_byte(code, (~reg & 8) << 4 | 0x40 | (~place.number & 8u) << 2 | (encoding >> 8 & 3));
    x86_byte(code, source_byte(encoding, source) | (encoding & LONG_VEX ? 4 : 0));
    x86_byte(code, encoding & 0xff);
    add_operands(code, reg, place, 1);
}

void x86_evex(HostCode *code, unsigned encoding, unsigned reg, unsigned source, HostOperand place,
              unsigned masking)
{
    enum { LENGTH_512 = 0x40, BROADCAST = 0x10 };
    bool broadcasts = place.is_dword && !(encoding & LOADS_DWORD);
    x86_byte(code, 0x62);
    x86_byte(code,
             (~reg & 8) << 4 | (~place.number & 24u) << 2 | (~reg & 16) | (encoding >> 8 & 3));
    x86_byte(code, source_byte(encoding, source) | 4);
    x86_byte(code, masking | LENGTH_512 | (broadcasts ? BROADCAST : 0) | (~source & 16) >> 1);
    x86_byte(code, encoding & 0xff);
    add_operands(code, reg, place, place.is_dword ? 4 : 64);
}

void x86_clear_upper_lanes(HostCode *code)
{
    add_bytes(code, 0x77f8c5, 3);
}

size_t x86_jump(HostCode *code, Condition condition)
{
    if (condition != ALWAYS)
        x86_byte(code, 0x0f);
    x86_byte(code, condition == ALWAYS ? 0xe9 : 0x80 | condition);
    add_bytes(code, 0, 4);
    return code->count;
}

void x86_aim(HostCode *code, size_t jump, size_t target)
{
    uint32_t distance = (uint32_t)(target - jump);
    memcpy(code->items + jump - sizeof distance, &distance, sizeof distance);
}

void x86_jump_to(HostCode *code, HostOperand address)
{
    x86_general(code, 0xff, 4, address);
}

void x86_call(HostCode *code, HostOperand address)
{
    x86_general(code, 0xff, 2, address);
}
