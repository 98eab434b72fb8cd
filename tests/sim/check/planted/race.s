; Each case is clean as it stands, and gives one finding without its lines that begin with '+'.
; The registers start as tests/sim/sample.h says.

; case: waves skip a lock
; items: 128
; group: 128
s_mov_b64 exec, 1
v_mov_b32 v4, 0
v_mov_b32 v5, 1
spin:
v_mov_b32 v6, 0
+global_atomic_swap v6, v4, v5, s[4:5] glc
s_waitcnt vmcnt(0) lgkmcnt(0)
v_cmp_ne_u32 vcc, 0, v6
s_cbranch_vccnz spin
buffer_wbinvl1_vol
global_atomic_add v4, v5, s[4:5] offset:4
s_waitcnt vmcnt(0) lgkmcnt(0)
global_store_dword v4, v4, s[4:5]
; kind: race
; has: races with a store

; case: workgroups skip a lock
; items: 128
; group: 64
s_mov_b64 exec, 1
v_mov_b32 v4, 0
v_mov_b32 v5, 1
spin:
v_mov_b32 v6, 0
+global_atomic_swap v6, v4, v5, s[4:5] glc
s_waitcnt vmcnt(0) lgkmcnt(0)
v_cmp_ne_u32 vcc, 0, v6
s_cbranch_vccnz spin
buffer_wbinvl1_vol
global_atomic_add v4, v5, s[4:5] offset:4
s_waitcnt vmcnt(0) lgkmcnt(0)
global_store_dword v4, v4, s[4:5]
; kind: race
; has: races with a store

; case: workgroups skip the wait for a flag
; items: 128
; group: 64
s_mov_b64 exec, 1
v_mov_b32 v4, 0
v_mov_b32 v5, 1
spin:
v_mov_b32 v6, 0
+global_load_dword v6, v4, s[4:5] glc
s_waitcnt vmcnt(0) lgkmcnt(0)
v_cmp_ne_u32 vcc, 0, v6
s_cbranch_vccnz spin
buffer_wbinvl1_vol
global_atomic_add v4, v5, s[4:5] offset:4
s_waitcnt vmcnt(0) lgkmcnt(0)
global_store_dword v4, v4, s[4:5]
; kind: race
; has: races with a store

; case: lds_direct reads without a barrier
; items: 128
; group: 128
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 256, v4
ds_write_b32 v4, v0
s_waitcnt vmcnt(0) lgkmcnt(0)
+s_barrier
s_mov_b32 m0, 0x20000
s_nop 0
v_mov_b32 v4, lds_direct
; kind: race
; has: load at LDS address 0 races

; case: waves that take turns on different words are not ordered
; items: 128
; group: 128
v_readfirstlane_b32 s20, v0
s_add_u32 s20, s20, s2
s_lshl_b32 s20, s20, 2
v_and_b32 v1, 252, v1
v_mov_b32 v4, s20
+v_mov_b32 v4, 0
.rept 2
global_atomic_add v6, v4, v0, s[4:5] offset:512 glc
s_waitcnt vmcnt(0) lgkmcnt(0)
.endr
global_store_dword v1, v0, s[4:5]
s_waitcnt vmcnt(0) lgkmcnt(0)
global_atomic_add v4, v0, s[4:5] offset:512
; kind: race
; has: races with a store by wave 0

; case: nor are workgroups
; items: 128
; group: 64
v_readfirstlane_b32 s20, v0
s_add_u32 s20, s20, s2
s_lshl_b32 s20, s20, 2
v_and_b32 v1, 252, v1
v_mov_b32 v4, s20
+v_mov_b32 v4, 0
.rept 2
global_atomic_add v6, v4, v0, s[4:5] offset:512 glc
s_waitcnt vmcnt(0) lgkmcnt(0)
.endr
global_store_dword v1, v0, s[4:5]
s_waitcnt vmcnt(0) lgkmcnt(0)
global_atomic_add v4, v0, s[4:5] offset:512
; kind: race
; has: races with a store by wave 0

; case: group 2 hears of group 0's store only through group 1
; items: 192
; group: 64
v_lshlrev_b32 v4, 2, s2
global_load_dword v6, v4, s[4:5] offset:512 glc
s_waitcnt vmcnt(0) lgkmcnt(0)
buffer_wbinvl1_vol
s_cmp_eq_u32 s2, 1
s_cbranch_scc1 pass
global_store_dword v[2:3], v0, off
s_waitcnt vmcnt(0) lgkmcnt(0)
pass: v_add_u32 v4, 4, v4
v_mov_b32 v5, 0x100
v_cmp_eq_u32 vcc, 8, v4
+s_mov_b64 vcc, 0
v_cndmask_b32 v4, v4, v5, vcc
global_store_dword v4, v0, s[4:5] offset:512
; kind: race
; has: workgroup (0, 0, 0)

; case: a load after another wave's store
; items: 128
; group: 128
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 256, v4
ds_write_b32 v4, v0
s_waitcnt vmcnt(0) lgkmcnt(0)
+s_barrier
v_cmpx_lt_u32 vcc, 63, v0
ds_read_b32 v6, v5
; kind: race
; has: load at LDS address 0 races with a store by wave 0, with no s_barrier between them

; case: a store after another wave's load
; items: 128
; group: 128
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 256, v4
ds_read_b32 v6, v5
s_waitcnt vmcnt(0) lgkmcnt(0)
+s_barrier
v_cmpx_lt_u32 vcc, 63, v0
ds_write_b32 v4, v0
; kind: race
; has: store at LDS address 256 races with a load by wave 0

; case: a store to LDS that another wave reads
; items: 128
; group: 128
v_lshlrev_b32 v4, 2, v0
ds_write_b32 v4, v0
s_waitcnt vmcnt(0) lgkmcnt(0)
+s_barrier
v_or_b32 v5, 256, v4
ds_read_b32 v6, v5
s_waitcnt vmcnt(0) lgkmcnt(0)
global_store_dword v4, v6, s[4:5]
; kind: race
; has: races with a load

; case: two waves store to one word
; items: 128
; group: 128
+v_lshlrev_b32 v1, 2, v0
global_store_dword v1, v0, s[4:5]
; kind: race
; has: races with a store by wave 0 [race]

; case: two workgroups store to one word
; items: 128
; group: 64
+v_lshl_add_u32 v1, s2, 8, v1
global_store_dword v1, v0, s[4:5]
; kind: race
; has: wave 0 of workgroup (0, 0, 0)

; case: different bytes of one word
; items: 128
; group: 64
v_add_u32 v1, s2, v1
global_store_byte v1, v0, s[4:5]
global_load_ubyte v4, v1, s[4:5] offset:2

; case: atomics, and a load of other words
; items: 128
; group: 64
global_atomic_add v[2:3], v0, off
global_load_dword v4, v[2:3], off offset:256

; case: a message with no wait before its flag
; items: 128
; group: 64
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 s2, 0
s_cbranch_scc0 wait
global_store_dword v[2:3], v0, off
+s_waitcnt vmcnt(0)
global_atomic_add v4, v5, s[4:5] offset:512
s_endpgm
wait: global_load_dword v6, v4, s[4:5] offset:512 glc
s_waitcnt vmcnt(0) lgkmcnt(0)
v_cmp_eq_u32 vcc, 0, v6
s_cbranch_vccnz wait
buffer_wbinvl1_vol
global_load_dword v7, v[2:3], off
; kind: race
; has: load at data+0x0 races with a store

; case: a message with no invalidation after its flag
; items: 128
; group: 64
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 s2, 0
s_cbranch_scc0 wait
global_store_dword v[2:3], v0, off
s_waitcnt vmcnt(0)
global_atomic_add v4, v5, s[4:5] offset:512
s_endpgm
wait: global_load_dword v6, v4, s[4:5] offset:512 glc
s_waitcnt vmcnt(0) lgkmcnt(0)
v_cmp_eq_u32 vcc, 0, v6
s_cbranch_vccnz wait
+buffer_wbinvl1_vol
global_load_dword v7, v[2:3], off
; kind: race
; has: fix: needs `buffer_wbinvl1` before line

