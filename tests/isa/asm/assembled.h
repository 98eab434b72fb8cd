/* Assembles text for tests. */
#ifndef TESTS_ISA_ASM_ASSEMBLED_H
#define TESTS_ISA_ASM_ASSEMBLED_H

#include "isa/asm/assemble.h"
#include "tests/support/test.h"

/* Appends the messages to `messages`. */
static inline bool try_assemble(const char *text, Object *object, Text *messages)
{
    Diag diag = {0};
    Source *source = source_from_bytes("test.s", text, strlen(text), &diag);
    bool assembled = source && assemble(source, &(AssemblyOptions){0}, object, &diag);
    diag_render(&diag, false, messages);
    diag_free(&diag);
    source_free(source);
    return assembled;
}

static inline Object assembled(const char *text)
{
    Object object = {0};
    Text messages = {0};
    EXPECT(try_assemble(text, &object, &messages), "%.2000s", text_string(&messages));
    text_free(&messages);
    return object;
}

/* A kernel that stores 7 + the global `bias` through its argument, calling `add` to do so. */
#define SAMPLE_KERNEL                                                         \
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx906:xnack-\"\n"                   \
    ".file 1 \"src\" \"store.cl\"\n"                                          \
    ".globl store\n.p2align 8\n.type store,@function\n"                       \
    "store:\n"                                                                \
    "  .loc 1 10 3\n"                                                         \
    "  s_load_dwordx2 s[4:5], s[0:1], 0\n"                                    \
    "  s_getpc_b64 s[6:7]\n"                                                  \
    "  s_add_u32 s6, s6, bias@gotpcrel32@lo+4\n"                              \
    "  s_addc_u32 s7, s7, bias@gotpcrel32@hi+12\n"                            \
    "  s_load_dwordx2 s[6:7], s[6:7], 0\n"                                    \
    "  s_waitcnt lgkmcnt(0)\n"                                                \
    "  .loc 1 12 5\n"                                                         \
    "  s_load_dword s6, s[6:7], 0\n"                                          \
    "  s_waitcnt lgkmcnt(0)\n"                                                \
    "  s_call_b64 s[30:31], add\n"                                            \
    "  v_mov_b32 v0, 0\n"                                                     \
    "  global_store_dword v0, v1, s[4:5]\n"                                   \
    "  s_endpgm\n"                                                            \
    ".Lend:\n.size store, .Lend - store\n"                                    \
    ".type add,@function\n"                                                   \
    "add:\n  v_add_u32 v1, s6, 7\n  s_setpc_b64 s[30:31]\n"                   \
    ".size add, . - add\n"                                                    \
    ".data\n.globl bias\n.type bias,@object\nbias: .long 35\n.size bias, 4\n" \
    "pointer: .quad bias + 1\n"                                               \
    ".rodata\n.p2align 6\n"                                                   \
    ".amdhsa_kernel store\n"                                                  \
    "  .amdhsa_user_sgpr_kernarg_segment_ptr 1\n"                             \
    "  .amdhsa_group_segment_fixed_size 48\n"                                 \
    "  .amdhsa_next_free_vgpr max(store.num_vgpr, 1)\n"                       \
    "  .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr\n"                       \
    ".end_amdhsa_kernel\n"                                                    \
    ".set store.num_vgpr, max(2, add.num_vgpr)\n.set add.num_vgpr, 9\n"       \
    ".amdgpu_metadata\n---\n"                                                 \
    "amdhsa.version: [1, 2]\n"                                                \
    "amdhsa.printf: ['1:2:4:8:a\\72 %d; // %ld\\n']\n"                        \
    "amdhsa.kernels:\n"                                                       \
    "  - .name: store ; a comment\n"                                          \
    "    .symbol: store.kd\n"                                                 \
    "    .kernarg_segment_size: 24\n"                                         \
    "    .reqd_workgroup_size: [64, 1, 1]\n"                                  \
    "    .args:\n"                                                            \
    "      - {.name: out, .offset: 0, .size: 8, .value_kind: global_buffer, " \
    ".type_name: 'int4*'}\n"                                                  \
    "      - {.offset: 12, .size: 2, .value_kind: hidden_group_size_y}\n"     \
    "...\n.end_amdgpu_metadata\n"

#endif
