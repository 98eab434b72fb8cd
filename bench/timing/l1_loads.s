; 256 loads of DWORDS dwords that hit in the L1. With SCATTERED, each lane starts at one of the
; first 16 elements; otherwise at its own. The script sets both, and defines the macro `load`.
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_mov_b32 s6, 0x10000
    s_mov_b32 s7, 0x27000
    .if SCATTERED
    s_mov_b32 s8, 0x9e3779b1
    v_mul_lo_u32 v0, v0, s8
    v_lshrrev_b32 v0, 28, v0
    .endif
    v_mul_u32_u24 v0, 4 * DWORDS, v0
    s_waitcnt lgkmcnt(0)
    .set step, 0
    .rept 256
    load step * 4 * DWORDS
    s_waitcnt vmcnt(7)
    .set step, step + 1
    .endr
    s_endpgm
