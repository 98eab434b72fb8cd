; RDNA's caches, WGP mode (which a bare listing is in) and split barriers. The form of these cases
; is given in ../planted.c.

; case: a neighbour's store is read through a stale cache
; mcpu: gfx1030
; mcpu: gfx1100
; items: 64
; group: 64
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 128, v4
global_store_dword v4, v0, s[4:5]
s_waitcnt_vscnt null, 0
-buffer_gl0_inv
s_barrier
+buffer_gl0_inv
-buffer_gl1_inv
global_load_dword v6, v5, s[4:5]
; kind: race
; has: as in WGP mode the cache may hold older bytes
; has: needs `buffer_gl0_inv` before line 9

; case: a store is not done at the barrier
; mcpu: gfx1030
; mcpu: gfx1100
; items: 64
; group: 64
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 128, v4
global_store_dword v4, v0, s[4:5]
global_store_dword v4, v0, s[4:5] offset:512
+s_waitcnt_vscnt null, 1
-s_waitcnt vmcnt(0)
s_barrier
buffer_gl0_inv
global_load_dword v6, v5, s[4:5]
; kind: race
; has: that wave needs `s_waitcnt_vscnt null, 0x0`

; case: nor is a load
; mcpu: gfx1030
; mcpu: gfx1100
; items: 64
; group: 64
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 128, v4
global_load_dword v6, v4, s[4:5]
+s_waitcnt vmcnt(0)
s_barrier
global_store_dword v5, v0, s[4:5]
; kind: race
; has: that wave needs `s_waitcnt vmcnt(0)`

; case: gfx12 clears that cache by a scope
; mcpu: gfx1200
; items: 64
; group: 64
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 128, v4
global_store_b32 v4, v0, s[4:5]
s_wait_storecnt 0
s_barrier_signal -1
s_barrier_wait -1
+global_inv scope:SCOPE_SE
-global_inv
global_load_b32 v6, v5, s[4:5]
; kind: race
; has: needs `global_inv scope:SCOPE_SE`

; case: a store comes after the signal
; mcpu: gfx1200
; items: 64
; group: 64
v_lshlrev_b32 v4, 2, v0
v_and_b32 v5, 124, v4
-s_barrier_signal -1
ds_store_b32 v4, v0
s_wait_dscnt 0
+s_barrier_signal -1
s_barrier_wait -1
ds_load_b32 v6, v5
; kind: race
; has: no s_barrier_signal and s_barrier_wait between them

; case: a load comes before the wait, though the barrier is complete
; mcpu: gfx1200
; items: 64
; group: 64
v_lshlrev_b32 v4, 2, v0
v_and_b32 v5, 124, v4
ds_store_b32 v4, v0
s_wait_dscnt 0
s_barrier_signal -1
-ds_load_b32 v6, v5
s_barrier_wait -1
+ds_load_b32 v6, v5
; kind: race
; has: races with a store by wave 0

; case: other work may lie between the two, turn after turn
; mcpu: gfx1200
; items: 192
; group: 96
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 128, v4
.rept 3
ds_store_b32 v4, v0
s_wait_dscnt 0
s_barrier_signal -1
ds_store_b32 v4, v0 offset:512
s_barrier_wait -1
ds_load_b32 v6, v5
s_wait_dscnt 0
s_barrier_signal -1
ds_load_b32 v6, v4 offset:512
s_barrier_wait -1
.endr

; case: a wave ends without a signal
; mcpu: gfx1200
; items: 1024
; group: 1024
v_readfirstlane_b32 s20, v0
s_cmp_eq_u32 s20, 992
+s_cmp_eq_u32 0, 1
s_cbranch_scc1 out
s_barrier_signal -1
s_barrier_wait -1
out: s_endpgm
; kind: race
; has: wave 31 never reaches this barrier

; case: a release waits for the wrong counter
; mcpu: gfx1030
; mcpu: gfx1100
; items: 64
; group: 32
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 s2, 0
s_cbranch_scc0 spin
global_store_dword v1, v0, s[4:5]
+s_waitcnt_vscnt null, 0
-s_waitcnt vmcnt(0)
global_atomic_add v4, v5, s[4:5] offset:512
s_endpgm
spin:
global_load_dword v6, v4, s[4:5] offset:512 glc dlc
s_waitcnt vmcnt(0)
v_cmp_eq_u32 vcc_lo, 0, v6
s_cbranch_vccnz spin
buffer_gl1_inv
buffer_gl0_inv
global_load_dword v6, v1, s[4:5]
; kind: race
; has: no release and acquire

