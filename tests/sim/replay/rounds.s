; Each wave keeps changing a register, the LDS and a buffer, with a barrier in every round.
s_load_dwordx2 s[0:1], s[0:1], 0
v_lshlrev_b32 v2, 2, v0
s_waitcnt lgkmcnt(0)
loop:
v_xor_b32 v3, 256, v2
ds_add_rtn_u32 v1, v3, v1
s_waitcnt lgkmcnt(0)
v_add3_u32 v1, v1, v0, s4
v_and_b32 v3, 0xffc, v1
global_atomic_add v3, v1, s[0:1]
s_barrier
s_add_u32 s4, s4, 1
s_cmp_lt_u32 s4, s5
s_cbranch_scc1 loop
