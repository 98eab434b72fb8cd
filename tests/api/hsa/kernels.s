; Kernels for the tests of the HSA runtime. Each takes two pointers, which `begin` puts in s[4:5]
; and s[6:7], and finds 4 times its global id in v1 if its workgroups have 64 work-items.
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"

.macro begin name, lds=0
.rodata
.p2align 6
.amdhsa_kernel \name
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 16
  .amdhsa_group_segment_fixed_size \lds
.end_amdhsa_kernel
.text
.p2align 8
.globl \name
.type \name,@function
\name:
  s_load_dwordx4 s[4:7], s[0:1], 0
  v_lshl_add_u32 v1, s2, 6, v0
  v_lshlrev_b32 v1, 2, v1
  v_mov_b32 v7, 0
  s_waitcnt lgkmcnt(0)
.endm

.macro load register, offset, base, policy=
  global_load_dword \register, \offset, \base \policy
  s_waitcnt vmcnt(0)
.endm

; first[i] = 2 * second[i] + 1
begin double
  load v2, v1, s[6:7]
  v_lshl_add_u32 v2, v2, 1, 1
  global_store_dword v1, v2, s[4:5]
  s_endpgm

; first[0] = the variable `counter`, which then grows by 1
begin count
  s_getpc_b64 s[8:9]
  s_add_u32 s8, s8, counter@rel32@lo+4
  s_addc_u32 s9, s9, counter@rel32@hi+12
  load v2, v7, s[8:9]
  global_store_dword v7, v2, s[4:5]
  v_add_u32 v2, 1, v2
  global_store_dword v7, v2, s[8:9]
  s_endpgm

; Adds 1 to the signal `first`, and waits until the signal `second` is not 0.
begin ring_and_wait
  s_mov_b64 exec, 1
  v_mov_b32 v2, 1
  v_mov_b32 v3, 0
  global_atomic_add_x2 v7, v[2:3], s[4:5] offset:8
.Lwait:
  s_sleep 1
  global_atomic_or v4, v7, v7, s[6:7] offset:8 glc
  s_waitcnt vmcnt(0)
  v_cmp_eq_u32 vcc, 0, v4
  s_cbranch_vccnz .Lwait
  s_endpgm

; Sets up a barrier for three workgroups.
begin prepare_barrier
  s_mov_b32 m0, 0
  v_mov_b32 v2, 2
  ds_gws_init v2 gds
  s_waitcnt lgkmcnt(0)
  s_endpgm

; For three workgroups: second[i] = 4 * i, and after a grid sync, first[i] = second[191 - i].
.macro exchange_as name, clears
begin \name
  global_store_dword v1, v1, s[6:7]
  s_waitcnt vmcnt(0)
.if \clears
  buffer_wbinvl1_vol
.endif
  s_mov_b64 exec, 1
  s_mov_b32 m0, 0
  v_mov_b32 v2, 2
  ds_gws_barrier v2 gds
  s_waitcnt lgkmcnt(0)
  s_mov_b64 exec, -1
  v_sub_u32 v3, 4 * 191, v1
  load v2, v3, s[6:7]
  global_store_dword v1, v2, s[4:5]
  s_endpgm
.endm

exchange_as exchange, 1
exchange_as exchange_uncleared, 0

; The same without the GWS: the workgroups count in second[0], and exchange through first[192...].
.macro count_as name
begin \name
  global_store_dword v1, v1, s[4:5] offset:4 * 192
  s_waitcnt vmcnt(0)
  buffer_wbinvl1_vol
  s_mov_b64 exec, 1
  load v2, v7, s[6:7], offset:4
  v_mov_b32 v2, 1
  global_atomic_add v7, v2, s[6:7]
.Larrivals_\name:
  load v2, v7, s[6:7], glc
  v_cmp_gt_u32 vcc, 3, v2
  s_cbranch_vccnz .Larrivals_\name
  s_mov_b64 exec, -1
  v_sub_u32 v3, 4 * (192 + 191), v1
  load v2, v3, s[4:5]
  global_store_dword v1, v2, s[4:5]
  s_endpgm
.endm

count_as exchange_by_own_counter
count_as exchange_by_runtime_counter

; Every work-item stores to first[0]: 7, or else its workgroup's id.
begin stores_one_value
  v_mov_b32 v2, 7
  global_store_dword v7, v2, s[4:5]
  s_endpgm

.macro store_group_id
  v_mov_b32 v2, s2
  global_store_dword v7, v2, s[4:5]
  s_endpgm
.endm

begin stores_group_id
  store_group_id

begin stores_in_library
  s_branch __ockl_dm_alloc
.size stores_in_library, . - stores_in_library
.type __ockl_dm_alloc,@function
__ockl_dm_alloc:
  store_group_id
.size __ockl_dm_alloc, . - __ockl_dm_alloc

; Each wave updates a word of the LDS, and reads it with no barrier between.
.macro update_and_read name, update
begin \name, 4
  ds_write_b32 v7, v7
  s_waitcnt lgkmcnt(0)
  s_barrier
  \update v7, v0
  ds_read_b32 v2, v7
  s_endpgm
.endm

update_and_read polls_flag, ds_or_b32
update_and_read reads_sum_early, ds_add_u32

; Only the first 40 lanes have data. Each lane counts in the LDS by its value, and the last one
; leaves its own in first[0].
.macro load_tile
  v_cmp_gt_u32 vcc, 40, v0
  s_and_saveexec_b64 s[8:9], vcc
  load v2, v1, s[6:7]
  s_mov_b64 exec, s[8:9]
  v_add_u32 v2, 1, v2
.endm

begin partial_tile, 256
  ds_write_b32 v1, v7
  load_tile
  v_and_b32 v3, 0xfc, v2
  ds_add_u32 v3, v7
  v_cmp_lt_u32 vcc, 5, v2
  s_and_saveexec_b64 s[8:9], vcc
  s_lshl_b64 exec, 1, 63
  global_store_dword v7, v2, s[4:5]
  s_endpgm

begin stores_whole_tile
  load_tile
  global_store_dword v1, v2, s[4:5]
  s_endpgm

begin indexes_by_tile
  load_tile
  v_and_b32 v3, 0xfc, v2
  global_store_dword v3, v7, s[4:5]
  s_endpgm

begin stores_unset_sum
  s_mov_b64 exec, 1
  v_add_u32 v2, 1, v2
  global_store_dword v7, v2, s[4:5]
  s_endpgm

begin branches_on_lds, 256
  ds_read_b32 v2, v1
  s_waitcnt lgkmcnt(0)
  v_cmp_lt_u32 vcc, 5, v2
  s_and_saveexec_b64 s[8:9], vcc
  s_endpgm

.data
.globl counter
.type counter,@object
.p2align 2
counter:
  .long 40
.size counter, 4

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: exchange_by_runtime_counter
    .symbol: exchange_by_runtime_counter.kd
    .kernarg_segment_size: 16
    .args:
      - {.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 8, .size: 8, .value_kind: hidden_multigrid_sync_arg}
.end_amdgpu_metadata