; case: the load that starts a compare-and-swap loop may see any value
; items: 128
; group: 128
global_atomic_add v1, v0, s[4:5] offset:256
v_or_b32 v4, 256, v1
global_load_dword v7, v4, s[4:5]
s_waitcnt vmcnt(0) lgkmcnt(0)
v_mov_b32 v6, 1
+global_atomic_cmpswap v4, v[6:7], s[4:5]
; kind: race
; has: races with a

; case: a wave ends without reaching a barrier
; items: 128
; group: 128
v_readfirstlane_b32 s20, v0
s_cmp_eq_u32 s20, 0
+s_cmp_eq_u32 0, 0
s_cbranch_scc0 end
s_barrier
end: s_endpgm
; kind: race
; has: wave 1 never reaches this barrier

; case: a store stays in its L2
; mcpu: gfx942
; items: 128
; group: 64
s_mov_b64 exec, 1
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 s2, 1
s_cbranch_scc1 receive
global_store_dword v4, v5, s[4:5] offset:64
buffer_wbl2 sc0
+buffer_wbl2 sc1
s_waitcnt vmcnt(0)
global_store_dword v4, v5, s[4:5] sc1
s_endpgm
receive:
global_load_dword v6, v4, s[4:5] sc1
s_waitcnt vmcnt(0)
buffer_inv sc1
global_load_dword v6, v4, s[4:5] offset:64
; kind: race
; has: neither sc1 nor

; case: a store with sc1 needs no write-back, but its reader an invalidation
; mcpu: gfx942
; items: 128
; group: 64
s_mov_b64 exec, 1
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 s2, 1
s_cbranch_scc1 receive
global_store_dword v4, v5, s[4:5] offset:64 sc1
s_waitcnt vmcnt(0)
global_store_dword v4, v5, s[4:5] sc1
s_endpgm
receive:
global_load_dword v6, v4, s[4:5] sc1
s_waitcnt vmcnt(0)
buffer_inv sc0
buffer_wbl2 sc1
+buffer_inv sc1
global_load_dword v6, v4, s[4:5] offset:64
; kind: race
; has: needs `buffer_inv sc1`

; case: a load of workgroup scope acquires nothing from another
; mcpu: gfx942
; items: 128
; group: 64
s_mov_b64 exec, 1
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 s2, 1
s_cbranch_scc1 receive
global_store_dword v4, v5, s[4:5] offset:64 sc1
s_waitcnt vmcnt(0)
global_store_dword v4, v5, s[4:5] sc1
s_endpgm
receive:
global_load_dword v6, v4, s[4:5] sc0
+global_load_dword v6, v4, s[4:5] sc1
s_waitcnt vmcnt(0)
buffer_inv sc1
global_load_dword v6, v4, s[4:5] offset:64
; kind: race
; has: no release and acquire

; case: with tg_split a barrier leaves the cache as it was
; mcpu: gfx942
; items: 128
; group: 128
k:
s_load_dwordx2 s[4:5], s[0:1], 0
v_lshlrev_b32 v1, 2, v0
v_xor_b32 v2, 256, v1
s_waitcnt lgkmcnt(0)
global_store_dword v1, v0, s[4:5]
s_waitcnt vmcnt(0)
s_barrier
+buffer_inv sc0
global_load_dword v3, v2, s[4:5]
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 16
.amdhsa_next_free_sgpr 16
.amdhsa_accum_offset 8
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_tg_split 1
.end_amdhsa_kernel
; kind: race
; has: needs `buffer_inv sc0`

; case: one instruction may store the same values to the LDS in two waves, but not others
; items: 128
; group: 128
v_lshlrev_b32 v4, 3, v1
v_mov_b32 v5, v0
+v_and_b32 v5, 63, v0
ds_write2_b32 v4, v1, v5 offset1:1
; kind: race
; has: store at LDS address 4 races
