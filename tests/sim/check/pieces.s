; Pieces of a kernel, with an empty line between them. They find the buffer in s[4:5], two more
; areas of it in s[6:7] and s[8:9], the group's id in s2, four times the local id in v1 and four times
; the global id in v2. Each changes v3. A line that begins with '?' is left out now and then.

global_load_dword v4, v2, s[6:7]
v_xor_b32 v3, v3, v0
?s_waitcnt vmcnt(0)
v_xor_b32 v3, v3, v4

global_load_dword v4, v2, s[4:5]
global_load_dword v5, v2, s[6:7] offset:4
v_lshlrev_b32 v3, 1, v3
?s_waitcnt vmcnt(1)
v_xor_b32 v3, v3, v4
?s_waitcnt vmcnt(0)
v_xor_b32 v3, v3, v5
global_store_dword v2, v3, s[4:5]

s_load_dword s12, s[6:7], 0
?s_waitcnt lgkmcnt(0)
v_xor_b32 v3, s12, v3

?ds_write_b32 v1, v3
v_xor_b32 v4, 256, v1
?s_waitcnt lgkmcnt(0)
?s_barrier
ds_read_b32 v5, v4
ds_read_b32 v3, v1
s_waitcnt lgkmcnt(0)
v_xor_b32 v3, v3, v5
?s_barrier

ds_write_b32 v1, v3
s_waitcnt lgkmcnt(0)
s_barrier
v_and_b32 v4, 60, v3
ds_add_u32 v4, v0
s_waitcnt lgkmcnt(0)
?s_barrier
ds_read_b32 v3, v1
s_waitcnt lgkmcnt(0)
s_barrier

?v_mov_b32 v6, 5
s_and_b32 s12, s2, 1
s_cbranch_scc0 1f
v_xor_b32 v3, v3, v6
1:

v_cmp_gt_u32 vcc, 40, v0
s_and_saveexec_b64 s[12:13], vcc
v_mov_b32 v7, 1
s_xor_b64 exec, exec, s[12:13]
?v_mov_b32 v7, 2
s_mov_b64 exec, s[12:13]
v_xor_b32 v3, v3, v7

v_mov_b32 v8, v0
v_mad_u64_u32 v[10:11], s[14:15], v3, 3, v[8:9]
v_mov_b32 v3, v11
?v_mov_b32 v3, v10

v_readfirstlane_b32 s12, v1
v_mov_b32 v4, 0
?s_nop 4
buffer_load_dword v4, off, s[16:19], s12
?v_mov_b32 v5, 0
s_mov_b32 s12, 0
s_waitcnt vmcnt(0)

s_and_b32 s12, s2, 3
1:
v_lshl_add_u32 v3, v3, 1, s12
s_sub_u32 s12, s12, 1
s_cbranch_scc0 1b

s_mov_b32 s12, 3
v_lshlrev_b32 v4, 1, v1
1:
global_load_dword v5, v4, s[6:7]
s_waitcnt vmcnt(0)
v_xor_b32 v3, v3, v5
s_sub_u32 s12, s12, 1
s_cbranch_scc0 1b

global_atomic_add v1, v3, s[8:9]

v_lshlrev_b32 v4, 2, v0
?v_add3_u32 v4, v2, 0, 0
global_atomic_umax v4, v3, s[8:9] offset:512

v_xor_b32 v4, 256, v2
global_store_dword v2, v3, s[4:5]
s_waitcnt vmcnt(0)
?s_barrier
global_load_dword v3, v4, s[4:5]
s_waitcnt vmcnt(0)
s_barrier

v_xor_b32 v4, 0x600, v2
?v_mov_b32 v4, v2
global_load_dword v3, v4, s[4:5]
s_waitcnt vmcnt(0)

v_or_b32 v4, 0x200, v2
?v_mov_b32 v4, v2
global_store_byte v4, v3, s[4:5] offset:1

s_lshl_b32 s12, s2, 9
s_load_dword s12, s[4:5], s12
s_waitcnt lgkmcnt(0)
v_xor_b32 v3, s12, v3

v_mov_b32 v4, v2
s_cmp_eq_u32 s2, 7
?s_cmp_eq_u32 s2, 99
s_cbranch_scc0 1f
v_mov_b32 v4, 0x100000
1:
global_store_dword v4, v3, s[4:5]

s_cmp_eq_u32 s2, 5
s_cbranch_scc0 1f
v_mov_b32 v4, 1024
?v_mov_b32 v4, 0
ds_read_b32 v4, v4
s_waitcnt lgkmcnt(0)
1:
