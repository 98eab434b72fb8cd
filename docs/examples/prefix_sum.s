; An inclusive prefix sum over one wave, in place, with DPP.
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"

; Lanes that the shift leaves without a source keep their value.
.macro add_shifted control:vararg
    s_nop 1                             ; DPP may not read what was just written
    v_add_u32_dpp v1, v1, v1 \control
.endm

.text
.globl prefix_sum
.p2align 8
.type prefix_sum,@function
prefix_sum:
    s_load_dwordx2 s[0:1], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v0, s[0:1]
    s_waitcnt vmcnt(0)
.irp distance, 1, 2, 4, 8
    add_shifted row_shr:\distance
.endr
    add_shifted row_bcast:15 row_mask:0xa
    add_shifted row_bcast:31 row_mask:0xc
    global_store_dword v0, v1, s[0:1]
    s_endpgm
.size prefix_sum, . - prefix_sum

.rodata
.p2align 6
.amdhsa_kernel prefix_sum
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr 2
    .amdhsa_next_free_sgpr 3
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: prefix_sum
    .symbol: prefix_sum.kd
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 3
    .vgpr_count: 2
    .max_flat_workgroup_size: 64
    .args:
      - {.name: values, .size: 8, .offset: 0, .value_kind: global_buffer, .address_space: global}
.end_amdgpu_metadata
