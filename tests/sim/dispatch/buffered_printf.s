; A kernel that asks for HIP's buffered printf.
k:
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 32
.amdhsa_next_free_sgpr 48
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.printf: ['0:0:bf21b7f5d4281c1b,%d']
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 16, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
     .sgpr_count: 48, .vgpr_count: 32, .max_flat_workgroup_size: 64,
     .args: [{.offset: 8, .size: 8, .value_kind: hidden_printf_buffer}]}
.end_amdgpu_metadata
