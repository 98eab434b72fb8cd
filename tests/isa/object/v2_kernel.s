; A kernel of code object v2, with its metadata.
.hsa_code_object_version 2,1
.amdgpu_hsa_kernel k
k:
.amd_kernel_code_t
enable_sgpr_kernarg_segment_ptr = 1
compute_pgm_rsrc2_user_sgpr = 2
.end_amd_kernel_code_t
s_endpgm
.amd_amdgpu_hsa_metadata
Kernels:
- Name: k
  Args:
  - {Size: 1, Align: 1, ValueKind: ByValue}
  - {Size: 8, Align: 8, ValueKind: GlobalBuffer, ValueType: F32}
  - {Size: 8, Align: 8, ValueKind: HiddenGlobalOffsetX}
.end_amd_amdgpu_hsa_metadata
