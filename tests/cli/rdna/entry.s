; case: workgroup ids follow the padding of the user SGPRs, and work-item ids share v0
; run: gcnsim run k.s --mcpu gfx1100 --grid 6,6 --group 2,3 --buf 0=u32:1 --expect 0=u32:1:0x12801
; has: 6 waves
k: s_load_b64 s[2:3], s[0:1], 0
s_lshl_b32 s14, s14, 12
s_lshl_b32 s15, s15, 16
v_or3_b32 v1, v0, s14, s15
v_mov_b32 v2, 0
s_waitcnt lgkmcnt(0)
global_atomic_max_u32 v2, v1, s[2:3]
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 3
.amdhsa_next_free_sgpr 16
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_user_sgpr_count 14
.amdhsa_system_sgpr_workgroup_id_y 1
.amdhsa_system_vgpr_workitem_id 1
.end_amdhsa_kernel

; case: on gfx12 the ids are in trap temporaries, and take no SGPRs
; run: gcnsim run k.s --mcpu gfx1200 --grid 384,3,2 --group 96 --buf 0=u32:4 --expect 0=u32:4:3,0x10002,0x44000000,3
; has: 72 waves
k: s_load_b64 s[4:5], s[0:1], 0
s_wait_kmcnt 0
v_mov_b32 v2, 0
.set at, 0
.irp source, ttmp9, ttmp7, ttmp8, s2
v_mov_b32 v1, \source
global_atomic_max_u32 v2, v1, s[4:5] offset:at
.set at, at + 4
.endr
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 3
.amdhsa_next_free_sgpr 6
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_system_sgpr_workgroup_id_y 1
.amdhsa_system_sgpr_workgroup_id_z 1
.amdhsa_system_sgpr_workgroup_info 1
.end_amdhsa_kernel

; case: those hold only 16 bits of y
; run: gcnsim run k.s --mcpu gfx1200 --grid 1,65537 --group 1
; status: 2
; has: at most 65536 workgroups along y or z
s_endpgm

; case: from gfx10.3 the workgroup's information numbers the wave, of up to 32
; run: gcnsim run k.s --mcpu gfx1030 --lanes 1024 --buf 0=u32:1 --expect 0=u32:1:0x1f00020
; has: 32 waves
k: s_load_dwordx2 s[4:5], s[0:1], 0
s_bitset0_b32 s3, 31
v_mov_b32 v1, s3
v_mov_b32 v2, 0
s_waitcnt lgkmcnt(0)
s_barrier
global_atomic_umax v2, v1, s[4:5]
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 3
.amdhsa_next_free_sgpr 6
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_system_sgpr_workgroup_info 1
.end_amdhsa_kernel

; case: on gfx10 the scratch descriptor and FLAT_SCRATCH reach the same dwords of a wave32
; run: gcnsim run k.s --mcpu gfx1030 --lanes 32 --expect v1=u32:32:iota
; has: (wave32)
k: s_add_u32 s0, s0, s7
s_addc_u32 s1, s1, 0
s_add_u32 s4, s4, s7
s_addc_u32 s5, s5, 0
s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s4
s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s5
buffer_store_dword v0, off, s[0:3], 0 offset:28
v_mov_b32 v2, 28
scratch_load_dword v1, v2, off
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 3
.amdhsa_next_free_sgpr 8
.amdhsa_private_segment_fixed_size 32
.amdhsa_user_sgpr_private_segment_buffer 1
.amdhsa_user_sgpr_flat_scratch_init 1
.amdhsa_system_sgpr_private_segment_wavefront_offset 1
.end_amdhsa_kernel

; case: gfx11 sets scratch up itself, in units of 256 bytes a wave
; run: gcnsim run k.s --mcpu gfx1100
; status: 3
; has: k.s:2:1: error:
k: scratch_store_b32 off, v0, off offset:4
scratch_store_b32 off, v0, off offset:8
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 1
.amdhsa_next_free_sgpr 1
.amdhsa_private_segment_fixed_size 8
.amdhsa_enable_private_segment 1
.end_amdhsa_kernel

; case: with no OS, the arguments' pointer is found among padded user SGPRs
; run: gcnsim run k.s --mcpu gfx1100 --lanes 1 --buf 0=u32:1 --expect 0=u32:1:7
; has: (wave32)
.section .AMDGPU.config
.long 0xb848, 0xe0af0000, 0xb84c, 0x9e
.text
.type k,@function
k: s_load_b64 s[0:1], s[0:1], 0x24
v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 7
s_waitcnt lgkmcnt(0)
global_store_b32 v0, v1, s[0:1]
s_endpgm

; case: a gfx12 compute shader has its workgroup's ids, and is no kernel if it returns
; run: gcnsim run k.s --mcpu gfx1200 --lanes 32 --expect v1=u32:32:iota
; has: 1 instruction
.section .AMDGPU.config
.long 0xb848, 0xe00f0000, 0xb84c, 0x380
.text
.type k,@function
k: v_mov_b32 v1, v0
.size k, 4
