/* Encodes x86-64 instructions. */
#ifndef SIM_WAVE_NATIVE_X86_H
#define SIM_WAVE_NATIVE_X86_H

#include "core/vec.h"

typedef VEC(uint8_t) HostCode;

/* Those that a function need not keep. */
enum { RAX = 0, RCX = 1, RDX = 2, RSI = 6, RDI = 7, R8, R9, R10, R11 };

/* A register of the kind that the instruction takes, or memory at an offset from a general one. */
typedef struct {
    uint8_t number;
    bool in_memory;
    bool adds_rdx;
    bool is_dword; /* one, for all lanes */
    int32_t offset;
} HostOperand;

static inline HostOperand in_register(unsigned number)
{
    return (HostOperand){.number = (uint8_t)number};
}

static inline HostOperand at_offset(unsigned base, size_t offset)
{
    return (HostOperand){.number = (uint8_t)base, .in_memory = true, .offset = (int32_t)offset};
}

/* An encoding is an opcode with these. */
enum {
    MAP_0F = 1 << 8,
    MAP_0F38 = 2 << 8,
    MAP_0F3A = 3 << 8,
    PREFIX_66 = 1 << 10,
    PREFIX_F3 = 2 << 10,
    PREFIX_F2 = 3 << 10,
    WIDE = 1 << 12,
    LONG_VEX = 1 << 13,
    LOADS_DWORD = 1 << 14, /* so a place that is_dword needs no broadcast */
};

/* From a place to a register, unless they say otherwise. */
enum {
    X86_ADD = 0x03,
    X86_OR = 0x0b,
    X86_AND = 0x23,
    X86_SUB = 0x2b,
    X86_XOR = 0x33,
    X86_CMP = 0x3b,
    X86_TEST = 0x85,
    X86_STORE = 0x89,
    X86_LOAD = 0x8b,
    X86_PUSH_RDI = 0x57,
    X86_POP_RDI = 0x5f,
    X86_RETURN = 0xc3,
};

typedef enum {
    IF_BELOW = 2,
    IF_ZERO = 4,
    IF_NOT_ABOVE = 6,
    IF_LESS = 12,
    IF_NOT_GREATER = 14,
    IF_NOT = 1, /* with any of those */
    ALWAYS = 16,
} Condition;

/* The mask register that selects the lanes, or 0 for all; the others keep their values unless: */
enum { ZEROING = 0x80 };

void x86_byte(HostCode *code, unsigned byte);
void x86_general(HostCode *code, unsigned encoding, unsigned reg, HostOperand place);
/* `encoding` is that of X86_ADD to X86_CMP. */
void x86_immediate(HostCode *code, unsigned encoding, HostOperand place, int32_t value);
void x86_constant(HostCode *code, unsigned reg, uint64_t value);
void x86_vex(HostCode *code, unsigned encoding, unsigned reg, unsigned source, HostOperand place);
/* On 512 bits. */
void x86_evex(HostCode *code, unsigned encoding, unsigned reg, unsigned source, HostOperand place,
              unsigned masking);
void x86_clear_upper_lanes(HostCode *code);

/* Returns the jump, which is then given its target as an offset in the code. */
size_t x86_jump(HostCode *code, Condition condition);
void x86_aim(HostCode *code, size_t jump, size_t target);
void x86_jump_to(HostCode *code, HostOperand address);
void x86_call(HostCode *code, HostOperand address);

#endif
