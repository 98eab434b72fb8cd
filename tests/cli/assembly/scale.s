; Stores SCALE times the factor of factor.inc through its second argument. Both are named `out`.
.include "factor.inc"
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.globl scale
.type scale,@function
scale:
    s_load_dwordx2 s[0:1], s[0:1], 8
    v_mov_b32 v0, 0
    v_mov_b32 v1, SCALE * factor
    s_waitcnt lgkmcnt(0)
    global_store_dword v0, v1, s[0:1] inst_offset:0
    s_endpgm

.rodata
.amdhsa_kernel scale
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr 2
    .amdhsa_next_free_sgpr 2
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.kernels:
  - .name: scale
    .args:
      - {.name: out, .offset: 0, .size: 8, .value_kind: global_buffer}
      - {.name: out, .offset: 8, .size: 8, .value_kind: global_buffer}
.end_amdgpu_metadata
