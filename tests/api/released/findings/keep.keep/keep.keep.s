	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 5

	.text
	.protected keep
	.globl keep
	.p2align 8
	.type keep,@function
keep:
	s_load_dwordx4 s[0:3], s[4:5], 0x0
	s_waitcnt lgkmcnt(0)
	s_add_u32 s2, s2, 8
	s_addc_u32 s3, s3, 0
	v_mov_b32_e32 v0, 0
	v_mov_b32_e32 v1, s2
	v_mov_b32_e32 v2, s3
	global_store_dwordx2 v0, v[1:2], s[0:1]
	s_endpgm
.Lend0:
	.size keep, .Lend0-keep
; 44 bytes of code, 7 SGPRs, 3 VGPRs, 0 bytes of scratch

	.section .rodata,"a",@progbits
	.p2align 6
	.amdhsa_kernel keep
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 16
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_system_sgpr_workgroup_id_x 0
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 3
		.amdhsa_next_free_sgpr 7
		.amdhsa_reserve_vcc 0
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
	.end_amdhsa_kernel

	.amdgpu_metadata
---
amdhsa.kernels:
  - .name: !str "keep"
    .symbol: !str "keep.kd"
    .args:
      - .offset: 0
        .size: 8
        .value_kind: global_buffer
        .address_space: global
        .name: !str "out"
        .type_name: 'ulong*'
      - .offset: 8
        .size: 8
        .value_kind: global_buffer
        .address_space: global
        .name: !str "in"
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 1024
    .wavefront_size: 64
    .sgpr_count: 11
    .vgpr_count: 3
    .sgpr_spill_count: 0
    .vgpr_spill_count: 0
    .uses_dynamic_stack: false
amdhsa.target: 'amdgcn-amd-amdhsa--gfx900'
amdhsa.version: [1, 2]
...
	.end_amdgpu_metadata
