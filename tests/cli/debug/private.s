k: s_add_u32 flat_scratch_lo, s0, s3
s_addc_u32 flat_scratch_hi, s1, 0
v_mov_b32 v1, 4
scratch_store_dword v1, v0, off
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 2
.amdhsa_next_free_sgpr 4
.amdhsa_user_sgpr_flat_scratch_init 1
.amdhsa_private_segment_fixed_size 8
.amdhsa_system_sgpr_private_segment_wavefront_offset 1
.end_amdhsa_kernel
