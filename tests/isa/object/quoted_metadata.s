; One number is quoted, and another is no number.
k: s_endpgm
.amdhsa_kernel k
.amdhsa_next_free_vgpr 1
.amdhsa_next_free_sgpr 1
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
- .name: k
  .args: [{.offset: '8', .size: WIDTH}]
.end_amdgpu_metadata
