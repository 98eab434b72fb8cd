; Random bit patterns, NaNs and denormals among them, through exact and approximate arithmetic.
s_load_dwordx2 s[4:5], s[0:1], 0
v_lshl_add_u32 v0, s2, 6, v0
v_lshlrev_b32 v0, 4, v0
s_waitcnt lgkmcnt(0)
global_load_dwordx4 v[4:7], v0, s[4:5]
s_waitcnt vmcnt(0)
v_fma_f32 v1, v4, v5, v6
v_log_f32 v2, v7
v_cmpx_lt_u32 vcc, v4, v5
v_mul_f64 v[6:7], v[4:5], v[6:7]
s_mov_b64 exec, -1
v_max_f32 v4, v1, v5
v_pk_add_f16 v5, v2, v5
global_store_dwordx4 v0, v[4:7], s[4:5]
