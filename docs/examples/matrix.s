; One matrix product, for gfx942. Row i of A and column i of B are all i, so D[i][j] is 4 * i * j.
    v_and_b32 v1, 15, v0
    v_cvt_f32_u32 v1, v1
    s_nop 1
    v_mfma_f32_16x16x4_f32 a[0:3], v1, v1, 0
    s_endpgm
