; D[i][j] = 4 * i * j, and then a sparse product, in which each row of A starts 0, 1, 0, -2.
  s_mov_b32 s4, 0
  v_and_b32 v1, 15, v0
  v_cvt_f32_u32 v1, v1
  v_mov_b32 v2, v1
  v_mfma_f32_16x16x4_f32 a[0:3], v1, v2, 0
  v_mov_b32 v4, 0xc0003c00
  v_mov_b32 v5, 0
  v_mov_b32 v6, 0xd
  s_nop 0
  s_nop 0
  v_smfmac_f32_16x16x32_f16 v[12:15], v[4:5], v[8:11], v6
  s_endpgm