; case: an acquire leaves the GL1 alone
; mcpu: gfx1030
; mcpu: gfx1100
; items: 64
; group: 32
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 s2, 0
s_cbranch_scc0 spin
global_store_dword v1, v0, s[4:5]
s_waitcnt_vscnt null, 0
global_atomic_add v4, v5, s[4:5] offset:512
s_endpgm
spin:
global_load_dword v6, v4, s[4:5] offset:512 glc dlc
s_waitcnt vmcnt(0)
v_cmp_eq_u32 vcc_lo, 0, v6
s_cbranch_vccnz spin
+buffer_gl1_inv
buffer_gl0_inv
global_load_dword v6, v1, s[4:5]
; kind: race
; has: needs `buffer_gl1_inv` before

; case: or the GL0
; mcpu: gfx1030
; mcpu: gfx1100
; items: 64
; group: 32
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 s2, 0
s_cbranch_scc0 spin
global_store_dword v1, v0, s[4:5]
s_waitcnt_vscnt null, 0
global_atomic_add v4, v5, s[4:5] offset:512
s_endpgm
spin:
global_load_dword v6, v4, s[4:5] offset:512 glc dlc
s_waitcnt vmcnt(0)
v_cmp_eq_u32 vcc_lo, 0, v6
s_cbranch_vccnz spin
buffer_gl1_inv
+buffer_gl0_inv
global_load_dword v6, v1, s[4:5]
; kind: race
; has: needs `buffer_gl0_inv` before

; case: gfx10 polls through the GL1 without dlc
; mcpu: gfx1030
; spared: gfx1100
; items: 64
; group: 32
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 s2, 0
s_cbranch_scc0 spin
global_store_dword v1, v0, s[4:5]
s_waitcnt_vscnt null, 0
global_atomic_add v4, v5, s[4:5] offset:512
s_endpgm
spin:
+global_load_dword v6, v4, s[4:5] offset:512 glc dlc
-global_load_dword v6, v4, s[4:5] offset:512 glc
s_waitcnt vmcnt(0)
v_cmp_eq_u32 vcc_lo, 0, v6
s_cbranch_vccnz spin
buffer_gl1_inv
buffer_gl0_inv
global_load_dword v6, v1, s[4:5]
; kind: race
; has: no release and acquire

; case: gfx12 polls with too narrow a scope
; mcpu: gfx1200
; items: 64
; group: 32
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 ttmp9, 0
s_cbranch_scc0 spin
global_store_dword v1, v0, s[4:5]
s_wait_storecnt 0
global_atomic_add v4, v5, s[4:5] offset:512 scope:SCOPE_DEV
s_endpgm
spin:
+global_load_dword v6, v4, s[4:5] offset:512 scope:SCOPE_DEV
-global_load_dword v6, v4, s[4:5] offset:512 scope:SCOPE_SE
s_wait_loadcnt 0
v_cmp_eq_u32 vcc_lo, 0, v6
s_cbranch_vccnz spin
global_inv scope:SCOPE_DEV
global_load_dword v6, v1, s[4:5]
; kind: race
; has: no release and acquire

; case: or invalidates with one
; mcpu: gfx1200
; items: 64
; group: 32
v_mov_b32 v4, 0
v_mov_b32 v5, 1
s_cmp_eq_u32 ttmp9, 0
s_cbranch_scc0 spin
global_store_dword v1, v0, s[4:5]
s_wait_storecnt 0
global_atomic_add v4, v5, s[4:5] offset:512 scope:SCOPE_DEV
s_endpgm
spin:
global_load_dword v6, v4, s[4:5] offset:512 scope:SCOPE_DEV
s_wait_loadcnt 0
v_cmp_eq_u32 vcc_lo, 0, v6
s_cbranch_vccnz spin
+global_inv scope:SCOPE_DEV
-global_inv scope:SCOPE_SE
global_load_dword v6, v1, s[4:5]
; kind: race
; has: needs `global_inv scope:SCOPE_DEV`
