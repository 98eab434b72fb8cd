; data[x + 10 * (y + 5 * z)] += 1 + that index, in groups of 4 x 3 x 2.
k:
s_load_dwordx2 s[20:21], s[0:1], 0
s_waitcnt lgkmcnt(0)
v_mad_u32_u24 v0, s2, 4, v0
v_mad_u32_u24 v1, s3, 3, v1
v_mad_u32_u24 v2, s4, 2, v2
v_mad_u32_u24 v1, v2, 5, v1
v_mad_u32_u24 v0, v1, 10, v0
v_lshlrev_b32 v1, 2, v0
v_add_u32 v0, 1, v0
global_atomic_add v1, v0, s[20:21]
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 32
.amdhsa_next_free_sgpr 48
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_system_sgpr_workgroup_id_y 1
.amdhsa_system_sgpr_workgroup_id_z 1
.amdhsa_system_vgpr_workitem_id 2
.end_amdhsa_kernel
