; The file is split between four VGPRs and four AGPRs, all of them used.
; options: --lanes 64
; edit: s/ds_read_b32 a3/ds_read_b32 a4/
; gives: error: a4 is beyond the 4 AGPRs
; gives: fix: needs `.amdhsa_next_free_vgpr 9` and `.amdhsa_accum_offset 4`
; edit: s/v3/v4/
; gives: error: v4 is beyond the 4 VGPRs
; gives: fix: needs `.amdhsa_next_free_vgpr 12` and `.amdhsa_accum_offset 8`
; edit: s/s_mov_b32 s7/s_mov_b32 s10/
; gives: error: s10 is also FLAT_SCRATCH
; edit: s/s_mov_b32 s7/s_mov_b32 s15/
; gives: error: s15 is also VCC
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
k:
    s_mov_b32 s7, vcc_lo
    v_lshlrev_b32 v3, 2, v0
    ds_write_b32 v3, v0
    ds_read_b32 a3, v3
    s_endpgm
.rodata
.amdhsa_kernel k
    .amdhsa_next_free_vgpr 8
    .amdhsa_accum_offset 4
    .amdhsa_next_free_sgpr 8
    .amdhsa_group_segment_fixed_size 256
.end_amdhsa_kernel
