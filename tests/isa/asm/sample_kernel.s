; Stores 7 + the global `bias` through its argument, calling `add` to do so.
.amdgcn_target "amdgcn-amd-amdhsa--gfx906:xnack-"
.file 1 "src" "store.cl"
.globl store
.p2align 8
.type store,@function
store:
  .loc 1 10 3
  s_load_dwordx2 s[4:5], s[0:1], 0
  s_getpc_b64 s[6:7]
  s_add_u32 s6, s6, bias@gotpcrel32@lo+4
  s_addc_u32 s7, s7, bias@gotpcrel32@hi+12
  s_load_dwordx2 s[6:7], s[6:7], 0
  s_waitcnt lgkmcnt(0)
  .loc 1 12 5
  s_load_dword s6, s[6:7], 0
  s_waitcnt lgkmcnt(0)
  s_call_b64 s[30:31], add
  v_mov_b32 v0, 0
  global_store_dword v0, v1, s[4:5]
  s_endpgm
.Lend:
.size store, .Lend - store
.type add,@function
add:
  v_add_u32 v1, s6, 7
  s_setpc_b64 s[30:31]
.size add, . - add
.data
.globl bias
.type bias,@object
bias: .long 35
.size bias, 4
pointer: .quad bias + 1
.rodata
.p2align 6
.amdhsa_kernel store
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_group_segment_fixed_size 48
  .amdhsa_next_free_vgpr max(store.num_vgpr, 1)
  .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel
.set store.num_vgpr, max(2, add.num_vgpr)
.set add.num_vgpr, 9
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.printf: ['1:2:4:8:a\72 %d; // %ld\n']
amdhsa.kernels:
  - .name: store ; a comment
    .symbol: store.kd
    .kernarg_segment_size: 24
    .reqd_workgroup_size: [64, 1, 1]
    .args:
      - {.name: out, .offset: 0, .size: 8, .value_kind: global_buffer, .type_name: 'int4*'}
      - {.offset: 12, .size: 2, .value_kind: hidden_group_size_y}
...
.end_amdgpu_metadata
