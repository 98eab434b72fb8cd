; The fields of amd_kernel_code_t, on a chip that wants 96 SGPRs whatever is used.
; options: --lanes 64
; edit: s/vgpr_count = 2/vgpr_count = 1/
; gives: fix: needs `granulated_workitem_vgpr_count = 2`
; edit: s/sgpr_count = 11/sgpr_count = 3/
; gives: warning: gfx802 may start a wave's SGPRs wrongly
; gives: fix: needs `granulated_wavefront_sgpr_count = 11`
; edit: s/byte_size = 256/byte_size = 252/
; gives: `workgroup_group_segment_byte_size = 256`
.hsa_code_object_version 2, 1
.hsa_code_object_isa 8, 0, 2, "AMD", "AMDGPU"
.amdgpu_hsa_kernel k
k:
.amd_kernel_code_t
    granulated_workitem_vgpr_count = 2
    granulated_wavefront_sgpr_count = 11
    workgroup_group_segment_byte_size = 256
.end_amd_kernel_code_t
    s_mov_b32 m0, -1
    v_lshlrev_b32 v9, 2, v0
    ds_write_b32 v9, v0
    s_endpgm
