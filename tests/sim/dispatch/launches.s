; Each case is one launch, from the state that tests/sim/sample.h describes.

; case: user and system sgprs are packed in order
; mcpu: gfx803
; grid: 300 2
; group: 100 2
; lds: 64
k:
s_load_dwordx8 s[16:23], s[4:5], 0
s_load_dwordx2 s[24:25], s[6:7], 0x40
s_load_dword s26, s[8:9], 8
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 32
.amdhsa_next_free_sgpr 48
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_user_sgpr_private_segment_buffer 1
.amdhsa_user_sgpr_dispatch_ptr 1
.amdhsa_user_sgpr_queue_ptr 1
.amdhsa_user_sgpr_flat_scratch_init 1
.amdhsa_system_sgpr_workgroup_info 1
.amdhsa_private_segment_fixed_size 32
.amdhsa_group_segment_fixed_size 20
.end_amdhsa_kernel
; expect: s3=0xe80000 s11=32 s12=0 s13=0x80000004 s17=0x20064 s19=300 s20=2 s22=32 s23=96 s24=0x10000 s25=0x20000 s26=32

; case: atomics are atomic across threads
; grid: 64000
; threads: 4
; data: zeroed
v_mov_b32 v4, 0
v_mov_b32 v5, 1
global_atomic_add v4, v5, s[4:5]
s_mov_b32 m0, 4
ds_add_rtn_u32 v6, v4, v5 gds
global_atomic_umax v4, v6, s[4:5] offset:4
; expect: @0=64000 @4=63999

; case: a global wave sync barrier holds every group
; grid: 320
; data: zeroed
s_mov_b32 m0, 0
v_mov_b32 v4, 0
v_mov_b32 v5, 4
s_cmp_eq_u32 s2, 0
s_cbranch_scc0 on
ds_gws_init v5 gds
on: global_atomic_add v4, v5, s[4:5]
ds_gws_barrier v5 gds
global_load_dword v6, v4, s[4:5] glc
; expect: v6=1280

; case: no wave sees what an earlier one left
; grid: 256
; data: zeroed
ds_read_b32 v5, v1
buffer_load_dword v6, off, s[12:15], 0
v_or3_b32 v5, v5, v6, v90
v_or_b32 v5, s40, v5
global_atomic_or v1, v5, s[4:5]
v_mov_b32 v90, -1
s_mov_b32 s40, -1
ds_write_b32 v1, v90
buffer_store_dword v90, off, s[12:15], 0
; expect: @0=0 @252=0

; case: work-item ids are packed into v0
; mcpu: gfx90a
; group: 4 4 4
k:
s_nop 0
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 16
.amdhsa_next_free_sgpr 16
.amdhsa_accum_offset 8
.amdhsa_system_vgpr_workitem_id 2
.end_amdhsa_kernel
; expect: v0[0]=0 v0[57]=0x300801 v1[57]=0

; case: ids that are not asked for are not packed
; mcpu: gfx90a
; group: 4 4 4
k:
s_nop 0
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 16
.amdhsa_next_free_sgpr 16
.amdhsa_accum_offset 8
.amdhsa_system_vgpr_workitem_id 1
.end_amdhsa_kernel
; expect: v0[57]=0x801

; case: the hardware gives each wave its scratch, and no SGPR for it
; mcpu: gfx942
; grid: 128
; group: 128
; data: zeroed
k:
s_load_dwordx2 s[4:5], s[0:1], 0
scratch_store_dword off, v0, off offset:4
s_barrier
scratch_load_dword a0, off, off offset:4
v_lshlrev_b32 v1, 2, v0
global_store_dword v1, a0, s[4:5]
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 16
.amdhsa_next_free_sgpr 16
.amdhsa_accum_offset 8
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_enable_private_segment 1
.amdhsa_private_segment_fixed_size 8
.end_amdhsa_kernel
; expect: @4=1 @260=65

; case: preloaded arguments follow the other user SGPRs, and the prologue is skipped
; mcpu: gfx950
; lds: 100000
; data: zeroed
k:
s_trap 2
.p2align 8
v_mov_b32 v1, s2
s_load_dwordx2 s[4:5], s[0:1], 0
v_mov_b32 v2, 0
global_store_dword v2, v1, s[4:5]
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 16
.amdhsa_next_free_sgpr 16
.amdhsa_accum_offset 8
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_user_sgpr_kernarg_preload_length 1
.amdhsa_user_sgpr_kernarg_preload_offset 2
.amdhsa_group_segment_fixed_size 48
.end_amdhsa_kernel
; expect: @0=48 s3=0

; case: a wave does not find the AGPRs of the one before it
; mcpu: gfx942
; grid: 128
; data: zeroed
s_lshl_b32 s20, s2, 8
buffer_store_dword a9, v1, s[8:11], s20 offen
ds_write_b32 v1, v0
ds_read_b32 a9, v1
; expect: @4=0 @260=0 a9[1]=1
