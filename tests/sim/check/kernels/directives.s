; Every allocation is used to its last register or byte.
; options: --lanes 64
; edit: s/next_free_vgpr 8/next_free_vgpr 4/
; gives: error: v5 is beyond the 4 VGPRs
; gives: fix: needs `.amdhsa_next_free_vgpr 8`
; edit: s/next_free_sgpr 26/next_free_sgpr 10/
; gives: error: s25 is beyond the 16 SGPRs
; gives: fix: needs `.amdhsa_next_free_sgpr 26`
; edit: s/s_mov_b32 s25/s_mov_b32 s31/
; gives: error: s31 is also VCC
; edit: s/s_mov_b32 s25/s_mov_b32 s27/
; gives: error: s27 is also FLAT_SCRATCH
; edit: s/s_mov_b32 s25/s_mov_b32 s29/
; gives: nothing
; edit: s/group_segment_fixed_size 256/group_segment_fixed_size 128/
; gives: error: this access needs 256 bytes of LDS
; gives: `.amdhsa_group_segment_fixed_size 256`
; edit: s/private_segment_fixed_size 24/private_segment_fixed_size 20/
; gives: error: this access needs 24 bytes of scratch
; gives: `.amdhsa_private_segment_fixed_size 24`
; edit: s/private_segment_fixed_size 24/private_segment_fixed_size 0\n.amdhsa_uses_dynamic_stack 1/
; gives: nothing
; edit: s/s_set_gpr_idx_on 2/s_set_gpr_idx_on 3/
; gives: error: the index in M0 (0x1003) reaches beyond the wave's 8 VGPRs
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
k:
    s_add_u32 flat_scratch_lo, s0, s3
    s_addc_u32 flat_scratch_hi, s1, 0
    s_mov_b32 s25, 0
    v_lshlrev_b32 v5, 2, v0
    v_add_co_u32 v7, vcc, 1, v0
    ds_write_b32 v5, v7
    v_mov_b32 v1, 20
    scratch_store_dword v1, v7, off
    s_set_gpr_idx_on 2, gpr_idx(SRC0)
    v_mov_b32 v2, v5
    s_set_gpr_idx_off
    s_endpgm
.rodata
.amdhsa_kernel k
    .amdhsa_next_free_vgpr 8
    .amdhsa_next_free_sgpr 26
    .amdhsa_group_segment_fixed_size 256
    .amdhsa_private_segment_fixed_size 24
    .amdhsa_user_sgpr_flat_scratch_init 1
    .amdhsa_system_sgpr_private_segment_wavefront_offset 1
.end_amdhsa_kernel
