; A kernel that does nothing, with all the metadata that clang can give one.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.text
	.globl described
	.p2align 8
	.type described,@function
described:
	s_endpgm
	.rodata
	.p2align 6
	.amdhsa_kernel described
		.amdhsa_group_segment_fixed_size 40
		.amdhsa_next_free_vgpr 1
		.amdhsa_next_free_sgpr 1
	.end_amdhsa_kernel
	.amdgpu_metadata
---
amdhsa.kernels:
  - .name: described
    .symbol: described.kd
    .args:
      - {.name: table, .type_name: 'float4*', .offset: 0, .size: 8, .value_kind: global_buffer,
         .address_space: constant, .is_const: true, .is_restrict: true}
      - {.name: count, .type_name: uint, .offset: 8, .size: 4, .value_kind: by_value}
      - {.offset: 16, .size: 8, .value_kind: hidden_global_offset_x}
    .reqd_workgroup_size: [32, 4, 1]
    .uniform_work_group_size: 1
    .max_flat_workgroup_size: 128
    .kernarg_segment_size: 24
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 40
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 1
    .vgpr_count: 1
amdhsa.version: [1, 2]
...
	.end_amdgpu_metadata
